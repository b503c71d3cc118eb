import { isAscii } from 'node:buffer';
import { memoized } from '../../core/memoized.js';
import { unicodePattern } from '../../core/unicode-pattern.js';
import { asBytes } from '../rule.js';
import { type Decoder, decoder } from './stretches.js';

/** Letters that Unicode does not decompose, and the plain letters that people type instead. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ...{ ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', þ: 'th', ħ: 'h', ı: 'i' },
  ...{ ς: 'σ', ʼ: "'", ʻ: "'", ʹ: "'" },
};
const LETTERS = unicodePattern(String.raw`[\p{L}\p{N}\p{M}\uff01-\uff5e]+`, 'g');
/** Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and variation selectors. */
const ACCENTS = /[\u0300-\u036f]|[\u05b0-\u05bd]|[\u064b-\u0652]|[\ufe00-\ufe0f]/g;

function plainCharacter(character: string): string {
  const small = character.toLowerCase();
  const plain = PLAIN_LETTERS[small] ?? small;
  // Rules ignore the case of ASCII letters, but they need it to see where a camel-case word starts.
  return character === small || plain > '\x7f' ? plain : plain.toUpperCase();
}

/**
 * Removes accents, full-width forms and ligatures from letters and digits. Letters that stay non-ASCII are put in lower
 * case.
 */
export function plainLetters(text: string): string {
  return text
    .replace(LETTERS(text), (letters) => letters.normalize('NFKD'))
    .replace(ACCENTS, '')
    .replace(/[^\0-\x7f]/gu, plainCharacter)
    .normalize('NFC');
}

// The UTF-8 of characters that may have a plainer form. Symbols, Han and whole Hangul syllables have none.
const NOT_CYRILLIC = String.raw`[\xc2-\xcf\xd4-\xe1\xe3\xef][\x80-\xbf]{1,2}|\xe2[\x84\x85][\x80-\xbf]|\xf0\x9d[\x80-\xbf]{2}`;
const BASE = String.raw`[\xd0-\xd3][\x80-\xbf]{1,2}|${NOT_CYRILLIC}`;
const MARK = String.raw`[\xcc\xcd][\x80-\xbf]|\xe3\x82[\x99\x9a]|\xef\xbe[\x9e\x9f]|\xe1[\x85-\x87][\x80-\xbf]`;
/**
 * Characters to skip for speed, because they are plain already and can fill whole files: small Russian letters, kana,
 * East Asian punctuation and the selector after an emoji.
 */
const ALREADY_PLAIN = String.raw`\xd0[\xb0-\xb8\xba-\xbf]|\xd1[\x80-\x8f]|\xe3(?:\x80[\x80-\xb7]|\x81.|\x82[\x80-\x96\xa1-\xbf]|\x83[\x80-\xbe])|(?:\xe2|\xf0\x9f)..\xef\xb8\x8f`;
/** A character with its combining marks. */
const CHARACTER = new RegExp(`(?:${BASE})(?![\\x80-\\xbf])(?:(?:${MARK}){1,8}|(?<!${ALREADY_PLAIN}))`, 'g');
/** Most terms have only these characters. A Cyrillic letter or one of the marks !(),:;? cannot be part of them. */
const SIMPLE_TERMS = /^[\w .+*/#@&'-]*$/;
/**
 * For those terms, the pattern also skips Cyrillic and the full-width forms of those marks, which Chinese prose is full
 * of.
 */
const CHARACTER_FOR_SIMPLE_TERMS = new RegExp(
  String.raw`(?:${NOT_CYRILLIC})(?![\x80-\xbf])(?:(?:${MARK}){1,8}|(?<!${ALREADY_PLAIN}|\xef\xbc[\x81\x88\x89\x8c\x9a\x9b\x9f]))`,
  'g',
);
/** These characters matter to every term, since they may join its words or make it part of a longer word. */
const NEAR_ANY_TERM = /^$|[\w .+*/#>'"`-]/;

/** A decoder that makes letters plain. It skips characters that cannot affect these terms, such as Chinese commas. */
function letters(terms: readonly string[]): Decoder {
  const joined = plainLetters(terms.join(''));
  const termLetters = new Set(joined);
  const pattern = SIMPLE_TERMS.test(joined) ? CHARACTER_FOR_SIMPLE_TERMS : CHARACTER;
  const plainBytes = memoized((found) => {
    const character = Buffer.from(found, 'latin1').toString();
    const plain = character.includes('\ufffd') ? character : plainLetters(character);
    const matters =
      plain !== character && (NEAR_ANY_TERM.test(plain) || [...plain].some((each) => termLetters.has(each)));
    return matters ? asBytes(plain) : undefined;
  });
  return (text, from) => {
    pattern.lastIndex = from;
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      const plain = plainBytes(found[0]);
      if (plain === undefined) continue;
      // A combining accent belongs to the letter before it, so the edit covers both.
      const base = plain === '' && found.index > from ? text.charAt(found.index - 1) : '';
      return { start: found.index - base.length, end: pattern.lastIndex, text: base + plain };
    }
    return undefined;
  };
}

const HYPHENATION = /(?<=[A-Za-z\x80-\xbf])-\r?\n[ \t]*(?=[a-z\xc3-\xd1])/y;
const LINE_BREAKS = [
  decoder('-\n', HYPHENATION),
  decoder('-\r\n', HYPHENATION),
  decoder('<br', /<br ?\/?>/y, () => ' '),
];
const RTF_OPENING = '{\\rtf';
/**
 * RTF writes a letter as its number in the Western code page, or as its Unicode number followed by a fallback
 * character.
 */
const rtfLetter = decoder('\\', /\\(?:'[\da-f]{2}|u\d{3,5} ?(?:\\'[\da-f]{2}|\?)?)/iy, (found) => {
  const code = found[1] === "'" ? Number.parseInt(found.slice(2), 16) : Number.parseInt(found.slice(2), 10);
  // This range of the code page includes its quotes and dashes, which all separate words.
  return code >= 0x80 && code < 0xa0 ? "'" : asBytes(plainLetters(String.fromCharCode(code)));
});

/**
 * Makes a function that gives the decoders which undo a text's accents, hyphenation and RTF escapes, so that these
 * terms match however they are typeset.
 */
export function typesetting(terms: readonly string[]): (bytes: Buffer) => readonly Decoder[] {
  const withLetters = [letters(terms), ...LINE_BREAKS];
  return (bytes) => {
    const decoders = isAscii(bytes) ? LINE_BREAKS : withLetters;
    const isRtf = bytes[0] === 0x7b && bytes.toString('latin1', 0, RTF_OPENING.length) === RTF_OPENING;
    return isRtf ? [...decoders, rtfLetter] : decoders;
  };
}
