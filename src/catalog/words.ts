import { stem as porterStem } from 'porter2';
import { unicodePattern } from '../core/unicode-pattern.js';

const FUNCTION_WORDS = `a about above across after again against all almost along already also although always am among an
  and another any anybody anyone anything are aren around as at be because been before being below besides between both
  but by can cannot could couldn d did didn do does doesn doing don done down during each either else especially etc even
  ever every everyone everything few for from further had hadn has hasn have haven having he her here hers herself him
  himself his how however i if in including instead into is isn it its itself just ll m many may maybe me might mine more
  most much must my myself neither no nor not of off often on once one only onto or other others otherwise our ours
  ourselves out over own per perhaps quite rather re really regarding s same several shall she should shouldn since so
  some somebody someone something still such t than that the their theirs them themselves then there therefore these they
  this those though through throughout thus to together too toward towards under unless until up upon us ve very via was
  wasn we well were weren what whatever when whenever where whereas wherever whether which while who whom whose why will
  with within without won would wouldn yet you your yours yourself`;
// These words appear in requests and descriptions on any subject, so they do not help to tell components apart.
const REQUEST_WORDS = `please kindly thanks thank hi hello hey help helps assist need needs needed want wants wanted like
  wish looking trying able give get gets provide provides providing let lets tell know use used uses using`;
const STOP_WORDS = new Set(`${FUNCTION_WORDS} ${REQUEST_WORDS}`.split(/\s+/));

const UNSPACED_RUN = unicodePattern(String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u30fc]+`, 'g');
const WORD = unicodePattern(String.raw`[\p{L}\p{N}\p{M}]{1,64}(?:(?:\+\+|#)(?![\p{L}\p{N}]))?`, 'g');
const CASE_CHANGE = unicodePattern(String.raw`(?<=[\p{Ll}])(?=[\p{Lu}])|(?<=[\p{Lu}])(?=[\p{Lu}][\p{Ll}]{2})`);

/** Removes accents. Text in a script without spaces, such as Chinese, is split into overlapping pairs of characters. */
function folded(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  const bare = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return bare.normalize('NFC').replace(UNSPACED_RUN(bare), (run) => ` ${overlappingRuns([...run], 2).join(' ')} `);
}

function overlappingRuns(characters: readonly string[], size: number): string[] {
  const starts = characters.slice(0, Math.max(1, characters.length - size + 1));
  return starts.map((_, at) => characters.slice(at, at + size).join(''));
}

/**
 * Splits a text into lower-case words, and drops stop words such as "the" unless nothing else would remain. A word in
 * mixed case also gives its parts: "GitHub" gives github, git and hub.
 */
export function contentWords(text: string): string[] {
  const words: string[] = [];
  const plain = folded(text);
  for (const typed of plain.match(WORD(plain)) ?? []) {
    const word = typed.toLowerCase();
    words.push(word);
    const parts = word === typed ? [] : typed.split(CASE_CHANGE(typed));
    if (parts.length > 1) for (const part of parts) words.push(part.toLowerCase());
  }
  const distinctive = words.filter((word) => !STOP_WORDS.has(word));
  return distinctive.length > 0 ? distinctive : words;
}

/**
 * Returns a word's stem. The Porter2 stemmer leaves the "s" on a plural with no vowel, such as "pdfs", so this removes
 * it.
 */
export function stem(word: string): string {
  return /^[b-df-hj-np-tv-xz]{3,}s$/.test(word) ? word.slice(0, -1) : porterStem(word);
}

export function stemsOf(text: string): Set<string> {
  return new Set(contentWords(text).map((word) => stem(word)));
}

/**
 * Splits a word into runs of three letters. These match what stems cannot: typing mistakes, words that are run
 * together, and pairs such as "crypto" and "cryptocurrency".
 */
export function trigrams(word: string): string[] {
  return overlappingRuns(['<', ...word, '>'], 3);
}
