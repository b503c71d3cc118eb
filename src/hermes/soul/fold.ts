import { isLetterOrDigit } from '../runtime.js';

export interface Folded {
  text: string;
  /** The offset in the original of an offset in `text`. */
  origin(offset: number): number;
}

// A letter and the marks after it normalise together.
const BEYOND_ASCII = /[\0-\x7f]?[^\0-\x7f]+/g;
const SPACING = /[\s\x1c-\x1f]{2,}|[\t\v\f\x1c-\x1f]/g;
const PUNCTUATION = /[\u2010-\u2027\u2190-\u2307]/;

/**
 * The text as Hermes's scan sees it, reduced to lower-case ASCII with one character between words,
 * so that the phrase rules need no Unicode classes and cannot backtrack over runs of spaces.
 */
export function fold(original: string): Folded {
  const ascii = rewrite(original, BEYOND_ASCII, (run) => run.normalize('NFKC').replace(/[^\0-\x7f]/gu, standIn));
  const spaced = rewrite(ascii.text, SPACING, (run) => (run.includes('\n') ? '\n' : ' '));
  return { text: spaced.text.toLowerCase(), origin: (offset) => ascii.origin(spaced.origin(offset)) };
}

function standIn(character: string): string {
  if (PUNCTUATION.test(character)) return '?';
  // Python's case-insensitive matching takes both Turkish forms for "i".
  if (character === '\u0130' || character === '\u0131') return 'i';
  if (/[\x85\u1680\u2028\u2029]/.test(character)) return ' ';
  return isLetterOrDigit(character) ? '0' : '?';
}

function rewrite(original: string, pattern: RegExp, replace: (run: string) => string): Folded {
  const shifts: { from: number; by: number; floor: number }[] = [];
  let shift = 0;
  const text = original.replace(pattern, (run: string, at: number) => {
    const replacement = replace(run);
    if (replacement.length === run.length) return replacement;
    const from = at - shift + 1;
    shift += run.length - replacement.length;
    shifts.push({ from, by: shift, floor: at });
    return replacement;
  });
  const origin = (offset: number): number => {
    const last = shifts.findLast(({ from }) => from <= offset);
    return last ? Math.max(last.floor, offset + last.by) : offset;
  };
  return { text, origin };
}
