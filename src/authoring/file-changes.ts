import { PackError } from '../core/errors.js';
import { folderOf } from '../core/paths.js';
import { printable } from '../core/text.js';
import { keepOriginals, locationIn, modeOf, removeFile, replaceFile } from '../host/edit-folder.js';
import { kindOf, readIfPresent } from '../host/files.js';
import type { MaskedDiff } from '../scrub/masked-diff.js';
import { changedLines, maskedDiffs } from '../scrub/masked-diff.js';

export interface FileChange {
  path: string;
  /** Absent for a new file. */
  before?: Buffer | undefined;
  /** Absent for one that is removed. */
  after?: Buffer | undefined;
  renamedTo?: string | undefined;
  /** For a new file; any other keeps its own. */
  mode?: number | undefined;
}

/** One changed file, with secrets and private terms masked. */
export interface ShownChange {
  path: string;
  action: 'added' | 'changed' | 'removed' | 'renamed';
  renamedTo?: string;
  /** Lines of a unified diff. */
  diff: string[];
}

export function showChanges(changes: readonly FileChange[]): ShownChange[] {
  const diffs = maskedDiffs(changes, 0);
  return changes.map(({ path, before, after, renamedTo }, index) => ({
    path,
    action: !before ? 'added' : !after ? 'removed' : renamedTo ? 'renamed' : 'changed',
    ...(renamedTo !== undefined && { renamedTo }),
    diff: diffLines(diffs[index] as MaskedDiff),
  }));
}

/** Checks every place and copies every original before the first write. Returns where the copies are. */
export function applyChanges(root: string, changes: readonly FileChange[]): string | null {
  const removed = new Set(changes.flatMap(({ path, after }) => (after ? [] : path)));
  const placed = changes.map((change) => place(root, change, removed));
  const replaced = changes.flatMap(({ path, before }) => (before ? [{ path, bytes: before }] : []));
  const originals = replaced.length > 0 ? keepOriginals(replaced) : null;
  // Removals go first, since a new folder may take the name of an old file.
  for (const { from, to, after, mode } of placed.toSorted((a, b) => Number(!b.after) - Number(!a.after))) {
    if (after) replaceFile(to, after, modeOf(from) ?? mode);
    if (!after || to !== from) removeFile(root, from);
  }
  return originals;
}

function place(
  root: string,
  change: FileChange,
  removed: ReadonlySet<string>,
): FileChange & { from: string; to: string } {
  const from = locationIn(root, change.path);
  const to = change.renamedTo === undefined ? from : locationIn(root, change.renamedTo);
  const isAsRead = change.before ? readIfPresent(from)?.equals(change.before) : kindOf(from) === 'missing';
  const isOpen = (folder: string): boolean =>
    folder === '' || ((removed.has(folder) || kindOf(locationIn(root, folder)) !== 'file') && isOpen(folderOf(folder)));
  const isReachable = isOpen(folderOf(change.renamedTo ?? change.path));
  if (isAsRead && isReachable && (to === from || kindOf(to) === 'missing')) return { ...change, from, to };
  throw new PackError(
    'conflict',
    'something else lies where a file was to be written, so nothing was changed',
    'Run the command with --dry-run to see the files, then move what is in the way.',
  );
}

const LONGEST_LINE = 240;

/** A long line is cut to the part where it leaves its counterpart. It is masked by then, so no secret is cut. */
function excerpt(line: string, counterpart = ''): string {
  if (line.length <= LONGEST_LINE) return line;
  let shared = 0;
  while (shared < line.length && line[shared] === counterpart[shared]) shared++;
  const start = Math.max(0, shared - LONGEST_LINE / 4);
  const end = start + LONGEST_LINE;
  return `${start > 0 ? '...' : ''}${line.slice(start, end)}${end < line.length ? '...' : ''}`;
}

function diffLines(diff: MaskedDiff): string[] {
  if (typeof diff === 'string') return [`(${diff === 'binary' ? 'not text' : diff})`];
  return diff.flatMap((hunk) => {
    const side = (sign: string): string[] =>
      changedLines(hunk)
        .filter((line) => line.startsWith(sign))
        .map((line) => printable(line.slice(1)));
    const [removed, added] = [side('-'), side('+')];
    return [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...removed.map((line, index) => `-${excerpt(line, added[index])}`),
      ...added.map((line, index) => `+${excerpt(line, removed[index])}`),
    ];
  });
}
