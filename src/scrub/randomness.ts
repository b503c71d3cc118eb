import { pairBits } from './letter-pairs.js';
import { isDigit } from './rule.js';

const LOWER = 0;
const UPPER = 1;
const DIGIT = 2;
const SEPARATOR = 3;
const SYMBOL = 4;

/** A longer value is judged by this much of it. */
const SAMPLE = 160;

function kindOf(code: number): number {
  if (code >= 97 && code <= 122) return LOWER;
  if (code >= 65 && code <= 90) return UPPER;
  if (code >= 48 && code <= 57) return DIGIT;
  return code === 45 || code === 95 || code === 46 || code === 32 ? SEPARATOR : SYMBOL;
}

/** The bits needed to say that a person typed this character next, in words, numbers and punctuation. */
function typedBits(value: string, at: number): number {
  const code = value.charCodeAt(at);
  const kind = kindOf(code);
  const before = at > 0 ? kindOf(value.charCodeAt(at - 1)) : SEPARATOR;
  const lastLetter = before <= UPPER ? value.charCodeAt(at - 1) & 31 : 0;
  const wordEnd = lastLetter === 0 ? 0 : pairBits(lastLetter, 0);
  // People type years and short counts; a longer number is as surprising as any other draw.
  if (kind === DIGIT && before === DIGIT) return isDigit(value.charCodeAt(at - 3)) ? 4.5 : 3.7;
  if (kind === DIGIT) return wordEnd + 5.5;
  if (kind > DIGIT) return wordEnd + (kind === SEPARATOR ? 1 : 7);
  const inCapitals = before === UPPER && at > 1 && kindOf(value.charCodeAt(at - 2)) === UPPER;
  if (before >= DIGIT) return pairBits(0, code & 31) + (before === DIGIT ? 3.5 : 0.5);
  if (before === LOWER && kind === UPPER) return wordEnd + pairBits(0, code & 31) + 1.5;
  if (before === UPPER && inCapitals === (kind === LOWER))
    return pairBits(lastLetter, code & 31) + (inCapitals ? 6 : 2);
  return pairBits(lastLetter, code & 31);
}

/** Marks each character that goes on with a pattern: xxxx, 1234, 9876, a1b2c3, or a repeat of something earlier. */
function patterned(value: string): boolean[] {
  const folded = value.toLowerCase();
  const last = [0, 0];
  const marks: boolean[] = [];
  for (let at = 0; at < folded.length; at++) {
    const code = folded.charCodeAt(at);
    const group = code <= 57 ? 0 : 1;
    const step = code - (last[group] as number);
    const adjacent = folded.charCodeAt(at - 1) === last[group];
    const counts = step === 1 || (group === 0 && step === -9) || (adjacent && (step === 0 || step === -1));
    marks.push(counts || (at > 3 && folded.indexOf(folded.slice(at - 2, at + 1)) < at - 2));
    if (kindOf(code) <= DIGIT) last[group] = code;
  }
  return marks;
}

/** The bits in one character drawn at random from the smallest common alphabet that holds the value. */
function drawnBits(value: string): number {
  if (/^[\d._ -]*$/.test(value)) return 3.3;
  if (/^(?:[\da-f-]*|[\dA-F-]*)$/.test(value)) return 4;
  if (/^(?:[a-z._ -]*|[A-Z._ -]*)$/.test(value)) return 4.7;
  if (/^(?:[\da-z._ -]*|[\dA-Z._ -]*)$/.test(value)) return 5.2;
  return /^[\w+/=.-]*$/.test(value) ? 6 : 6.3;
}

/** People switch once or twice in a password, and a draw does all the time: each further switch adds this much. */
const RESTLESS_BITS = 2;

/** How often a stretch goes between letters and digits, or from a small letter to a capital that starts no word. */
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
  const marks = patterned(value);
  const drawn = drawnBits(value);
  let bits = RESTLESS_BITS * Math.max(0, switchesIn(value) - 2);
  for (let at = 0; at < value.length; at++) {
    const typed = typedBits(value, at);
    // One step of a pattern is chance; the second and third are not.
    if (marks[at] && marks[at - 1]) bits += Math.min(typed, marks[at - 2] ? 1 : 3) - drawn;
    else bits += typed - drawn;
  }
  return bits;
}

/** Short words with separators are a name, however odd its abbreviations: AWS_KMS_KEY, gpt-oss-120, S3/GCS. */
const NAME =
  /^(?:(?:[A-Za-z][a-z]{0,11}|[A-Z]{2,12})\d{0,2}|\d{1,4})(?:[_./-](?:(?:[A-Za-z][a-z]{0,11}|[A-Z]{2,12})\d{0,2}|\d{1,4}))+$/;

/**
 * The evidence, in bits, that a value was drawn at random rather than typed by a person; negative for words and
 * dummies. Entropy cannot tell these apart at the length of a password. A random part counts whatever words surround it.
 */
export function randomness(value: string): number {
  const sample = value.slice(value.startsWith('0x') ? 2 : 0, SAMPLE);
  if (NAME.test(sample)) return Math.min(0, evidence(sample));
  let best = evidence(sample);
  for (const part of sample.split(/[^A-Za-z\d]+/).concat(/[\da-f]{24,}/.exec(sample) ?? [])) {
    if (part.length >= 12 && part.length < sample.length) best = Math.max(best, evidence(part));
  }
  return best;
}

/** Whether most of a value is counting or repeating, as in the ids and numbers that writers make up. */
export function isPatterned(value: string, share = 0.66): boolean {
  const sample = value.slice(0, SAMPLE).replace(/[^A-Za-z\d]/g, '');
  return patterned(sample).filter(Boolean).length >= (sample.length - 1) * share;
}

/** Whether encoded data runs up to this offset, so that a short marker here is a chance spelling. */
export function isInsideData(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - 32), start);
  const joined =
    /[\w+/]{20}\r?\n$/.test(before) && /^[\w+/]{60}/.test(text.slice(start, start + 60)) ? before.trimEnd() : before;
  return /^[\w+/-]{30,}$/.test(joined.replace(/\r?\n(?!$)/, '')) && randomness(joined) > 10;
}
