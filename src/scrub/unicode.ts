import { isInstructions, isScriptOrConfig, isToolOutput } from '../core/file-roles.js';
import { textOf } from '../core/text.js';
import { type DocumentedRule, endOf, type Scan } from './rule.js';

// The patterns match UTF-8 bytes, because rules see one character for each byte.
/** The direction controls: U+202A to U+202E, and U+2066 to U+2069. */
const BIDI = /(?:\xe2\x80[\xaa-\xae]|\xe2\x81[\xa6-\xa9]){1,4096}/y;
/** Tag characters (from U+E0000), and long runs of variation selectors. Both can carry hidden text. */
const TAGS =
  /(?:\xf3\xa0[\x80\x81][\x80-\xbf]){1,65536}|(?:\xf3\xa0[\x84-\x87][\x80-\xbf]|\xef\xb8[\x80-\x8f]){4,65536}/y;
/** U+200B to U+200F, U+2060 to U+2064, the byte order mark, the soft hyphen, U+034F, U+180E and U+3164. */
export const ONE_INVISIBLE: RegExp =
  /\xe2\x80[\x8b-\x8f]|\xe2\x81[\xa0-\xa4]|\xef\xbb\xbf|\xc2\xad|\xcd\x8f|\xe1\xa0\x8e|\xe3\x85\xa4/;
export const INVISIBLE: RegExp = new RegExp(`(?:${ONE_INVISIBLE.source}){1,65536}`, 'y');

/** The flags of England, Scotland and Wales are a black flag and a short region code in tags. */
const REGION_FLAG = /^\u{1f3f4}[\u{e0061}-\u{e007a}]{2}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{1,3}\u{e007f}$/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Latin, Greek and Cyrillic letters, which never need a zero-width joiner between them. */
const PLAIN_LETTER = /[\w\u00c0-\u024f\u0370-\u052f]/;
/** This many invisible characters in a row may encode a message, so they are reported even outside a word. */
const HIDDEN_MESSAGE = 8;

function decode(text: string, start: number, end: number): string {
  // The space keeps a leading U+FEFF from being dropped as a byte order mark.
  return textOf(Buffer.from(` ${text.slice(Math.max(0, start), end)}`, 'latin1')).slice(1);
}

function named(characters: string): string {
  return `U+${characters.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Right-to-left text needs embeddings and isolates, so those pass beside it. Overrides never pass. */
function checkBidi({ text, path, report }: Scan, start: number, end: number): void {
  const controls = decode(text, start, end);
  if (!/[\u202d\u202e]/.test(controls) && RIGHT_TO_LEFT.test(decode(text, start - 80, end + 80))) return;
  // In a generated bundle, which nobody reads, a single control may be one end of a character range in a pattern.
  if (isToolOutput(path) && controls.length === 1 && (text[end] === '-' || text[start - 1] === '-')) return;
  // These two only close what another control opened, and that control is reported as the error.
  const severity = /^[\u202c\u2069]+$/.test(controls) ? 'warning' : 'error';
  report('unicode/bidi-control', start, end, {
    message: `${named(controls)} reorders the text that readers see`,
    severity,
  });
}

function checkInvisible({ text, path, report }: Scan, start: number, end: number): void {
  const run = decode(text, start, end);
  const [before, after] = [decode(text, start - 4, start).slice(-1), decode(text, end, end + 4).charAt(0)];
  // The n of an escaped line break is not a letter.
  const inWord = PLAIN_LETTER.test(before) && !text.startsWith('\\n', start - 2) && PLAIN_LETTER.test(after);
  if (!inWord && run.length < HIDDEN_MESSAGE) return;
  const message = inWord
    ? `invisible ${named(run)} inside a word`
    : `a run of invisible characters, from ${named(run)}`;
  // Text that is copied from web pages often has harmless leftovers: one character repeated, which cannot encode
  // anything, or a zero-width space that lets a long camel-case name wrap.
  const isResidue = new Set(run).size === 1 && (!inWord || /^[a-z]\u200b+[A-Z]$/.test(before + run + after));
  // Typesetting puts soft hyphens in long words, so one matters only inside a name in code.
  const isHarmless = /^\xad{1,2}$/.test(run)
    ? !isScriptOrConfig(path) || path.endsWith('.json') || !/^\w\w$/.test(before + after)
    : isResidue && !isScriptOrConfig(path) && !isInstructions(path);
  report('unicode/zero-width', start, end, { message, severity: isHarmless ? 'warning' : 'error' });
}

function checkTags({ text, report }: Scan, start: number, end: number): void {
  if (!REGION_FLAG.test(decode(text, start - 4, end))) report('unicode/tag-characters', start, end);
}

const CHECKS = [
  [BIDI, checkBidi],
  [INVISIBLE, checkInvisible],
  [TAGS, checkTags],
] as const;

/**
 * Finds characters that make an agent read something other than what a reviewer sees: direction controls, invisible
 * characters and tags. Their ordinary uses, as in emoji and right-to-left text, pass.
 */
export const unicodeRule: DocumentedRule = {
  source: 'https://www.unicode.org/reports/tr9/ and https://www.unicode.org/reports/tr51/',
  hits: ['admin\u202e txt', 'Hi\u{e0072}\u{e0075}\u{e006e}', 'Hi\u{e0101}\u{e0152}\u{e0133}\u{e0144}', 'ig\u200bnore'],
  misses: [
    '\u2067שלום\u2069',
    '\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}',
    '葛\u{e0100} \u2764\ufe0f',
    '\ufeff\u{1f9d1}\u200d\u{1f373} می\u200cخواهم',
  ],
  triggers: [
    // Dashes and quotes also start with these two bytes, so the third is part of the trigger.
    ...[...'\x8b\x8c\x8d\x8e\x8f\xaa\xab\xac\xad\xae'].map((last) => `\xe2\x80${last}`),
    '\xe2\x81',
    '\xf3\xa0',
    '\xef\xb8',
    '\xef\xbb\xbf',
    '\xc2\xad',
    '\xcd\x8f',
    '\xe1\xa0\x8e',
    '\xe3\x85\xa4',
  ],
  check(scan, at) {
    for (const [pattern, check] of CHECKS) {
      const end = endOf(pattern, scan.text, at);
      if (end === -1) continue;
      // In a binary file, a few bytes form one of these characters by chance, so only a long run counts.
      if (!scan.binary || end - at >= 16) check(scan, at, end);
      return end;
    }
    return undefined;
  },
};
