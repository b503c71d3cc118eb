import { PackError } from '../core/errors.js';
import { MIB } from '../core/limits.js';
import { FileTree, type PackFile } from '../core/tree.js';
import { type OpenOptions, openTarget, type Target } from '../pack/open/open.js';
import { openRelease } from '../pack/open/release.js';
import { type Changes, describeContent } from '../release/diff/changes.js';
import { diffTexts, type FileDiff } from '../release/diff/diff.js';
import { holdsReleases, lastRelease } from '../release/earlier-releases.js';
import { redactor } from '../scrub/redactor.js';
import { type ScannedFile, scanTree } from '../scrub/scan-tree.js';
import { cutAt } from './excerpts.js';
import type { Compared } from './explain.js';
import { isUnsafeToShow, type ScannedTree } from './previews.js';

export type Version = Target & ScannedTree;

export interface ShownDiff extends FileDiff {
  isCut?: boolean;
}

/** What changed since a previous version, masked. */
export interface ShownChanges
  extends Pick<Changes, 'versions' | 'suggestedBump' | 'bumpReasons' | 'behaviour' | 'skills'> {
  /** Sentences about every change other than those to behaviour and skills. */
  summary: string[];
  files: ShownDiff[];
}

const PATCH_BUDGET = 8 * MIB;

/**
 * Opens the release that `--previous` names. Undefined if that is a remote or a folder with no release of this pack.
 */
export async function openPrevious(path: string, next: Target, options: OpenOptions): Promise<Target | undefined> {
  const { privateFile } = options;
  const previous = await readPrevious(path, next, privateFile);
  if (previous === undefined) return undefined;
  if (!previous.readable)
    throw new PackError(
      'invalid-input',
      `cannot compare with ${path}: ${previous.findings[0]?.message ?? 'it cannot be read'}`,
    );
  return previous;
}

async function readPrevious(path: string, next: Target, privateFile?: string): Promise<Target | undefined> {
  // A plain collection of skills has no versions to choose from, so the path is opened just as the new one was.
  if (next.record === undefined) return openRelease(path, { privateFile, foreign: true });
  return (await holdsReleases(path)) ? lastRelease(path, next, privateFile) : openTarget(path, { privateFile });
}

/**
 * Scans the previous version for secrets, so that its diffs can be masked. Files that are unchanged in the next version
 * reuse its file objects and scan results, so only the changed ones are scanned.
 */
export async function scanPrevious(previous: Target, next: Version): Promise<Version> {
  const unchangedCopy = (file: PackFile): PackFile | undefined => {
    const inNext = next.tree.get(file.path);
    return inNext?.executable === file.executable && inNext.bytes.equals(file.bytes) ? inNext : undefined;
  };
  const tree = new FileTree(previous.tree.files.map((file) => unchangedCopy(file) ?? file));
  redactor().unwatch(previous.tree.files.filter((file) => tree.get(file.path) !== file));
  const own = new FileTree(tree.files.filter((file) => next.tree.get(file.path) !== file));
  const scans = new Map([...next.scans, ...(await scanTree(own, previous.context))].map((scan) => [scan.path, scan]));
  return { ...previous, tree, scans: tree.files.map(({ path }) => scans.get(path) as ScannedFile) };
}

/** Prepares the changes between two versions for the review page. Every string in the result is masked. */
export function changesSince({ old, changes }: Compared<Version>, next: Version): ShownChanges {
  const { files: changed, ...rest } = changes;
  const masker = redactor();
  // The author's answers cover only the new version, so text from the previous one is fully masked.
  const fullyMasked = <T>(work: () => T): T => masker.withMasks(false, work);
  const [canShowOld, canShowNext] = [showableTest(old), showableTest(next)];
  const shown = changed.filter(({ path }) => fullyMasked(() => canShowOld(path)) && canShowNext(path));
  const diffs = diffTexts(shown, old.tree, next.tree);
  const byChange = new Map(shown.map((change, index) => [change, diffs[index]]));
  let room = PATCH_BUDGET;
  const files = changed.map((change): ShownDiff => {
    const listed = {
      ...change,
      path: masker.withMasks(masker.isNarrow && !!next.tree.get(change.path), () => masker.mask(change.path)),
    };
    const { patch, noPatch } = byChange.get(change) ?? { noPatch: 'private' };
    if (patch === undefined || room <= 0) return { ...listed, noPatch: patch === undefined ? noPatch : 'too large' };
    const text = patch.slice(0, cutAt(patch));
    room -= text.length;
    return { ...listed, patch: text, isCut: text.length < patch.length };
  });
  const masked = fullyMasked(() => masker.redact(rest));
  const { versions, suggestedBump, bumpReasons, skills } = masked;
  const behaviour = {
    ...masked.behaviour,
    added: masker.redact(rest.behaviour.added),
    changed: masker
      .redact(rest.behaviour.changed)
      .map((item, at) => ({ ...item, was: masked.behaviour.changed[at]?.was })),
  };
  const summary = describeContent({ ...masked, skills: [], files });
  return { versions, suggestedBump, bumpReasons, behaviour, skills, summary, files };
}

/** Makes a test of whether a file may appear in a diff. A file that is unsafe to preview is unsafe there too. */
function showableTest({ tree, scans }: ScannedTree): (path: string) => boolean {
  const scanOf = new Map(scans.map((scan) => [scan.path, scan]));
  return (path) => {
    const [file, scan] = [tree.get(path), scanOf.get(path)];
    return !(file && scan && isUnsafeToShow(file, scan));
  };
}
