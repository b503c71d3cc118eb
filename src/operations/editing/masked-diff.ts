import { structuredPatch } from 'diff';
import { printable, textOf } from '../../model/text.js';
import { isEditableText } from '../../scrub/fix.js';
import type { Scanner } from '../../scrub/scanner.js';
import { maskedText } from '../masking.js';

const MOST_CHANGED_LINES = 2400;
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

function hunkLines(lines: readonly string[], scanner: Scanner): string[] {
  const side = (sign: string): string[] =>
    lines.filter((line) => line.startsWith(sign)).map((line) => printable(scanner.mask(line.slice(1))));
  const [removed, added] = [side('-'), side('+')];
  return [
    ...removed.map((line, index) => `-${excerpt(line, added[index])}`),
    ...added.map((line, index) => `+${excerpt(line, removed[index])}`),
  ];
}

/** The changed lines in unified form, with every secret and private term masked. */
export function maskedDiff(path: string, before: Buffer, after: Buffer, scanner: Scanner): string[] {
  if (!isEditableText(before) || !isEditableText(after)) return ['(not text)'];
  const masked = (bytes: Buffer): string => maskedText(textOf(bytes), path, scanner).replaceAll('\r\n', '\n');
  const patch = structuredPatch('', '', masked(before), masked(after), '', '', {
    context: 0,
    maxEditLength: MOST_CHANGED_LINES,
  });
  if (!patch) return ['(too many changed lines to show)'];
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...hunkLines(lines, scanner),
  ]);
}
