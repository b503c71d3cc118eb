import { type Changes, describeChanges } from '../../archive/changes.js';
import { compareSubjects } from '../../archive/compare.js';
import { PackError } from '../../model/errors.js';
import type { ScrubContext } from '../../model/hygiene.js';
import { MIB } from '../../model/limits.js';
import { maskStrings } from '../../model/mask-strings.js';
import type { Scanner } from '../../scrub/scanner.js';
import { diffTexts, type FileDiff } from '../diff/texts.js';
import { scanTree } from '../scan-tree.js';
import { type OpenOptions, openTarget, type Target } from '../target.js';
import type { ScannedTree } from './known-secrets.js';
import { cut, previewOf } from './previews.js';

export type Version = Target & ScannedTree;

export interface ShownDiff extends FileDiff {
  isCut?: boolean;
}

/** What changed since a previous version, masked. */
export interface Since extends Pick<Changes, 'versions' | 'suggestedBump' | 'bumpReasons'> {
  summary: string[];
  files: ShownDiff[];
}

const PATCH_BUDGET = 8 * MIB;

export async function openPrevious(path: string, { privateFile }: OpenOptions): Promise<Version> {
  const previous = await openTarget(path, { privateFile });
  if (previous.kind === 'folder')
    throw new PackError(`${path} is neither an archive nor a pack`, 'Give --previous the earlier .tgz.');
  if (!previous.readable)
    throw new PackError(
      `cannot compare with ${path}: ${previous.mask(previous.findings[0]?.message ?? 'it cannot be read')}`,
    );
  return { ...previous, scans: await scanTree(previous.tree, previous.context) };
}

/** Without a context that knows every secret, no text is compared. */
export function changesSince(old: Version, next: Version, scanner: Scanner, context: ScrubContext | undefined): Since {
  const { files: changed, ...rest } = compareSubjects(old, next);
  const tests = [old, next].map((version) => sureTest(version, scanner));
  const shown = context ? changed.filter(({ path }) => tests.every((isSure) => isSure(path))) : [];
  const diffs = context ? diffTexts(shown, old.tree, next.tree, context).files : [];
  const byChange = new Map(shown.map((change, index) => [change, diffs[index]]));
  let room = PATCH_BUDGET;
  const files = changed.map((change): ShownDiff => {
    const listed = { ...change, path: scanner.mask(change.path) };
    const { patch, noPatch } = byChange.get(change) ?? { noPatch: 'private' };
    if (patch === undefined || room <= 0) return { ...listed, noPatch: patch === undefined ? noPatch : 'too large' };
    const { text, isCut } = cut(patch);
    room -= text.length;
    return { ...listed, patch: text, isCut };
  });
  const { versions, suggestedBump, bumpReasons, ...others } = maskStrings(rest, scanner.mask);
  const summary = describeChanges({ versions, suggestedBump, bumpReasons, ...others, files });
  return { versions, suggestedBump, bumpReasons, summary, files };
}

/** A diff may show of either side only what its preview would. */
function sureTest({ tree, scans }: ScannedTree, scanner: Scanner): (path: string) => boolean {
  const scanOf = new Map(scans.map((scan) => [scan.path, scan]));
  return (path) => {
    const [file, scan] = [tree.get(path), scanOf.get(path)];
    const preview = file && scan && previewOf(file, scan, scanner);
    return !(preview && 'withheld' in preview && ['unsure', 'private'].includes(preview.withheld));
  };
}
