import { AROUND_NARROW_BREAK, mixesCharacterKinds, narrowLinesAt } from '../long-runs.js';
import { randomness } from '../randomness.js';
import { endOf } from '../rule.js';
import type { Decoder, Edit } from './stretches.js';

/** No provider's token is shorter than this. */
const SHORTEST_TOKEN = 16;
/** This many characters on each side of a line break are enough to tell whether a token crosses it. */
const SAMPLE = 48;
/** A line may be indented, and marked as a quotation or a comment. */
const MARGIN = /[ \t]*(?:(?:>|#|\/\/) ){0,8}/y;
/** A line that starts with a key, a list item, a flag or a call does not continue the line before. */
const NEW_STATEMENT = /[\w.-]{1,64}(?::\s|: ?["']|\(|=[^=\s]| =)|[-+/.]+\s|--[a-z-]|\d{1,3}\.\s/y;
const WORDS = /^(?:[A-Z]?[a-z]+|[A-Z]+|[_./-])+$/;

const TOKEN = /[\w+/.-]/;
const IN_TOKEN = Uint8Array.from({ length: 256 }, (_, code) => Number(TOKEN.test(String.fromCharCode(code))));

const LINE_END = String.raw`(?: {1,2}|[\\=])?\r?\n`;
const PIECE = `${TOKEN.source}{0,${SAMPLE}}`;
/** Two neighbouring characters that plain words seldom have, such as `aB`, `a1` or `1a`. */
const CHANGE_OF_KIND = String.raw`(?:[a-z][A-Z\d]|[A-Z]\d|\d[A-Za-z])`;
const BETWEEN_TOKENS = String.raw`\n(?<=${TOKEN.source}${LINE_END})(?=${MARGIN.source}${TOKEN.source})`;
const NOT_PLAIN_WORDS = `(?<=${CHANGE_OF_KIND}${PIECE}${LINE_END})|(?=${MARGIN.source}${PIECE}${CHANGE_OF_KIND})`;
/**
 * A line break between token characters, where at least one side is not a plain word. All other line breaks are
 * skipped, which keeps the search fast.
 */
const POSSIBLE_CUT = new RegExp(`${BETWEEN_TOKENS}(?:${NOT_PLAIN_WORDS})`, 'g');
const CUT_OR_NARROW_BREAK = new RegExp(`${BETWEEN_TOKENS}(?:${AROUND_NARROW_BREAK.source}|${NOT_PLAIN_WORDS})`, 'g');

function isRestOfToken(before: string, after: string): boolean {
  const joined = before + after;
  if (!mixesCharacterKinds(joined, 0, joined.length)) return false;
  // A line that starts with plain words is not the rest of a token. Three characters are too few to tell, and the first
  // twelve serve as a sample. A `randomness` above zero means that the text is more likely random than typed.
  return after.length <= 3 || !WORDS.test(after.slice(0, 12)) || randomness(after) > 0;
}

/** How many token characters follow one another from this offset, forwards or backwards. */
function pieceLength(text: string, from: number, step: 1 | -1): number {
  const most = Math.min(SAMPLE, step === 1 ? text.length - from : from + 1);
  let length = 0;
  while (length < most && IN_TOKEN[text.charCodeAt(from + step * length)] === 1) length++;
  return length;
}

/**
 * Where a line's text ends, without trailing spaces or a continuation mark: a shell's backslash or mail's equals sign.
 */
function endOfLine(text: string, newline: number): number {
  const end = text.charCodeAt(newline - 1) === 13 ? newline - 1 : newline;
  const last = text.charCodeAt(end - 1);
  if (last === 32) return text.charCodeAt(end - 2) === 32 ? end - 2 : end - 1;
  return last === 92 || last === 61 ? end - 1 : end;
}

/** The edit that removes this line break, if it cuts a token in two and does not start before `from`. */
function cutAt(text: string, newline: number, from: number): Edit | undefined {
  const start = endOfLine(text, newline);
  const beforeLength = start < from ? 0 : pieceLength(text, start - 1, -1);
  if (beforeLength === 0) return undefined;
  const next = newline + 1;
  // A slash is a token character, but it may also open a `//` margin, which has to be skipped.
  const end = IN_TOKEN[text.charCodeAt(next)] === 1 && text[next] !== '/' ? next : endOf(MARGIN, text, next);
  const afterLength = pieceLength(text, end, 1);
  if (afterLength === 0 || beforeLength + afterLength < SHORTEST_TOKEN) return undefined;
  const isCut = isRestOfToken(text.slice(start - beforeLength, start), text.slice(end, end + afterLength));
  return isCut && endOf(NEW_STATEMENT, text, end) === -1 ? { start, end, text: '' } : undefined;
}

/** Removes a line break that cuts a token in two, as happens in a terminal, in mail or after a shell's backslash. */
export const wrappedLines: Decoder = (text, from) => {
  for (POSSIBLE_CUT.lastIndex = from; POSSIBLE_CUT.test(text); ) {
    const edit = cutAt(text, POSSIBLE_CUT.lastIndex - 1, from);
    if (edit) return edit;
  }
  return undefined;
};

/**
 * Whether `wrappedLines` or `narrowLines` would change this text. Each stops at every line break, and few texts need
 * either, so one search for both saves half of their time.
 */
export function hasLinesToJoin(text: string): boolean {
  CUT_OR_NARROW_BREAK.lastIndex = 0;
  for (let found = CUT_OR_NARROW_BREAK.exec(text); found; found = CUT_OR_NARROW_BREAK.exec(text))
    if ((found[1] && narrowLinesAt(text, found, 0)) || cutAt(text, found.index, 0)) return true;
  return false;
}
