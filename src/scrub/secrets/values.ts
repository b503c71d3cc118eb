import { isConfigTemplate, isSourceCode, isToolOutput } from '../../core/file-roles.js';
import type { Code } from '../../core/finding.js';
import { matchAt } from '../../core/text.js';
import { BITS, isPatterned, randomness } from '../randomness.js';
import { endOf, lineBefore, type Scan } from '../rule.js';
import { isHandMade, isPlaceholder, namesASecret, undisguised } from './hand-made.js';
import { isDocumentedSample, isNotALiteral } from './harmless-values.js';
import type { KeyKind } from './key-names.js';

export interface Value {
  start: number;
  text: string;
  quoted: boolean;
  /** The value is one argument of a command, so it is complete whatever follows it. */
  isArgument?: boolean;
}

/** How certain the syntax is that a value follows. `key = value` is explicit, whereas `password value` may be prose. */
export type Binding = 'explicit' | 'loose';

const QUOTED = /(["'`])(?:\1\1)?((?:(?!\1)(?:[^\\\r\n]|\\.)){1,2048})\1/y;
/** An unquoted value. One that is quoted with HTML entities does not match, and is checked once it is decoded. */
const BARE = /(?!&(?:quot|apos|#0?3[49]|#x2[27]);)["'`]?([!#-&(-[\]-_a-~]{1,200})/y;
/** The rest of an unquoted value that is longer than `BARE` reads. */
const REST_OF_LONG_VALUE = /[\w+/=%.~-]*/y;
/** The scheme of an Authorization header, which is not part of the secret. */
const SCHEME = /^(?:Bearer|Basic|Token|Bot|Api-?Key|Key|OAuth|SSWS|Splunk|GenieKey|Client-ID|DeepL-Auth-Key) +/i;

/** Reads the quoted or bare value that starts at this offset, without a scheme such as "Bearer". */
export function readValue(text: string, at: number): Value | undefined {
  const quoted = matchAt(QUOTED, text, at);
  if (quoted) {
    const whole = quoted[2] as string;
    const value = whole.replace(SCHEME, '');
    return { start: at + quoted[0].length - (quoted[1] as string).length - value.length, text: value, quoted: true };
  }
  const start = at + (SCHEME.exec(text.slice(at, at + 20))?.[0].length ?? 0);
  const bare = matchAt(BARE, text, start);
  if (!bare) return undefined;
  const value = bare[1] as string;
  return { start: start + bare[0].length - value.length, text: withoutTrailer(value), quoted: false };
}

/** Removes what follows an unquoted value: the next parameter, a closing tag or the punctuation of a sentence. */
function withoutTrailer(value: string): string {
  const next = value.search(/[&;,](?:amp;)?[A-Za-z_][a-z_]{2,}[\w-]*(?:[=:]|$)|<\/|\]\]>/);
  let end = next === -1 ? value.length : next;
  while (end > 0 && !value.endsWith('...', end) && '.,;:)]}>|'.includes(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}

/** An unquoted value that starts like code: a call, an index, a member access, a list or a struct. */
const CODE =
  /^[!&*(]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*(?:[([]|\{$)|^[A-Za-z_$][\w$]*(?:\??\.|->|::)[A-Za-z_$]{2}/;

/**
 * The `randomness` above which a value counts as random, and the shortest value that can count. Both are low after
 * `password =`, and high after a vague name such as `key` in prose.
 */
const THRESHOLDS: Readonly<Record<KeyKind, Readonly<Record<Binding, readonly [bits: number, length: number]>>>> = {
  password: { explicit: [2, 8], loose: [7, 8] },
  secret: { explicit: [5, 10], loose: [12, 14] },
  possible: { explicit: [12, 16], loose: [20, 24] },
};

/** Groups of four characters, the way that app passwords and recovery keys are printed. */
const GROUPED = /^[a-z]{4}(?:-[a-z]{4}){3}$|^[A-Za-z\d]{4}(?: [A-Za-z\d]{4}){3,15}$/;

const KEYBOARD_WALK =
  /qwerty(?:uiop)?|asdf(?:gh(?:jkl)?)?|zxcv(?:bnm?)?|1qaz|2wsx|3edc|1q2w3e|abc123|(?:xyz|def|ghi)(?:123|456|789)/gi;

/** Whether a value is ordinary words with some letters swapped for digits, such as P@ssw0rd or s3cr3t. */
function isDisguisedWords(text: string): boolean {
  const plain = undisguised(text);
  if (/pass|secret|token|admin|secure|strong|troub/i.test(plain)) return randomness(plain) < BITS.likely;
  return (
    plain.length >= 6 &&
    plain.length * 2 > text.length &&
    /^(?:[A-Z]?[a-z]{3,})+$/.test(plain) &&
    randomness(plain) < BITS.words
  );
}

/**
 * Decodes a value from a URL, Basic authentication or a Kubernetes secret, because even a dummy looks random once
 * encoded.
 */
function decodedText(text: string): string | undefined {
  if (/^(?:[\w.~-]*%[2-7][\dA-F])+[\w.~-]*$/.test(text)) return decodeURIComponent(text);
  if (text.length % 4 !== 0 || !/^[A-Za-z\d+/]{6,}={0,2}$/.test(text)) return undefined;
  const plain = Buffer.from(text, 'base64').toString('latin1').trimEnd();
  return /^[\w@!#$:. -]{5,}$/.test(plain) ? plain.slice(plain.indexOf(':') + 1) : undefined;
}

const MOST_PASSPHRASE_WORDS = 6;

/**
 * A value with spaces or non-ASCII letters may be a password or only a label. It counts if one of its words is random.
 */
function hasRandomPart(password: string): boolean {
  const parts = password.split(' ').map((part) => part.replace(/[^!-~]/g, ''));
  const isRandomPart = (text: string): boolean =>
    /\d/.test(text) && !isNotALiteral(text) && isRandom({ start: 0, text, quoted: false }, 'password', 'loose');
  return parts.length <= MOST_PASSPHRASE_WORDS && parts.some(isRandomPart);
}

/** Whether a value looks generated, by the threshold for its key and syntax. Code, digests and samples do not count. */
function isRandom({ text, quoted }: Value, kind: KeyKind, binding: Binding): boolean {
  const [bits, length] = THRESHOLDS[kind][binding];
  if (GROUPED.test(text)) return !isPatterned(text) && randomness(text.replace(/\W/g, '')) > bits;
  if (/[^!-~]/.test(text)) return kind === 'password' && binding === 'explicit' && hasRandomPart(text);
  if (text.length < length || isDocumentedSample(text)) return false;
  if (/^\d+$/.test(text)) return kind !== 'possible' && text.length >= length + 4 && !isPatterned(text);
  if (kind === 'possible' && binding === 'loose' && /^(?:[\da-f]{40}|[\da-f]{64})$/.test(text)) return false;
  const hasSymbols = /[^\w+/=.:~|%-]/.test(text);
  if (hasSymbols && kind === 'possible' && !quoted) return false;
  // Code has as much punctuation as a password does, so the letters and digits alone must look random.
  const isCode = !quoted && CODE.test(text);
  if (isCode && /^[a-z_]{3,}(?:\.[a-z_]{3}\w*)+$/.test(text) && randomness(text) < BITS.certain) return false;
  if (
    (isCode || hasSymbols) &&
    randomness(text.replace(/[^A-Za-z\d]+/g, '')) < (isCode ? BITS.unlikeAName : BITS.plainWords)
  )
    return false;
  if (randomness(text) <= bits + (text.length < 20 && isPlaceholder(text) ? BITS.likely : 0)) return false;
  return !isPatterned(text) && !isDisguisedWords(text) && text.replace(KEYBOARD_WALK, '').length >= length;
}

const GROUPS_OF_FOUR = '(?:[a-z]{4}[ -]){3}';
const HYPHENATED = String.raw`[A-Za-z]{3,12}-[A-Za-z\d]{2,12}-[A-Za-z\d]{2}`;
/**
 * Matches what ordinary words lack, such as a digit beside a letter or a capital in the middle. Every line with a
 * possible secret has such a sign. The pattern has no anchor or lookbehind, which would double its cost.
 */
export const SIGN_OF_A_VALUE: string = String.raw`[a-z][\dA-Z]|\d(?:[A-Za-z]|\d{5})|[A-Z](?:\d|[A-Z]{13})|[a-z]{14}|\w[!#$%&*@^]\w|[=:"][ "]?${GROUPS_OF_FOUR}|[=:] ?["']?${HYPHENATED}`;
/** Looks for `SIGN_OF_A_VALUE` in a value taken out of its line. It is quick, so it rules out most prose first. */
export const UNLIKE_A_WORD: RegExp = new RegExp(`${SIGN_OF_A_VALUE}|^(?:${GROUPS_OF_FOUR}|${HYPHENATED})`);

/**
 * What may follow a complete value: the end of its line or cell, a comment, the next argument, a closing tag or a
 * quote.
 */
const VALUE_END = /[ \t]{0,80}(?:[\r\n#|`"';&@\\]|<\/|-{1,2}\w|$)/y;
/** The end of a phrase such as "the password is". In prose, a plain word counts as a password only after one. */
const INTRODUCES_VALUE = / (?:is|was|now):? [`"'*]{0,2}$/;
/** "PASS" as a test's result, or "pass" in the sense of a round of work. */
const PASS_IN_ANOTHER_SENSE = /(?:(?<![A-Z_-])PASS|[a-z] [Pp]ass|pre-pass): `?$/;
/**
 * Text after which plain words are not a password: "pass", which has many meanings, or the start of a lookup such as
 * `row["` or `form.get("`.
 */
const BEFORE_HARMLESS_WORDS = /(?<![A-Z_])[Pp]ass\W{1,8}$|(?:\w\[|\.get\()["']$/;

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/**
 * Whether an unquoted word is a variable. It must either be named like a secret or stand in source code, and in both
 * cases it must not look random.
 */
function isIdentifier({ text, path }: Scan, value: Value): boolean {
  if (value.quoted || !IDENTIFIER.test(value.text) || /["'`]/.test(text.charAt(value.start - 1))) return false;
  if (namesASecret(value.text) && randomness(value.text) < BITS.strong) return true;
  const isInCode =
    isSourceCode(path) && !/["'`#]|\/\//.test(lineBefore(text, value.start, 120).replace(/(["'])\w+\1/g, ''));
  return isInCode && randomness(value.text) < (/\d/.test(value.text) ? BITS.unlikeAName : BITS.alone);
}

/**
 * In minified code, an unquoted value is always code. Such code is recognised by its file's name, or by a short name
 * followed by more code.
 */
function isMinifiedCode({ path }: Scan, value: Value): boolean {
  if (value.quoted || !(isSourceCode(path) || path.endsWith('.html'))) return false;
  return isToolOutput(path) || /^[\w$-]{1,4}[;,(){}].*[({=]/.test(value.text);
}

/**
 * Reports a value that follows a secret's name if it looks random, or like a password that a person chose. Returns
 * whether it reported the value.
 */
export function judgeValue(
  scan: Scan,
  value: Value,
  kind: KeyKind,
  binding: Binding,
  code: Code = 'secret/literal',
): boolean {
  const mayBeWords = binding === 'explicit' && kind !== 'possible';
  if (value.text.length < 6 || !(mayBeWords || UNLIKE_A_WORD.test(value.text)) || isNotALiteral(value.text))
    return false;
  if (isIdentifier(scan, value) || isMinifiedCode(scan, value)) return false;
  const judgedEnd = value.start + value.text.length;
  const plain = decodedText(value.text);
  const judged = plain === undefined ? value : { ...value, text: plain, quoted: true };
  if (isRandom(judged, plain !== undefined && kind === 'secret' ? 'password' : kind, binding)) {
    // `BARE` stops at 200 characters, so a value near that length may have been cut short.
    const end = value.text.length > 190 ? endOf(REST_OF_LONG_VALUE, scan.text, judgedEnd) : judgedEnd;
    scan.report(code, value.start, end);
    return true;
  }
  const before = lineBefore(scan.text, value.start, 16);
  const isIntroduced = kind === 'password' && INTRODUCES_VALUE.test(before);
  if ((binding === 'loose' && !isIntroduced) || scan.binary || (!judged.quoted && CODE.test(judged.text))) return false;
  if (PASS_IN_ANOTHER_SENSE.test(before) || isDocumentedSample(value.text)) return false;
  const isWhole = binding === 'explicit' && (value.isArgument || endOf(VALUE_END, scan.text, judgedEnd) !== -1);
  const spelling = BEFORE_HARMLESS_WORDS.test(before)
    ? 'partial'
    : value.quoted
      ? 'quoted'
      : isWhole
        ? 'whole'
        : 'partial';
  // People choose a shared secret as they choose a password, whereas a provider issues a token or key.
  const isShared = kind === 'secret' && /[_-]secret\W{1,6}$|SECRET\W{1,6}$/.test(before);
  if (!isHandMade(judged.text, isShared ? 'password' : kind, spelling, isConfigTemplate(scan.path))) return false;
  scan.report('secret/weak-password', value.start, judgedEnd);
  return true;
}
