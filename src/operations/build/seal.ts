import { checkLimits } from '../../archive/platform-limits.js';
import type { RawFinding } from '../../model/finding.js';
import type { ManifestFile, PackRecord } from '../../model/record.js';
import type { FileTree } from '../../model/tree.js';
import { staleWaivers, type Waiver } from '../../model/waivers.js';
import { addManifest } from '../add-manifest.js';
import { inspect } from '../inspect.js';
import { hashList, startScan } from '../scan-tree.js';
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
  const checked = { scans: inspection.scans, findings: target.findings.concat(inspection.findings) };
  const { tree, scans, waivers, findings } = await addManifest(target, record, checked);
  return {
    tree,
    hashes: hashList(tree, scans),
    waivers,
    findings: [...findings, ...checkLimits(tree, record.limits), ...staleWaivers(target.waivers, findings)],
  };
}
