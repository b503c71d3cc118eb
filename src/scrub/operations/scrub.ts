import type { RawFinding } from '../../core/finding.js';
import { areaOf, CATALOGUE } from '../../core/finding.js';
import type { CommonOptions, Outcome } from '../../core/outcome.js';
import type { LeftOut, Subject } from '../../core/subject.js';
import { FileTree } from '../../core/tree.js';
import { judge } from '../../pack/checks.js';
import { openTarget, type Target } from '../../pack/open/open.js';
import { addManifest } from '../../pack/seal.js';
import type { Coverage } from '../context.js';
import { privateListsIn } from '../local/private-list.js';
import { type ScannedFile, scanTree } from '../scan-tree.js';

export interface ScrubOptions extends CommonOptions {
  /** A private list, besides any in the pack or beside `packs/`. */
  privateFile?: string;
  /** The optional vendored references to include. */
  with?: string[];
  /** Lets an archive's own waivers count. */
  acceptWaivers?: boolean;
}

export interface ScrubResult extends Outcome {
  kind: Subject['kind'];
  /** The pack is one of the tool's samples. */
  sample: boolean;
  files: number;
  bytes: number;
  privateListUsed: boolean;
  /** The number of text files, and the paths of those that were read in any other way. */
  coverage: { text: number } & Record<Exclude<Coverage, 'text'>, string[]>;
  /** What was not scanned, and why. */
  leftOut: LeftOut[];
}

/** Hygiene alone: on what a pack ships, on every file of another folder, or on an archive. */
export async function scrub(path: string, options: ScrubOptions = {}): Promise<ScrubResult> {
  return scrubTarget(await openForScrub(path, options), options);
}

export async function openForScrub(path: string, options: ScrubOptions): Promise<Target> {
  const target = await openTarget(path, { privateFile: options.privateFile, with: options.with, scrubbing: true });
  if (target.kind !== 'folder' || !target.privateListUsed) return target;
  const lists = privateListsIn(target.root, options.privateFile).filter((list) => target.tree.get(list));
  return {
    ...target,
    tree: new FileTree(target.tree.files.filter((file) => !lists.includes(file.path))),
    leftOut: [...target.leftOut, ...lists.map((list) => ({ path: list, reason: 'the private list in use' }))],
  };
}

export async function scrubTarget(
  target: Target,
  options: ScrubOptions,
  more: RawFinding[] = [],
): Promise<ScrubResult> {
  const { kind, privateListUsed, leftOut } = target;
  const { tree, scans } = await scanAll(target);
  const found = [
    ...target.findings.filter(({ code }) => !target.readable || areaOf(code) === 'scrub' || CATALOGUE[code].reading),
    ...scans.flatMap((scan) => scan.findings),
    ...more,
  ];
  return {
    ...judge(target, found, options, ['scrub']),
    kind,
    sample: target.source?.sample === true,
    files: tree.files.length,
    bytes: tree.totalBytes,
    privateListUsed,
    coverage: coverageOf(scans),
    leftOut: [...leftOut],
  };
}

/** A pack's source ships a manifest too. */
async function scanAll(target: Target): Promise<{ tree: FileTree; scans: ScannedFile[] }> {
  const { tree, context, source, record } = target;
  const scans = await scanTree(tree, context);
  if (!source || !record) return { tree, scans };
  return addManifest(target, record, { scans, findings: scans.flatMap((scan) => scan.findings) });
}

function coverageOf(scans: readonly ScannedFile[]): ScrubResult['coverage'] {
  const read = (as: Coverage): ScannedFile[] => scans.filter(({ coverage }) => coverage === as);
  const paths = (as: Coverage): string[] => read(as).map(({ path }) => path);
  return {
    text: read('text').length,
    binary: paths('binary'),
    container: paths('container'),
    media: paths('media'),
    unopened: paths('unopened'),
  };
}
