import { isUtf8 } from 'node:buffer';
import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { MIB } from '../core/limits.js';
import { textOf } from '../core/text.js';
import { unwantedPart } from '../core/unwanted.js';
import { redactor } from './redactor.js';

// Finding the shortest diff takes time quadratic in the number of edits, so each file has a limit on edits, and all
// files together have a budget.
const MOST_EDITS = 2000;
const FEWEST_EDITS = 50;
const BUDGET = 20_000_000;

export type NoPatch = 'binary' | 'too large' | 'private' | 'line endings only' | 'masked values only';

/** One file before and after a change. `before` is absent for an added file, and `after` for a removed one. */
export interface Sides {
  path: string;
  before?: Buffer | undefined;
  after?: Buffer | undefined;
}

/** The hunks of a unified diff, or the reason why no diff is shown. */
export type MaskedDiff = StructuredPatchHunk[] | NoPatch;

const NOTHING = Buffer.alloc(0);

/**
 * Makes a diff of each file with its secrets and identities masked. Each side is masked whole before the comparison,
 * because a hunk may lack the lines by which a secret is recognised.
 */
export function maskedDiffs(files: readonly Sides[], contextLines: number): MaskedDiff[] {
  const current = redactor();
  const pairs = files.map(({ path, before = NOTHING, after = NOTHING }) => ({ path, sides: [before, after] as const }));
  current.prepareToShow(pairs.flatMap(({ path, sides }) => sides.map((bytes) => ({ path, bytes, executable: false }))));
  let budget = BUDGET;
  return pairs.map(({ path, sides }) => {
    if (sides[0].equals(sides[1])) return [];
    const reason = current.complete ? whyNotShown(path, sides) : 'private';
    if (reason) return reason;
    const [before, after] = maskedSides(path, textOf(sides[0]), textOf(sides[1]));
    if (before === after) return 'masked values only';
    if (before === '' || after === '') return [replacement(before, after)];
    const maxEditLength = Math.max(FEWEST_EDITS, Math.min(MOST_EDITS, Math.sqrt(Math.max(0, budget))));
    const options = { context: contextLines, maxEditLength, stripTrailingCr: contextLines === 0 };
    const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks;
    budget -= (hunks ? editCount(hunks) : maxEditLength) ** 2;
    // If the diff was too costly to find, one hunk replaces the whole text.
    return hunks ?? [replacement(before, after)];
  });
}

/**
 * Masks both sides. Narrow masks, which hide as little as possible from a reviewer, apply only to lines of the new
 * side. A removed line keeps its full mask, because the author has not answered any question about it.
 */
function maskedSides(path: string, old: string, next: string): [before: string, after: string] {
  const current = redactor();
  const before = current.withMasks(false, () => current.mask(old, path));
  const after = current.mask(next, path);
  if (!current.isNarrow) return [before, after];
  const [oldLines, afterLines] = [old.split('\n'), after.split('\n')];
  const kept = new Map(next.split('\n').map((line, index) => [line, afterLines[index]]));
  const lines = before.split('\n').map((line, index) => kept.get(oldLines[index] as string) ?? line);
  return [lines.join('\n'), after];
}

function whyNotShown(path: string, sides: readonly Buffer[]): NoPatch | undefined {
  if (['credential-store', 'private-list'].includes(unwantedPart(path)?.kind ?? '')) return 'private';
  if (sides.some((bytes) => bytes.includes(0) || !isUtf8(bytes))) return 'binary';
  if (sides.some((bytes) => bytes.length > MIB)) return 'too large';
  const [before, after] = sides.map((bytes) => textOf(bytes).replaceAll('\r\n', '\n'));
  return before === after ? 'line endings only' : undefined;
}

function editCount(hunks: readonly StructuredPatchHunk[]): number {
  return hunks.flatMap(changedLines).length;
}

function replacement(before: string, after: string): StructuredPatchHunk {
  const [removed, added] = [marked('-', before), marked('+', after)];
  const ending = (text: string) => (text === '' || text.endsWith('\n') ? [] : ['\\ No newline at end of file']);
  const lines = [...removed, ...ending(before), ...added, ...ending(after)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}

function marked(mark: string, text: string): string[] {
  return text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => mark + line);
}

export function hunkText({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string {
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`;
}

/** The lines that a hunk removes and adds, each starting with its - or + sign. */
export function changedLines({ lines }: StructuredPatchHunk): string[] {
  return lines.filter((line) => /^[+-]/.test(line)).map((line) => line.replace(/\r$/, ''));
}
