import { memoized } from '../core/memoized.js';
import { isDigit } from './rule.js';

const LOWER = 0;
const UPPER = 1;
const DIGIT = 2;
const SEPARATOR = 3;
const SYMBOL = 4;

/** Thresholds for `randomness`. Each bit doubles the odds that a value was generated and not typed by a person. */
export const BITS = {
  /** The score of several ordinary words. */
  plainWords: -10,
  /** The score of one or two ordinary words. */
  words: -6,
  /** Enough to outweigh one sign that a value is a sample, such as the word "test" in it. */
  likely: 8,
  /** Enough if a prefix or the value's position already suggests a secret. */
  probable: 10,
  /** Enough to examine a string that has no such prefix or position. */
  suspect: 12,
  /** More than an identifier with abbreviations scores. */
  unlikeAName: 14,
  /** Enough even if the syntax suggests a variable, or if only a distant word suggests a secret. */
  strong: 20,
  /** Enough with no other evidence. Nearly every random string of 32 letters and digits reaches it. */
  alone: 32,
  /** Enough even if the value looks like a member access, such as `config.value`. */
  certain: 40,
} as const;

/** Only this many characters of a value are scored. */
const SAMPLE = 160;

function kindOf(code: number): number {
  if (code >= 97 && code <= 122) return LOWER;
  if (code >= 65 && code <= 90) return UPPER;
  if (code >= 48 && code <= 57) return DIGIT;
  return code === 45 || code === 95 || code === 46 || code === 32 ? SEPARATOR : SYMBOL;
}

/** How surprising the character at `at` is, in bits, if a person typed the value as words, numbers and punctuation. */
function typedBits(value: string, at: number): number {
  const code = value.charCodeAt(at);
  const kind = kindOf(code);
  const before = at > 0 ? kindOf(value.charCodeAt(at - 1)) : SEPARATOR;
  const lastLetter = before <= UPPER ? value.charCodeAt(at - 1) & 31 : 0;
  const wordEnd = lastLetter === 0 ? 0 : pairBits(lastLetter, 0);
  // People type years and short counts, so the digits of a longer number are more surprising.
  if (kind === DIGIT && before === DIGIT) return at > 2 && isDigit(value.charCodeAt(at - 3)) ? 4.5 : 3.7;
  if (kind === DIGIT) return wordEnd + 5.5;
  if (kind > DIGIT) return wordEnd + (kind === SEPARATOR ? 1 : 7);
  const inCapitals = before === UPPER && at > 1 && kindOf(value.charCodeAt(at - 2)) === UPPER;
  if (before >= DIGIT) return pairBits(0, code & 31) + (before === DIGIT ? 3.5 : 0.5);
  if (before === LOWER && kind === UPPER) return wordEnd + pairBits(0, code & 31) + 1.5;
  if (before === UPPER && inCapitals === (kind === LOWER))
    return pairBits(lastLetter, code & 31) + (inCapitals ? 6 : 2);
  return pairBits(lastLetter, code & 31);
}

/**
 * For each offset, the nearest earlier one with the same character modulo 128, or -1. It has spare room, because
 * `toLowerCase` can make a text longer.
 */
const sameBefore = new Int16Array(2 * SAMPLE);
const lastSeen = new Int16Array(128);

/** Whether the three characters that end at this offset also appear earlier. `sameBefore` must be filled up to it. */
function appearsEarlier(text: string, at: number): boolean {
  for (let end = sameBefore[at] as number; end >= 2; end = sameBefore[end] as number) {
    let length = 0;
    while (length < 3 && text.charCodeAt(end - length) === text.charCodeAt(at - length)) length++;
    if (length === 3) return true;
  }
  return false;
}

/** Reused for each value, because a lockfile has thousands of them. */
const marks = new Uint8Array(2 * SAMPLE);

/**
 * Sets `marks` for each character that continues a pattern: xxxx, 1234, 9876, a1b2c3, or a repeat of an earlier part.
 * Returns how many do. The value must not be longer than `SAMPLE`.
 */
function markPatterns(value: string): number {
  const folded = value.toLowerCase();
  lastSeen.fill(-1);
  let [lastDigit, lastLetter, count] = [0, 0, 0];
  for (let at = 0; at < folded.length; at++) {
    const code = folded.charCodeAt(at);
    sameBefore[at] = lastSeen[code & 127] as number;
    lastSeen[code & 127] = at;
    const last = code <= 57 ? lastDigit : lastLetter;
    const step = code - last;
    const adjacent = at > 0 && folded.charCodeAt(at - 1) === last;
    const counts = step === 1 || (code <= 57 && step === -9) || (adjacent && (step === 0 || step === -1));
    const mark = counts || (at > 3 && appearsEarlier(folded, at)) ? 1 : 0;
    marks[at] = mark;
    count += mark;
    if (isDigit(code)) lastDigit = code;
    else if (kindOf(code) <= UPPER) lastLetter = code;
  }
  return count;
}

/** The bits in one random character from the smallest common alphabet (digits, hex and so on) that fits the value. */
function randomBitsPerCharacter(value: string): number {
  if (/^[\d._ -]*$/.test(value)) return 3.3;
  if (/^(?:[\da-f-]*|[\dA-F-]*)$/.test(value)) return 4;
  if (/^(?:[a-z._ -]*|[A-Z._ -]*)$/.test(value)) return 4.7;
  if (/^(?:[\da-z._ -]*|[\dA-Z._ -]*)$/.test(value)) return 5.2;
  return /^[\w+/=.-]*$/.test(value) ? 6 : 6.3;
}

/**
 * People switch between kinds of character once or twice in a password, whereas a random string does so constantly.
 * Each switch after the second adds this many bits.
 */
const BITS_PER_SWITCH = 2;

/** How often the value switches between kinds of character, not counting separators or a capital that starts a word. */
function switchesIn(value: string): number {
  let switches = 0;
  for (let at = 1; at < value.length; at++) {
    const before = kindOf(value.charCodeAt(at - 1));
    const kind = kindOf(value.charCodeAt(at));
    if (kind === before || kind === SEPARATOR || before === SEPARATOR || (before === UPPER && kind === LOWER)) continue;
    if (before !== LOWER || kind !== UPPER || !/^[a-z]{2}/.test(value.slice(at + 1, at + 3))) switches++;
  }
  return switches;
}

function evidence(value: string): number {
  markPatterns(value);
  const random = randomBitsPerCharacter(value);
  let bits = BITS_PER_SWITCH * Math.max(0, switchesIn(value) - 2);
  for (let at = 0; at < value.length; at++) {
    const typed = typedBits(value, at);
    // One step of a pattern may be chance, but a second or third step suggests typing.
    if (at > 0 && marks[at] && marks[at - 1]) bits += Math.min(typed, at > 1 && marks[at - 2] ? 1 : 3) - random;
    else bits += typed - random;
  }
  return bits;
}

/** Short words with separators are a name, however odd its abbreviations are: AWS_KMS_KEY, gpt-oss-120, S3/GCS. */
const NAME =
  /^(?:(?:[A-Za-z][a-z]{0,11}|[A-Z]{2,12})\d{0,2}|\d{1,4})(?:[_./-](?:(?:[A-Za-z][a-z]{0,11}|[A-Z]{2,12})\d{0,2}|\d{1,4}))+$/;

/**
 * The evidence, in bits, that a value was generated at random and not typed by a person. It compares how likely the
 * value is as typed English with how likely it is as random characters, and is negative for words and dummies. Plain
 * entropy cannot tell the two apart in a value as short as a password. If one part of the value is random, the words
 * around that part do not lower the score.
 */
export function randomness(value: string): number {
  return randomnessOfSample(value.slice(value.startsWith('0x') ? 2 : 0, SAMPLE));
}

/** Cached, because long names, such as those of an API's methods, come up again and again. */
const randomnessOfSample = memoized((sample): number => {
  if (NAME.test(sample)) return Math.min(0, evidence(sample));
  let best = evidence(sample);
  for (const part of sample.split(/[^A-Za-z\d]+/).concat(/[\da-f]{24,}/.exec(sample) ?? [])) {
    if (part.length >= 12 && part.length < sample.length) best = Math.max(best, evidence(part));
  }
  return best;
});

/** Whether most of a value counts or repeats, such as 12345678 or abababab. Made-up ids and numbers usually do. */
export function isPatterned(value: string, share = 0.66): boolean {
  const sample = value.slice(0, SAMPLE).replace(/[^A-Za-z\d]/g, '');
  return markPatterns(sample) >= (sample.length - 1) * share;
}

/** Whether this offset is in the middle of encoded data, where a short token prefix can appear by chance. */
export function isInsideData(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - 32), start);
  const joined =
    /[\w+/]{20}\r?\n$/.test(before) && /^[\w+/]{60}/.test(text.slice(start, start + 60)) ? before.trimEnd() : before;
  return /^[\w+/-]{30,}$/.test(joined.replace(/\r?\n(?!$)/, '')) && randomness(joined) > BITS.probable;
}

/**
 * How surprising each letter is after another in technical English, in half bits, as base-36 digits. Row and column 0
 * stand for the edge of a word, 1 to 26 for a to z. Counted by scripts/evaluate-scrub/count-letter-pairs.ts over the
 * skills of Hermes Agent 0.18.2 (Nous Research, MIT).
 */
const LETTER_PAIRS: readonly string[] = [
  'm897899ba9ff99ba7e868bcajgj',
  'aka89ifam9ld696kam685bcffbk',
  '86efe6ghh7cm5df6gl7ac7hikcm',
  '86mbk6jm69m89im5hm9d69mmkdm',
  '38ffc4gdi6hmdhi9gmb9fagiiem',
  '59f97ccdjfll9a6gbe669hceagm',
  '77imm68il4mm8hh5im8ca8mkibm',
  '39fkl5ib88mmaeaaem7af9mjlem',
  '55hjh4hmm6mlede6imad8bljmbm',
  'cac7aabamlmg9946bjb87hamfmb',
  '86fjg4jjj9fjjjj5dcg8j5ggjjj',
  '4aegd4dcj6mmahadbmg6cdhclem',
  '56ggb5fil6mh7fj7fmiabafjm8m',
  '75ahg4gjm6mjeaf76mmbh9mmmgm',
  '59g887c5j9idehdafmi76dcklfm',
  '9cca9hcchcgc984a9m6998b9ghm',
  '86kie6jia9mm7im79m5a8amjhcm',
  '8ckfckkkfhkgacghkefdf1kahhk',
  '66gbb4ecj7mcdbc7emc99behkbm',
  '3bmaj7gm98mddehaaki96alfmdm',
  '57kci5hm85mmdgh8fm89bamgjbm',
  'b9a9b9ebm9mm786g9m666mimgjk',
  'a6mil2gik5mmfkm9mmiekimkhem',
  '65hff6ii76mlcm87gj98gklhllm',
  '49m8g7ehd7mjdehc5jjf5emjbfj',
  '1edeiagemcmmbbaa9mf8agmfjmg',
  'a5kkk2kkf7kkgkk8kkhhkgfkkcd',
];

/** How surprising one letter is after another, in bits. 1 to 26 stand for a to z, and 0 for the edge of a word. */
export function pairBits(first: number, second: number): number {
  const digit = (LETTER_PAIRS[first] as string).charCodeAt(second);
  return (digit - (digit > 57 ? 87 : 48)) / 2;
}
