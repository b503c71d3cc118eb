import { decodeHTMLStrict } from 'entities/decode';
import { matchAt } from '../../core/text.js';
import { asBytes, endOf } from '../rule.js';
import { INVISIBLE, ONE_INVISIBLE } from '../unicode.js';
import { type Decoder, decoder } from './stretches.js';

/**
 * A backslash escape. The last alternative matches a backslash that is not an escape, with the rest of its word, so
 * that `C:\Users\nina` keeps its n. A `\n` in a value that is quoted with HTML entities is left for the next level of
 * decoding, since it may be two characters of a password.
 */
const BACKSLASH =
  /\\(?:u[dD][89abAB][\da-fA-F]{2}\\u[\da-fA-F]{4}|u[\da-fA-F]{4}|u\{[\da-fA-F]{1,5}\}|U000[\da-fA-F]{5}|x[\da-fA-F]{2}|[0-3][0-7]{2}|e(?=\[)|[nrt](?<!&(?:quot|apos|#0?3[49]|#x2[27]);[^\s\\]{1,128}..)|["'/\\_ @:=+&#!.-]|[A-Za-z][\w\\.$-]{0,256})/y;
const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', e: '\x1b' };

function backslashEscape(found: string): string | undefined {
  const letter = found.charAt(1);
  if (found.length === 2) return CONTROLS[letter] ?? (/[A-Za-z]/.test(letter) ? undefined : letter);
  if (/^\\[0-3]/.test(found)) return String.fromCharCode(Number.parseInt(found.slice(1), 8));
  if (/^\\x[\da-fA-F]{2}$/.test(found)) return String.fromCharCode(Number.parseInt(found.slice(2), 16));
  if (!/^(?:\\u[\da-f]{4}){1,2}$|^\\u\{|^\\U000[\da-f]{5}$/i.test(found)) return undefined;
  const points = (found.match(/[\da-f]+/gi) ?? []).map((digits) => Number.parseInt(digits, 16));
  return asBytes(String.fromCodePoint(...points));
}

function percentEscape(found: string): string {
  const code = Number.parseInt(found.replace(/%u?/, ''), 16);
  return found.length === 3 ? String.fromCharCode(code) : asBytes(String.fromCharCode(code));
}

function entity(found: string): string | undefined {
  const decoded = decodeHTMLStrict(found);
  return decoded === found ? undefined : asBytes(decoded);
}

/**
 * A terminal's codes for colours and cursor moves. The escape character and the part from the bracket on are also
 * matched separately, because a pasted log keeps only the latter, and JSON escapes only the former.
 */
const TERMINAL_CODE = /\x1b(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)?/y;
const PASTED_COLOUR = /(?:\^\[)?\[(?:[0134]|[349]\d|0[01])(?:;\d{1,3}){0,8}m(?!\]|s\]|in\])/y;

const INLINE_TAG_NAME = '(?:wbr|span|b|i|u|em|strong|mark|font|small|ins|tspan)';
/** Tags that take no room in a browser, and so may split a value. In a path, `<u>` is a placeholder for a user. */
const INLINE_TAGS = new RegExp(
  String.raw`(?<!\\|(?:Users|home)/)(?:</?${INLINE_TAG_NAME}(?: [^<>\n]*|/)?>|<!-- ?-->){1,8}`,
  'y',
);
const EMPHASIS = /(?<=\w)\*\*(?=\w)/y;

/** The tags inside a value. They are kept when the value is replaced, so that opening and closing tags still match. */
export function inlineTagsIn(value: string): string {
  return value.match(new RegExp(INLINE_TAGS, 'g'))?.join('') ?? '';
}

/** A Jupyter notebook stores each line as a separate JSON string. */
const NEXT_STRING = /\\n",\r?\n[ \t]*"/y;
/** YAML wraps a long quoted string with a backslash, at a space or beside an escape. */
const FOLD = /(?<=\\x\w\w|\\u\w{4})\\\r?\n *|\\\r?\n *(?=\\[ xuU])/y;
/** CSV doubles a quote inside a cell, such as the one that opens a value. */
const DOUBLED_QUOTE = /(?<=[:=] ?)""(?=[^\s",;)\]}\\])/y;

/**
 * Quoted-printable mail writes "=", spaces and UTF-8 in hex, and ends a wrapped line with "=" (RFC 2045, section 6.7).
 */
export const quotedPrintable: Decoder = decoder(
  '=',
  /=(?:\r?\n|3D|20|09|[C-F][\dA-F](?==)|(?<==[\dA-F]{2}(?:=\r?\n)?=)[89AB][\dA-F])/y,
  (found) => Buffer.from(found.slice(1), 'hex').toString('latin1'),
);

/** The forms that most texts have few of. One search for all of them is quicker than one for each. */
const RARE_FORMS: readonly (readonly [sticky: RegExp, decode?: (found: string) => string | undefined])[] = [
  [NEXT_STRING, () => '\n'],
  [FOLD],
  [/%(?:[\da-fA-F]{2}|u[\da-fA-F]{4})/y, percentEscape],
  [/&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,31});/y, entity],
  [TERMINAL_CODE],
  [PASTED_COLOUR],
  [INLINE_TAGS],
  [/<br ?\/?>(?=\r?\n)/y],
  [INVISIBLE],
];

/**
 * How each of `RARE_FORMS` starts, in the same order. A form is tried only where a lead matches, so a new form needs a
 * lead here. Bun searches for these about a hundred times faster than for the whole forms, which have lookbehinds and
 * repeated groups.
 */
const RARE_LEADS = new RegExp(
  [
    String.raw`\\n",`,
    String.raw`\\\r?\n`,
    String.raw`%[\da-fA-Fu]`,
    '&[#A-Za-z]',
    String.raw`\x1b`,
    String.raw`\^\[|\[\d\d?[;m]`,
    `</?${INLINE_TAG_NAME}[ />]|<!-- ?-->`,
    '<br',
    ONE_INVISIBLE.source,
  ].join('|'),
  'g',
);

const rareForms: Decoder = (text, from) => {
  for (let lead = matchAt(RARE_LEADS, text, from); lead; lead = matchAt(RARE_LEADS, text, lead.index + 1)) {
    const start = lead.index;
    for (const { 0: sticky, 1: decode } of RARE_FORMS) {
      const end = endOf(sticky, text, start);
      const decoded = end === -1 ? undefined : decode ? decode(text.slice(start, end)) : '';
      if (decoded !== undefined) return { start, end, text: decoded };
    }
  }
  return undefined;
};

/**
 * The decoders for escapes, entities and markup, any of which could hide a secret from the rules. Each replaces its
 * match with the characters that it means, or removes it.
 */
export const ESCAPES: readonly Decoder[] = [
  rareForms,
  decoder('\\', BACKSLASH, backslashEscape),
  decoder('""', DOUBLED_QUOTE, () => '"'),
  decoder('**', EMPHASIS),
];
