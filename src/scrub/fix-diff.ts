import { structuredPatch } from 'diff';
import { printable, textOf } from '../model/text.js';
import { isEditableText } from './fix.js';
import { applyEdits } from './fix-edits.js';
import type { Scanner } from './scanner.js';

const MOST_CHANGED_LINES = 4000;
const LONGEST_LINE = 400;

/** Hides values in the whole text, since one line of a private key is not known for what it is. */
function hidden(bytes: Buffer, path: string, scanner: Scanner): string {
  const text = textOf(bytes);
  const spans = scanner.findSpans(text, path).filter(({ code }) => !code.startsWith('unicode/'));
  const masks = spans.map((span) => ({ ...span, text: text.slice(span.start, span.end).replace(/[^\r\n]+/g, '***') }));
  return applyEdits(text, masks).replaceAll('\r\n', '\n');
}

function shown(line: string, scanner: Scanner): string {
  const masked = printable(scanner.mask(line.slice(1)));
  return line.charAt(0) + (masked.length > LONGEST_LINE ? `${masked.slice(0, LONGEST_LINE)}...` : masked);
}

/** The changed lines in unified form, with every secret and private term masked. */
export function maskedDiff(path: string, before: Buffer, after: Buffer, scanner: Scanner): string[] {
  if (!isEditableText(before) || !isEditableText(after)) return ['(not text)'];
  const [old, next] = [hidden(before, path, scanner), hidden(after, path, scanner)];
  const patch = structuredPatch('', '', old, next, '', '', { context: 0, maxEditLength: MOST_CHANGED_LINES });
  if (!patch) return ['(too many changed lines to show)'];
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith('\\')).map((line) => shown(line, scanner)),
  ]);
}
