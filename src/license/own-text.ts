import { codeBlocks } from '../core/markdown.js';
import { matchesOf } from '../core/text.js';

/** A file states its licence near its start or its end. This much of the start is read. */
export const HEAD_BYTES = 3072;
/** This much of a document's end is read. A front page, such as a README, gets `HEAD_BYTES` there too. */
export const PAGE_TAIL_BYTES = 1024;

/** Replaces text with spaces, so that later offsets and line numbers do not change. */
export function blank(text: string): string {
  return text.includes('\n') ? text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length)) : ' '.repeat(text.length);
}

/** Tables, indented code, code spans and quotations. */
const QUOTED_MATERIAL =
  /^(?: {0,3}\||(?: {4}|\t)[ \t]*(?:[#/]|SPDX)).*|`[^`\n]+`|(?<!^[Ll]icen[cs]e: )"[^"\n]{12,}"|“[^”\n]{12,}”|「[^」\n]+」/gm;

/** The words in which a file may state its own terms. The rest of the file is blanked out. */
export interface OwnText {
  text: string;
  /** Turns an offset in `text` into one in the file's text. */
  offsetInFile(offset: number): number;
}

/** A longer middle is cut to this length, which saves searching it. No rule looks this far across blank space. */
const LONGEST_MIDDLE = 512;

/**
 * Keeps the parts of a document in which it may state its own licence. The middle is blanked out, and so are code
 * blocks, tables and quotations, which may show other people's terms.
 */
export function ownProse(text: string, tailBytes: number): OwnText {
  let [own, end, cutAt, cutLength] = ['', 0, 0, 0];
  const middle = { start: HEAD_BYTES, end: text.length - tailBytes };
  for (const hidden of [...codeBlocks(text), middle].sort((a, b) => a.start - b.start)) {
    const from = Math.max(end, hidden.start);
    if (hidden.end <= from) continue;
    const length = Math.min(hidden.end - from, hidden === middle ? LONGEST_MIDDLE : Infinity);
    if (hidden === middle) [cutAt, cutLength] = [from + length, hidden.end - from - length];
    // The filler starts with an empty line, so that the text around it is not read as one.
    own += text.slice(end, from) + '\n'.repeat(Math.min(2, length)).padEnd(length);
    end = hidden.end;
  }
  return {
    text: (own + text.slice(end)).replace(QUOTED_MATERIAL, blank),
    offsetInFile: (offset) => (offset < cutAt ? offset : offset + cutLength),
  };
}

const COMMENT = String.raw`\/\*[^]*?(?:\*\/|$)|<!--[^]*?(?:-->|$)|<#[^]*?(?:#>|$)|--\[\[[^]*?(?:\]\]|$)|=begin[^]*?(?:=end|$)|\{[-#][^]*?(?:[-#]\}|$)|r?"""[^]*?(?:"""|$)|r?'''[^]*?(?:'''|$)|(?:#|\/\/|;|%|--|::|REM |')[^\n]*`;
const PROLOGUE = String.raw`<(?:\?|!doctype)[^\n>]*>?|<(?:svg|html|head)\b[^<>]*>|(?:#!|["']use |package |import |using |from \S+ import |(?:const|let|var) [^\n=]{1,80}= ?require|set -|@echo )[^\n]*`;
const OPENING = new RegExp(String.raw`\s+|${PROLOGUE}|(${COMMENT})`, 'giy');
const COMMENT_MARKS = /^[ \t]*(?:[#/*;%!=-]+|<!--|<#|\{[-#]|::|REM |r?"""|'+)|(?:\*\/|-->|#>|"""|''')[ \t]*$/gm;

/** Keeps the comments before the first line of code, and blanks out comment markers such as "#". */
export function openingComments(text: string): OwnText {
  const pieces = matchesOf(OPENING, text).map(([all, comment]) => comment?.replace(COMMENT_MARKS, blank) ?? blank(all));
  return { text: pieces.join(''), offsetInFile: (offset) => offset };
}
