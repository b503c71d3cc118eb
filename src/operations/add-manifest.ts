import { manifestFile } from '../assemble/manifest.js';
import type { RawFinding } from '../model/finding.js';
import type { PackRecord } from '../model/record.js';
import { FileTree } from '../model/tree.js';
import { shippedWaivers, type Waiver } from '../model/waivers.js';
import { hashList, type ScannedFile, scanTree } from './scan-tree.js';
import type { Target } from './target-context.js';

export interface WithManifest {
  /** All that ships, the manifest included. */
  tree: FileTree;
  scans: ScannedFile[];
  /** Those that ship. */
  waivers: Waiver[];
  /** The findings given, and the manifest's own. */
  findings: RawFinding[];
}

/** Writes the manifest of a scanned pack and scrubs it, since it repeats parts of pack.yaml and the waivers' reasons. */
export async function addManifest(
  target: Target,
  record: PackRecord,
  scanned: Pick<WithManifest, 'scans' | 'findings'>,
): Promise<WithManifest> {
  const hashes = hashList(target.tree, scanned.scans);
  const withWaivers = async (waivers: Waiver[]): Promise<WithManifest> => {
    const manifest = new FileTree([manifestFile(record, hashes, waivers)]);
    const scans = await scanTree(manifest, target.context);
    const findings = scanned.findings.concat(scans.flatMap((scan) => scan.findings));
    return { tree: target.tree.with(manifest.files), scans: scanned.scans.concat(scans), waivers, findings };
  };
  const first = await withWaivers(shippedWaivers(target.waivers, scanned.findings));
  // A waiver may be for the manifest itself.
  const waivers = shippedWaivers(target.waivers, first.findings);
  return waivers.length === first.waivers.length ? first : withWaivers(waivers);
}
