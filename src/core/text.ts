import { sep } from 'node:path';
import { slicesOf } from './bytes.js';

export const WIDE_ENCODINGS = ['utf-16le', 'utf-16be', 'utf-32le', 'utf-32be'] as const;

export type WideEncoding = (typeof WIDE_ENCODINGS)[number];

/** How each encoding starts: with a BOM, or with eight ASCII characters padded with NULs. The first match wins. */
const WIDE_STARTS: readonly [WideEncoding, RegExp][] = [
  ['utf-32le', /^(?:\xff\xfe\0\0(?:..[\0-\x02]\0){4}|(?:[\t\n\r -~]\0{3}){8})/s],
  ['utf-32be', /^(?:\0\0\xfe\xff(?:\0[\0-\x02]..){4}|(?:\0{3}[\t\n\r -~]){8})/s],
  ['utf-16le', /^(?:\xff\xfe(?!\0\0)|(?:[\t\n\r -~]\0){8})/],
  ['utf-16be', /^(?:\xfe\xff|(?:\0[\t\n\r -~]){8})/],
];

/** Detects UTF-16 or UTF-32 from the first bytes. Windows PowerShell and Notepad can save files as UTF-16. */
export function wideEncodingOf(bytes: Buffer): WideEncoding | undefined {
  // Most files are ruled out at once, because wide text has a BOM or a NUL in its first two bytes.
  if (bytes[0] && bytes[1] && bytes[0] < 0xfe) return undefined;
  const head = bytes.toString('latin1', 0, 32);
  return WIDE_STARTS.find(([, start]) => start.test(head))?.[0];
}

export function hasUtf8Bom(bytes: Uint8Array): boolean {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
}

const utf8 = new TextDecoder();
const decoders = new Map<string, typeof utf8>();

/** UTF-8 text without its BOM. */
export function textOf(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

/**
 * Decodes text as an editor would, and drops the BOM. The encoding may be UTF-32 or any that `TextDecoder` knows. For a
 * file that Hermes or git reads as UTF-8, use `textOf` instead, or a check would accept a file that they cannot read.
 */
export function decodeText(bytes: Buffer, encoding: string = wideEncodingOf(bytes) ?? 'utf-8'): string {
  if (encoding === 'utf-8') return textOf(bytes);
  if (encoding.startsWith('utf-32')) return textOf(utf32AsUtf8(bytes, encoding === 'utf-32le'));
  const decoder = decoders.get(encoding) ?? new TextDecoder(encoding);
  decoders.set(encoding, decoder);
  const whole = encoding.startsWith('utf-16') ? bytes.subarray(0, bytes.length & ~1) : bytes;
  let text = '';
  // Streaming in slices avoids two faults of Node 20 and 22. Without streaming, they read Windows-1252 as Latin-1. They
  // also refuse very long UTF-16 in one piece.
  for (const slice of slicesOf(whole)) text += decoder.decode(slice, { stream: true });
  return text + decoder.decode();
}

/** Converts UTF-16 or UTF-32 to UTF-8, for code that searches bytes. Any other input is returned unchanged. */
export function asUtf8(bytes: Buffer, encoding: WideEncoding | undefined = wideEncodingOf(bytes)): Buffer {
  return encoding ? Buffer.from(decodeText(bytes, encoding)) : bytes;
}

/** `TextDecoder` has no UTF-32. */
function utf32AsUtf8(bytes: Buffer, isLittleEndian: boolean): Buffer {
  const converted = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    const point = isLittleEndian ? bytes.readUInt32LE(at) : bytes.readUInt32BE(at);
    if (point < 0x80) converted[length++] = point;
    else length += converted.write(point > 0x10ffff ? '\ufffd' : String.fromCodePoint(point), length);
  }
  return converted.subarray(0, length);
}

/**
 * Copies plain data together with its strings. A substring keeps its whole parent text in memory, and a copy does not.
 */
export function detached<Data>(data: Data): Data {
  return structuredClone(data);
}

/** Converts CRLF and CR to LF, as Python does when it reads a text file. */
export function withPlainNewlines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

export interface Position {
  line: number;
  column: number;
}

/** Maps offsets to 1-based positions. Each line is indexed once, and only up to the highest offset requested. */
export function locator(text: string): (offset: number) => Position {
  const starts = [0];
  let indexed = 0;
  return (offset) => {
    while (indexed < offset) {
      indexed = text.indexOf('\n', indexed) + 1 || Infinity;
      starts.push(indexed);
    }
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] as number) + 1 };
  };
}

/** Splits a list of names that is written with spaces and line breaks between them. */
export function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** Matches a sticky pattern at exactly this offset. */
export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/**
 * All matches of a global pattern, which must never match the empty string. This is faster than `matchAll` on short
 * texts, because `matchAll` copies the pattern.
 */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) matches.push(match);
  return matches;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : nouns}`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 * 1024 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 / 1024).toFixed(1)} MiB`;
}

const UNPRINTABLE =
  /[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/**
 * Escapes control and direction characters, so that the text cannot move the cursor, change colours or reorder the
 * output.
 */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** Escapes text so that Markdown shows it literally, on one line. */
export function markdownText(text: string): string {
  return printable(text.replace(/\s+/g, ' ').trim())
    .replace(/[\\`*[\]|~]|^[#+=-]|(?<![^\W_])_|_(?![^\W_])/g, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** Wraps text in a Markdown code span. The fence is longer than any run of backticks in the text. */
export function markdownCode(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return fence + padding + printable(text) + padding + fence;
}

/** Quotes text as one shell argument, for a command that we suggest to the user. */
export function shellWord(text: string, onWindows: boolean = sep === '\\'): string {
  if (onWindows) return windowsWord(text);
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/**
 * Prefers double quotes, which work in cmd.exe, PowerShell and Git Bash. Text with a double quote, `$` or a backtick is
 * not safe in double quotes, so it gets PowerShell's single quotes.
 */
function windowsWord(text: string): string {
  if (/^[\w+=:./-]+$/.test(text)) return text;
  if (/["“”„$`]/.test(text)) return `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  // A final backslash would escape the quote.
  return `"${text.replace(/\\$/, '/')}"`;
}
