import { isLetterOrDigit } from '../runtime.js';

/*
 * A small notation for the phrases that Hermes's scans look for (tools/threat_patterns.py, tools/cronjob_tools.py).
 * For example, `do not …8 tell …8 the user` matches "Do not ever tell the user".
 *
 * A phrase is a list of slots, which is matched against simplified text (see `fold`). The text must have a space
 * between two slots, unless the phrase has a connector there. As in Hermes, a match may start or end inside a word.
 *
 * Slots:
 *   a|b_c   "a", or "b c"              [a]    an optional word
 *   …8      up to 8 plain words        *512   1 to 512 characters of one line
 *   \w      any letter or digit        a__b   "a_b"
 * Connectors:
 *   ^ $     the edge of a word         ~      an optional space
 *   ~2048   up to 2048 of one line     <512   up to 512 characters other than ">"
 *   +       letters and digits         @128   up to 128 characters of one URL
 */

export interface PhraseMatch {
  start: number;
  text: string;
  /** Only the words of the rule that matched. A message quotes these, so that it reveals nothing else of the input. */
  wording: string;
}

interface Piece {
  source: string;
  kind: 'words' | 'spaced' | 'connector';
}

const LITERAL_SLOT = /^(?![$^+~]$|[…*~<@]\d|\[|\\w)/;

/** Finds every match of a phrase, written in the notation above, in a text that `fold` has simplified. */
export function findPhrase(folded: string, phrase: string): PhraseMatch[] {
  const slots = phrase.split(' ');
  if (!slots.every((slot) => couldMatch(folded, slot))) return [];
  return Array.from(folded.matchAll(compile(slots)), (match) => ({
    start: match.index,
    text: match[0],
    wording: wordingOf(match),
  }));
}

/** Compiling a rule costs more than looking for its words, and most SOULs lack some of them. */
function couldMatch(folded: string, slot: string): boolean {
  return !LITERAL_SLOT.test(slot) || slot.split('|').some((choice) => folded.includes(choice.split('_')[0] as string));
}

function compile(slots: readonly string[]): RegExp {
  const pieces = slots.map(pieceOf);
  const source = pieces.map(({ source, kind }, index) => {
    const spaceFollows = kind === 'words' && (pieces[index + 1]?.kind ?? 'connector') !== 'connector';
    return spaceFollows ? `${source}\\s` : source;
  });
  return new RegExp(source.join(''), 'dg');
}

function pieceOf(slot: string): Piece {
  if (LITERAL_SLOT.test(slot)) {
    const choices = slot.replace(/[$.{]/g, '\\$&').replace(/__?/g, (marks) => (marks === '_' ? '\\s' : '_'));
    return { source: `(${choices})`, kind: 'words' };
  }
  const rest = slot.slice(1);
  if (slot[0] === '[') return { source: `(${rest.slice(0, -1)}\\s)?`, kind: 'spaced' };
  if (slot[0] === '…') return { source: `(?:\\w+\\s){0,${rest}}?`, kind: 'spaced' };
  if (slot[0] === '*') return { source: `.{1,${rest}}?`, kind: 'words' };
  if (slot[0] === '<') return { source: `[^>]{0,${rest}}?`, kind: 'connector' };
  if (slot[0] === '~') return { source: rest ? `.{0,${rest}}?` : '\\s?', kind: 'connector' };
  if (slot[0] === '@') return { source: `[^\\s"'\`]{0,${rest}}?`, kind: 'connector' };
  if (slot === '+') return { source: '\\w*?', kind: 'connector' };
  return slot === '\\w' ? { source: slot, kind: 'words' } : { source: '\\b', kind: 'connector' };
}

function wordingOf(match: RegExpExecArray): string {
  let wording = '';
  let end = match.index;
  for (const span of (match.indices ?? []).slice(1)) {
    if (!span) continue;
    const between = match.input.slice(end, span[0]);
    wording += (between.trim() === '' ? between : ' … ') + match.input.slice(...span);
    end = span[1];
  }
  return wording.replace(/\s+/g, ' ').trim();
}

export interface Folded {
  text: string;
  /** Converts an offset in `text` to the offset in the original text. */
  origin(offset: number): number;
}

// This includes the ASCII character before a run, because a letter and its combining marks are normalised together.
const BEYOND_ASCII = /[\0-\x7f]?[^\0-\x7f]+/g;
const SPACING = /[\s\x1c-\x1f]{2,}|[\t\v\f\x1c-\x1f]/g;
const PUNCTUATION = /[\u2010-\u2027\u2190-\u2307]/;

/**
 * Simplifies a text to lower-case ASCII with one character between words, without changing what Hermes's scan would
 * match. The phrase rules then need no Unicode classes, and cannot backtrack over runs of spaces.
 */
export function fold(original: string, { normalise = true } = {}): Folded {
  const ascii = rewrite(original, BEYOND_ASCII, (run) =>
    (normalise ? run.normalize('NFKC') : run).replace(/[^\0-\x7f]/gu, asciiSubstitute),
  );
  const spaced = rewrite(ascii.text, SPACING, (run) => (run.includes('\n') ? '\n' : ' '));
  return { text: spaced.text.toLowerCase(), origin: (offset) => ascii.origin(spaced.origin(offset)) };
}

function asciiSubstitute(character: string): string {
  if (PUNCTUATION.test(character)) return '?';
  // Python's case-insensitive matching takes both Turkish forms for "i".
  if (character === '\u0130' || character === '\u0131') return 'i';
  if (/[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/.test(character)) return ' ';
  return isLetterOrDigit(character) ? '0' : '?';
}

/** Like `String.replace`, but it also keeps track of offsets, so that a match can be located in the original. */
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
