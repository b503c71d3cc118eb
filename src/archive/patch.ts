import { type StructuredPatchHunk, structuredPatch } from 'diff';

// Finding the shortest patch costs about the square of its length, so each file and each comparison has a budget.
const MOST_EDITS = 2000;
const FEWEST_EDITS = 50;
const BUDGET = 20_000_000;

/** Makes the hunks of a unified diff. */
export type Patcher = (before: string, after: string) => string;

/** Past the budget, one hunk replaces the whole text. */
export function createPatcher(): Patcher {
  let budget = BUDGET;
  return (before, after) => {
    const maxEditLength = Math.max(FEWEST_EDITS, Math.min(MOST_EDITS, Math.sqrt(Math.max(0, budget))));
    if (before === '' || after === '') return hunkText(replacement(before, after));
    const hunks = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength })?.hunks;
    budget -= (hunks ? editCount(hunks) : maxEditLength) ** 2;
    return (hunks ?? [replacement(before, after)]).map(hunkText).join('');
  };
}

function editCount(hunks: readonly StructuredPatchHunk[]): number {
  return hunks.flatMap(({ lines }) => lines).filter((line) => !line.startsWith(' ')).length;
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

function hunkText({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string {
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`;
}
