import { plural, printable } from '../core/text.js';
import type { View } from '../core/view.js';
import { firstLines } from '../core/view.js';
import type { FileChange } from '../host/writer/writer.js';
import type { MaskedDiff } from '../scrub/masked-diff.js';
import { changedLines, maskedDiffs } from '../scrub/masked-diff.js';

/** One changed file, with secrets and private terms masked. */
export interface ShownChange {
  path: string;
  action: 'added' | 'changed' | 'removed' | 'renamed';
  renamedTo?: string;
  /** Lines of a unified diff. */
  diff: string[];
}

/** Turns file changes into diffs that are safe to print. Both fix commands and `sync` show their changes this way. */
export function showChanges(changes: readonly FileChange[]): ShownChange[] {
  const diffs = maskedDiffs(changes, 0);
  return changes.map(({ path, before, after, renamedTo }, index) => ({
    path,
    action: !before ? 'added' : !after ? 'removed' : renamedTo ? 'renamed' : 'changed',
    ...(renamedTo !== undefined && { renamedTo }),
    diff: diffLines(diffs[index] as MaskedDiff),
  }));
}

const LONGEST_LINE = 240;

/**
 * Cuts a long line down to the part where it starts to differ from its old or new version. The line is already masked,
 * so the cut cannot expose part of a secret.
 */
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

const LINES_SHOWN = 60;

export function changeLines(
  { path, action, renamedTo, diff }: ShownChange,
  verbose: boolean,
  label: string = action,
): string[] {
  return [
    `${label} ${path}${renamedTo ? ` -> ${renamedTo}` : ''}`,
    ...firstLines(
      diff.map((line) => `  ${line}`),
      verbose,
      LINES_SHOWN,
    ),
  ];
}

export function originalsLine(originals: string | null): string[] {
  return originals === null ? [] : [`the originals are in ${originals}`];
}

/** Lists the first few names on one line, or all of them with --verbose. */
export function someOf(names: readonly string[], verbose: boolean, most = 5): string {
  if (verbose || names.length <= most) return names.join(', ');
  return `${names.slice(0, most).join(', ')} and ${names.length - most} more (--verbose shows all)`;
}

/** Adds the changes that --fix made, or would make, to the top of a command's text output. */
export function withChanges(
  view: View,
  { changes, written, originals }: { changes: ShownChange[]; written: boolean; originals: string | null },
  verbose: boolean,
): View {
  const count = plural(changes.length, 'file');
  const isPreview = !written && changes.length > 0;
  return {
    ...view,
    body: [...changes.flatMap((change) => changeLines(change, verbose)), ...(view.body ?? [])],
    verdict: `${written ? `Changed ${count}` : isPreview ? `Would change ${count}` : 'Changed nothing'}. ${view.verdict}`,
    details: [...originalsLine(originals), ...(view.details ?? [])],
    next: isPreview ? 'run this again without --dry-run' : view.next,
  };
}
