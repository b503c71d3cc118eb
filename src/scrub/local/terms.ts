import type { Code } from '../../core/finding.js';
import { matchAt } from '../../core/text.js';
import { unicodePattern } from '../../core/unicode-pattern.js';
import { plainLetters } from '../readers/typesetting.js';
import { asBytes, endOf, isLetter, isUpper, type Rule, wordStart } from '../rule.js';

/** A term or value of this length does not occur inside another word by chance, so it matches anywhere. */
export const DISTINCTIVE = 8;
/** In a binary file, a term of fewer bytes than this occurs by chance. */
const SHORTEST_IN_BINARY = 5;

/**
 * The UTF-8 of the spaces, dashes and quotes in Unicode's General Punctuation block, and their Latin-1 and East Asian
 * equivalents.
 */
const TYPESET_MARKS = String.raw`\xe2\x80[\x80-\xaf\xb2]|\xe2\x88\x92|\xc2[\xa0\xab\xb4\xb7\xbb]|\xe3\x80[\x80\x8c-\x8f]|\xe3\x83\xbb|\xef\xbd\xa5`;
/** What may appear between the words of a term: nothing, punctuation, or a line break with its indentation. */
const BETWEEN_WORDS = String.raw`(?:[\t-\r ._+*/#>'"\x60-]|(?<=\n) {8,40}(?! )|${TYPESET_MARKS}){0,12}`;
/** Where a term is split into words. Chinese and Japanese text may wrap after any character. */
const SEPARATOR = unicodePattern(
  String.raw`([\s\p{Pd}\p{Pi}\p{Pf}._,'"\x60\xb4\u2032\u2212\xb7\u30fb]+|(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])(?=[\p{L}]))`,
);

/**
 * A name that is copied from a chat or an address book often includes invisible characters, such as direction marks.
 */
const INVISIBLE = /[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g;

function escaped(word: string): string {
  return asBytes(word).replace(/\W/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** A term's words, each with the pattern for what may come before it. */
function wordsOf(term: string): { word: string; separator: string }[] {
  const [, opening = '', rest = ''] = /^([._-]*)(.*)$/s.exec(term) ?? [];
  const parts = rest.split(SEPARATOR(rest));
  const words = parts.flatMap((word, index) => {
    const separator = parts[index - 1]?.includes(',') ? `(?:,|\xef\xbc\x8c)?${BETWEEN_WORDS}` : BETWEEN_WORDS;
    return index % 2 === 0 && word !== '' ? { word, separator } : [];
  });
  const [first, ...others] = words;
  return [{ word: first ? opening + first.word : term, separator: '' }, ...others];
}

/** Whether this offset is in the middle of a word. A capital that starts a camel-case word counts as a boundary. */
export function isMidWord(text: string, at: number): boolean {
  const [before, after] = [text.charCodeAt(at - 1), text.charCodeAt(at)];
  const startsCamelWord = isUpper(after) && (!isUpper(before) || /[a-z]/.test(text.charAt(at + 1)));
  const isAccented = (lead: number) => lead >= 0xc3 && lead <= 0xc9;
  const areLetters =
    (isLetter(before) || isAccented(text.charCodeAt(at - 2))) && (isLetter(after) || isAccented(after));
  return areLetters && !startsCamelWord;
}

/** A term such as "Ada" can occur by chance in a SHA-256 digest or a git commit's id. */
function isWithinDigest(text: string, start: number, end: number): boolean {
  const digestEnd = endOf(/[\da-f]{1,65}/y, text, start);
  if (end - start > 12 || digestEnd < end) return false;
  const word = text.slice(wordStart(text, start, '', 65), digestEnd + 1);
  return /^(?:[\da-f]{40}|[\da-f]{64})[^\dA-Za-z]?$/.test(word);
}

/** The rule is triggered by the term's longest word, and matches the other words on both sides of it. */
function plainTermRule(code: Code, plain: string, countsAnywhere: boolean): Rule {
  const words = wordsOf(plain);
  const anchor = words.reduce((best, each) => (each.word.length > best.word.length ? each : best));
  const source = (some: typeof words): string => some.map(({ word, separator }) => separator + escaped(word)).join('');
  const index = words.indexOf(anchor);
  let pattern: RegExp | undefined;
  return {
    triggers: [asBytes(anchor.word)],
    check({ text, report, binary }, at) {
      const before = (): string => source(words.slice(0, index)) + anchor.separator;
      pattern ??= new RegExp(`(?<=(${before()}))${escaped(anchor.word)}${source(words.slice(index + 1))}`, 'iy');
      const [rest, opening = ''] = matchAt(pattern, text, at) ?? [];
      if (rest === undefined) return;
      const [start, end] = [at - opening.length, at + rest.length];
      if ((binary && end - start < SHORTEST_IN_BINARY) || isWithinDigest(text, start, end)) return;
      if (countsAnywhere || !(isMidWord(text, start) || isMidWord(text, end))) report(code, start, end);
      return undefined;
    },
  };
}

/**
 * Makes the rules that find one private term, such as a client's name, in any letter case and with any punctuation
 * between its words. They look for it without accents, because readers/typesetting.ts removes the accents from the text
 * too.
 */
export function termRules(code: Code, term: string): Rule[] {
  const typed = Buffer.from(term).toString().normalize('NFC').trim();
  const countsAnywhere = code === 'identity/private-term' && typed.length >= DISTINCTIVE;
  const visible = typed.replace(INVISIBLE, '').trim();
  const spellings = new Set([typed, visible, visible.replace(/[äöü]/gi, '$&e')].map(plainLetters));
  return [...spellings].filter(Boolean).map((plain) => plainTermRule(code, plain, countsAnywhere));
}
