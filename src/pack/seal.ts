import { finding, type RawFinding } from '../core/finding.js';
import { LIMITS } from '../core/limits.js';
import type { ManifestFile, PackRecord, PlatformLimits } from '../core/record.js';
import { plural } from '../core/text.js';
import { FileTree } from '../core/tree.js';
import { shippedWaivers, staleWaivers, type Waiver } from '../core/waivers.js';
import { hashList, type ScannedFile, scanTree, startScan } from '../scrub/scan-tree.js';
import { type UnreadFile, unreadFiles } from '../scrub/unread.js';
import { inspect } from './checks.js';
import { manifestFile } from './manifest.js';
import type { Target } from './open/target.js';

export interface SealedPack {
  /** Every file that ships, including the manifest. */
  tree: FileTree;
  /** The hash of each of those files, as the scrub read it. */
  hashes: ManifestFile[];
  unread: UnreadFile[];
  waivers: Waiver[];
  findings: RawFinding[];
}

/** Runs every check and the first scrub pass on an assembled pack, then adds and scrubs its manifest. */
export async function sealPack(
  target: Target,
  record: PackRecord,
  finishScan = startScan(target.tree, target.context, target.waivers),
): Promise<SealedPack> {
  const inspection = await inspect(target, finishScan);
  const checked = { scans: inspection.scans, findings: target.findings.concat(inspection.findings) };
  const { tree, scans, waivers, findings } = await addManifest(target, record, checked);
  return {
    tree,
    hashes: hashList(tree, scans),
    unread: unreadFiles(scans),
    waivers,
    findings: [...findings, ...checkLimits(tree, record.limits), ...staleWaivers(target.waivers, findings)],
  };
}

export interface WithManifest {
  /** Every file that ships, including the manifest. */
  tree: FileTree;
  scans: ScannedFile[];
  /** The waivers that the manifest lists. */
  waivers: Waiver[];
  /** The findings that were passed in, plus those in the manifest itself. */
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
  // A waiver may cover a finding in the manifest itself. The manifest must then be written again to include that
  // waiver.
  const waivers = shippedWaivers(target.waivers, first.findings);
  return waivers.length === first.waivers.length ? first : withWaivers(waivers);
}

export function overLimit(
  path: string,
  what: string,
  amount: number,
  limit: number | undefined,
  unit: string,
): RawFinding[] {
  if (limit === undefined || amount <= limit) return [];
  return [
    finding('source/limit', path, {
      message: `${what} has ${plural(amount, unit)}; the limit is ${plural(limit, unit)}`,
    }),
  ];
}

/**
 * Checks the finished pack against the `limits` in pack.yaml and our own, with shared, vendored and generated files
 * counted.
 */
export function checkLimits(tree: FileTree, limits: PlatformLimits = {}): RawFinding[] {
  return [
    ...overLimit('', 'the pack', tree.files.length, Math.min(limits.files ?? LIMITS.files, LIMITS.files), 'file'),
    ...overLimit('', 'the pack', tree.totalBytes, LIMITS.totalBytes, 'byte'),
    ...tree.files.flatMap(({ path, bytes }) => overLimit(path, 'the file', bytes.length, limits.fileBytes, 'byte')),
  ];
}
