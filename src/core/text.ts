import { sep } from 'node:path';

const utf8 = new TextDecoder();

/** UTF-8 text without its BOM. */
export function textOf(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

/** A copy of plain data whose strings stand alone. A slice of a text keeps all of that text in memory. */
export function detached<Data>(data: Data): Data {
  return structuredClone(data);
}

/** Python reads every kind of line ending as one character. */
export function withPlainNewlines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

export interface Position {
  line: number;
  column: number;
}

/** Maps offsets to 1-based positions. Lines are indexed once, and only as far as is asked. */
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

/** A table of names, typed with spaces and line breaks between them. */
export function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** The match of a sticky pattern that starts exactly here. */
export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/** The matches of a global pattern that cannot match nothing. `matchAll` copies its pattern, which costs more than a short search. */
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

/** One line that cannot move the cursor, recolour a terminal or reorder what is shown. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** One line that Markdown shows as it was typed. */
export function markdownText(text: string): string {
  return printable(text.replace(/\s+/g, ' ').trim())
    .replace(/[\\`*[\]|~]|^[#+=-]|(?<![^\W_])_|_(?![^\W_])/g, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** A Markdown code span that the text cannot close. */
export function markdownCode(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return fence + padding + printable(text) + padding + fence;
}

/** One word for a command that we suggest the user runs. */
export function shellWord(text: string, onWindows: boolean = sep === '\\'): string {
  if (onWindows) return windowsWord(text);
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** cmd.exe, PowerShell and Git Bash all take double quotes. What would expand in them is quoted for PowerShell. */
function windowsWord(text: string): string {
  if (/^[\w+=:./-]+$/.test(text)) return text;
  if (/["“”„$`]/.test(text)) return `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  // A final backslash would escape the quote.
  return `"${text.replace(/\\$/, '/')}"`;
}
