import type { Code, Severity } from '../core/finding.js';
import { words } from '../core/text.js';

export interface Range {
  start: number;
  end: number;
}

/** A value that was found, as offsets into the text. */
export interface Span extends Range {
  code: Code;
  severity: Severity;
  /** The value has a provider's exact format, so it is an error even if its code is usually a question. */
  proven?: boolean | undefined;
}

/** What a rule reports: a span, with details of how the value was found. */
export interface Match extends Span {
  /** Replaces the summary of the finding's code with something more exact. It never contains input. */
  message?: string | undefined;
  /** The decoded value, if the source has it escaped or encoded. It has one character for each byte. */
  plain?: string | undefined;
  /** The value has a provider's prefix, like a proven token, but is only a question. */
  marked?: boolean;
  /** The value was found in the raw bytes, without decoding. */
  asWritten?: boolean;
  /** The part of the value that the rules find without decoding. */
  part?: Range;
  /** The range covers encoded data that contains the value. */
  encoded?: boolean | undefined;
  /** Every value in that encoded data, since one answer covers them all. */
  inside?: readonly Pick<Match, 'code' | 'plain'>[] | undefined;
  /** For a repeat, the digest of the finding that first reported the value. */
  repeatOf?: string | undefined;
}

/** What a rule may add to a match, besides its code and range. */
export type Detail = Partial<Pick<Match, 'message' | 'severity' | 'proven' | 'marked' | 'repeatOf'>>;

/** Whether this is a further copy of a value that a rule first found somewhere else. */
export function isRepeat({ code }: { code: Code }): boolean {
  return code === 'secret/repeated' || code === 'identity/repeated';
}

export type Encoding = 'base64' | 'hex';

/** The text that a rule examines, and the way to report on it. It is a whole file, or a decoded stretch of one. */
export interface Scan {
  /** Has one character for each byte, so that offsets are byte offsets and no file needs decoding. */
  readonly text: string;
  readonly path: string;
  /** The text consists of the strings of a binary file, where short matches arise by chance. */
  readonly binary: boolean;
  report(code: Code, start: number, end: number, detail?: Detail): void;
  /** Asks for a range of the text to be decoded from base64 or hex, and then scanned too. */
  decoded(start: number, end: number, encoding: Encoding): void;
}

/** One check of the scrub. The prefilter calls `check` wherever one of the triggers appears. */
export interface Rule {
  /** Literal strings that trigger the rule, in any letter case. */
  readonly triggers: readonly string[];
  /**
   * Examines the trigger that starts at `at`. To keep the scan linear, it must either read a bounded number of
   * characters, or return the offset before which it need not be called again.
   */
  check(scan: Scan, at: number, trigger: string): number | undefined;
}

/**
 * A text, or a file's name and its text. «a20» means 20 random characters, ⏎ a line break and «» nothing, so that no
 * source file contains a token or an address. scripts/evaluate-scrub/recipes.ts describes the whole notation.
 */
export type Example = string | readonly [path: string, text: string];

/** A built-in rule, with its source and examples. test/scrub/rules.test.ts runs the examples. */
export interface DocumentedRule extends Rule {
  /** Where the format that the rule looks for is defined. */
  readonly source: string;
  readonly hits: readonly Example[];
  /** Similar but harmless texts, in which no rule may find anything. */
  readonly misses: readonly Example[];
}

/** Converts text to the form that rules see: one character for each byte of its UTF-8. */
export function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

/** Where a sticky pattern's match ends, or -1. */
export function endOf(sticky: RegExp, text: string, at: number): number {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : -1;
}

/** The UTF-8 byte order mark as it appears in a scan's text. */
export const BOM = '\xef\xbb\xbf';

/** The text before an offset on the same line, up to `limit` characters. */
export function lineBefore(text: string, at: number, limit: number): string {
  const window = text.slice(Math.max(at - limit, at < limit + 3 && text.startsWith(BOM) ? 3 : 0), at);
  return window.slice(window.lastIndexOf('\n') + 1);
}

export function lineAfter(text: string, at: number, limit: number): string {
  const window = text.slice(at, at + limit);
  const end = window.indexOf('\n');
  return end === -1 ? window : window.slice(0, end);
}

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

export function isUpper(code: number): boolean {
  return code >= 65 && code <= 90;
}

export function isLetter(code: number): boolean {
  return isUpper(code & ~32);
}

function isAlphanumeric(code: number): boolean {
  return isLetter(code) || isDigit(code);
}

export function startsWord(text: string, at: number): boolean {
  return !isAlphanumeric(text.charCodeAt(at - 1));
}

/**
 * Where the word before `at` starts. It steps back over letters, digits and `punctuation`, at most `limit` characters.
 */
export function wordStart(text: string, at: number, punctuation: string, limit: number): number {
  const floor = Math.max(0, at - limit);
  let start = at;
  while (
    start > floor &&
    (isAlphanumeric(text.charCodeAt(start - 1)) || punctuation.includes(text.charAt(start - 1)))
  ) {
    start--;
  }
  return start;
}

/** The lower-case words of a name in snake, kebab, dotted or camel case. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

/** Makes a test for whether a word is in a list. The list is split on first use, which keeps start-up fast. */
export function wordList(list: string): (word: string) => boolean {
  let listed: Set<string> | undefined;
  return (word) => {
    listed ??= new Set(words(list));
    return listed.has(word);
  };
}
