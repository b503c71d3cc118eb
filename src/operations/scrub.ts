import type { RawFinding } from '../model/finding.js';
import type { Coverage } from '../model/hygiene.js';
import { conclude, type Mask, type Outcome, type Strictness } from '../model/outcome.js';
import type { LeftOut, Subject } from '../model/subject.js';
import { FileTree } from '../model/tree.js';
import { staleWaivers } from '../model/waivers.js';
import { privateListsIn } from '../source/private-list.js';
import { addManifest } from './add-manifest.js';
import { type ScannedFile, scanTree } from './scan-tree.js';
import { openTarget, type Target } from './target.js';

export interface ScrubOptions extends Strictness {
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

const HYGIENE_RULE = /^(?:secret|identity|unicode)\//;
// Of the faults met in reading, those that may have kept something from the scrub.
const READING_FAULT =
  /^(?:source\/(?!missing-license-text)|archive\/|provenance\/(?:unavailable|unsafe-source|upstream-differs|invalid-(?:lock|pin)|stale-lock|not-locked))/;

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
  const { kind, waivers, mask, privateListUsed } = target;
  const { tree, scans } = await scanAll(target);
  const found = [
    ...target.findings.filter(({ code }) => !target.readable || HYGIENE_RULE.test(code) || READING_FAULT.test(code)),
    ...scans.flatMap((scan) => scan.findings),
    ...more,
  ];
  const ours = kind === 'pack' ? waivers.filter(({ rule }) => HYGIENE_RULE.test(rule)) : [];
  const waiversCount = target.waiversCount || options.acceptWaivers === true;
  return {
    ...conclude([...found, ...staleWaivers(ours, found)], { waivers, waiversCount, mask, strict: options.strict }),
    kind,
    sample: target.source?.sample === true,
    files: tree.files.length,
    bytes: tree.totalBytes,
    privateListUsed,
    coverage: coverageOf(scans, mask),
    leftOut: target.leftOut.map(({ path, reason }) => ({ path: mask(path), reason })),
  };
}

/** A pack's source ships a manifest too. */
async function scanAll(target: Target): Promise<{ tree: FileTree; scans: ScannedFile[] }> {
  const { tree, context, source, record } = target;
  const scans = await scanTree(tree, context);
  if (!source || !record) return { tree, scans };
  return addManifest(target, record, { scans, findings: scans.flatMap((scan) => scan.findings) });
}

function coverageOf(scans: readonly ScannedFile[], mask: Mask): ScrubResult['coverage'] {
  const read = (as: Coverage): ScannedFile[] => scans.filter(({ coverage }) => coverage === as);
  const paths = (as: Coverage): string[] => read(as).map(({ path }) => mask(path));
  return {
    text: read('text').length,
    binary: paths('binary'),
    container: paths('container'),
    media: paths('media'),
    unopened: paths('unopened'),
  };
}
