import { checkLimits } from '../../archive/platform-limits.js';
import { manifestFile } from '../../assemble/manifest.js';
import type { RawFinding } from '../../model/finding.js';
import type { ManifestFile, PackRecord } from '../../model/record.js';
import { FileTree } from '../../model/tree.js';
import { shippedWaivers, staleWaivers, type Waiver } from '../../model/waivers.js';
import { inspect } from '../inspect.js';
import { hashList, scanTree, startScan } from '../scan-tree.js';
import type { Target } from '../target-context.js';

export interface SealedPack {
  /** All that ships, the manifest included. */
  tree: FileTree;
  /** The first scrub pass's hash of each of those files. */
  hashes: ManifestFile[];
  waivers: Waiver[];
  findings: RawFinding[];
}

/** Runs every check and the first scrub pass on an assembled pack, then adds and scrubs its manifest. */
export async function sealPack(
  target: Target,
  record: PackRecord,
  finishScan = startScan(target.tree, target.context),
): Promise<SealedPack> {
  const inspection = await inspect(target, finishScan);
  const checked = target.findings.concat(inspection.findings);
  const hashes = hashList(target.tree, inspection.scans);
  const withManifest = async (known: RawFinding[]): Promise<SealedPack> => {
    const waivers = shippedWaivers(target.waivers, known);
    const manifest = new FileTree([manifestFile(record, hashes, waivers)]);
    const scans = await scanTree(manifest, target.context);
    const findings = checked.concat(scans.flatMap((scan) => scan.findings));
    return {
      tree: target.tree.with(manifest.files),
      hashes: hashes.concat(hashList(manifest, scans)),
      waivers,
      findings,
    };
  };
  const first = await withManifest(checked);
  // The manifest repeats the description and the paths, so a waiver may be for the manifest itself.
  const complete = shippedWaivers(target.waivers, first.findings).length === first.waivers.length;
  const sealed = complete ? first : await withManifest(first.findings);
  const findings = [
    ...sealed.findings,
    ...checkLimits(sealed.tree, record.limits),
    ...staleWaivers(target.waivers, sealed.findings),
  ];
  return { ...sealed, findings };
}
