import { CATALOGUE } from '../core/finding.js';
import { matchAt } from '../core/text.js';
import { randomness } from './randomness.js';
import { ESCAPES } from './readers/escapes.js';
import { forEachStretch } from './readers/stretches.js';
import { wrappedLines } from './readers/wrapped-lines.js';
import { endOf, type Span } from './rule.js';

export const LONGEST_OPENING = 120;
/** This many characters on each side of a line break are enough to tell whether it cuts a token. */
const AROUND_BREAK = 48;
const REST_OF_WORD = /(?<=[A-Za-z\d])[A-Za-z\d][\w-]*/y;
const REST_OF_TOKEN = /(?:[\w+/-]|%2[BF]|\\\/){1,4096}={0,2}/iy;
/** Code wraps a long string by closing it and opening another, and a table's cell wraps with <br>. */
const JOIN = /(["']) ?[+\\]?\r?\n[ \t]{0,40}(?:\+ )?\1|<br ?\/?>(?=\w)/y;

/**
 * Widens each span to the whole value that it starts. A rule may match only the start of a secret, and masking or
 * replacing just that would leave the rest visible. The spans must be in order.
 */
export function wholeValues(text: string, spans: readonly Span[]): Span[] {
  return spans.map((span, index) => {
    const nextStart = spans[index + 1]?.start ?? text.length;
    return wholeValue(text, wholeToken(text, span, nextStart), nextStart);
  });
}

/**
 * Widens a secret to the end of its quoted string, setting or cell, because a rule may match only the first word of a
 * passphrase. The review page narrows these masks again once every question is answered, so that an author cannot use
 * them to hide words from a reviewer.
 */
function wholeValue(text: string, span: Span, nextStart: number): Span {
  // A value that was known beforehand is whole already, and may have been learnt from what was only a warning.
  if (CATALOGUE[span.code].local) return span;
  if (span.severity !== 'error' || CATALOGUE[span.code].leak !== 'secret') return span;
  const before = text.slice(Math.max(0, span.start - LONGEST_OPENING), span.start);
  const after = text.slice(span.end, nextStart);
  const rest = restOfValue(before)?.exec(after)?.[0] ?? '';
  const known = rest.trimEnd().length;
  return { ...span, end: span.end + known + randomPiecesLength(after, known) };
}

/** A character or an escape at which a rule stops reading, followed by a word that is not the name of a setting. */
const NEXT_PIECE =
  /(?:\\[nrt]|%20|'(?:"'"|\\')?'|[ "'`\\;,]|[^\0-\x7f])([A-Za-z\d]{6,200})(?!\w|[=:][^=\s]|: )(?:[!#-&*+\-.?@^~]+\w+)*={0,2}/y;
const MOST_PIECES = 16;

/** How much further the value continues when no syntax marks its end: for as long as the next words look random too. */
function randomPiecesLength(text: string, from: number): number {
  let end = from;
  for (let count = 0; count < MOST_PIECES; count++) {
    const [piece, word = ''] = matchAt(NEXT_PIECE, text, end) ?? [];
    if (piece === undefined || randomness(word) < 0 || !/[a-z]/.test(word) || !/[\dA-Z]/.test(word.slice(1))) break;
    end += piece.length;
  }
  return end - from;
}

/** The length of the line break at the start of `after`, escaped or not, if that break cuts a token in two. */
function wrapLength(before: string, after: string): number | undefined {
  const join = matchAt(JOIN, after, 0)?.[0].length ?? 0;
  const lineBreak = wrappedLines(before + (join > 0 ? `\n${after.slice(join)}` : after), before.length);
  if (lineBreak?.start === before.length) return lineBreak.end - before.length + Math.max(0, join - 1);
  let length: number | undefined;
  forEachStretch(after, ESCAPES, (stretch) => {
    const start = wrapLength(before, stretch.text);
    if (start !== undefined) length = stretch.toSource({ start, end: start + 1 }).start;
    return false;
  });
  return length;
}

/** Widens a secret to the end of its word, following the word across lines if it is wrapped. */
export function wholeToken(text: string, span: Span, nextStart: number): Span {
  if (span.severity !== 'error' || CATALOGUE[span.code].leak !== 'secret' || CATALOGUE[span.code].local) return span;
  let end = Math.max(span.end, endOf(REST_OF_WORD, text, span.end));
  for (;;) {
    const before = text.slice(Math.max(span.start, end - AROUND_BREAK), end);
    const gap = wrapLength(before, text.slice(end, end + 2 * AROUND_BREAK));
    const pieceEnd = gap === undefined ? -1 : endOf(REST_OF_TOKEN, text, end + gap);
    if (pieceEnd === -1 || pieceEnd > nextStart) return { ...span, end: Math.max(span.end, Math.min(end, nextStart)) };
    end = pieceEnd;
  }
}

/** What ends an unquoted value before the end of its line: a comment, another setting or another command. */
const NEXT = String.raw`\s[#;]|\s?(?:&&|\|)\s|;\s|(?:\\n|[\s&;,]{1,3})[A-Za-z_][\w. -]{0,40}=[^=\s]`;
const REST_OF_LINE = new RegExp(String.raw`^(?:(?!${NEXT}).){0,4096}[\p{L}\d]`, 'u');
/** In a shell, a command may follow a variable, so a word after a space is included only if it looks random. */
const REST_OF_VARIABLE = new RegExp(
  String.raw`^(?:(?:(?!${NEXT})\S){0,4096}[\p{L}\d])?(?: (?=\w{0,99}\d)(?=\w{0,99}[A-Z])\w+(?!\S)){0,8}`,
  'u',
);

/** A sentence that names a password, up to where its value starts. */
const IN_SENTENCE = /(?:pass(?:word|phrase|code|wd)|pwd)s?\b[^\n=|]{0,80} $/i;
/** Reads up to the next space, unless a quote, a tag or an escaped line break comes first. */
const REST_IN_SENTENCE = /^(?:(?!\\[nrt]|<\/?\w+ ?\/?>|["'`]\W)[!-~\xa1-\u052f]){0,200}(?<![<\\])[A-Za-z\d\xc0-\u052f]/;
const GOES_ON =
  /^[!#$%&*@^~+=]* (?!(?:a[nst]?|and|but|by|for|from|i[fns]|now|o[nr]|of|since|so|the|then|to|today|until|when|which|with)\b)[A-Za-z\d]/;

/** Whether a password in a sentence is followed by a word that could be the rest of it. */
export function mayContinue(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - LONGEST_OPENING), start);
  return restOfValue(before) === REST_IN_SENTENCE && GOES_ON.test(text.slice(end, end + 40));
}

/**
 * The pattern for the rest of a value, chosen by what comes before it: a quote, a key, a flag, an XML tag, a table's
 * bar, a sentence or the start of a YAML block.
 */
function restOfValue(before: string): RegExp | undefined {
  const quote = /(?:[:=] ?|\s--?[\w-]+ |["'], ?|[\w|] )(\\?"|')(?:[\w.@-]+:)?$/.exec(before)?.[1];
  if (quote === '"') return /^(?:[^"\\\r\n]|\\.){0,4096}/;
  if (quote === '\\"') return /^(?:[^"\\\r\n]|\\[^"n]){0,4096}/;
  if (quote === "'") return /^(?:[^'\r\n]|'(?:"'"|\\')?'(?!')){0,4096}/;
  if (/(?:^|\n)[ -]*\w[\w.-]*: +$/.test(before)) return /^.*?(?= #|$)/m;
  if (/(?:^|\n)[ \t]*(?:(?:export|ENV|set) \w+|[A-Z_][A-Z\d_]*)=$/.test(before)) return REST_OF_VARIABLE;
  if (/(?:^|\n)[ \t]*\w[\w.-]*[ \t]*=[ \t]*$/.test(before)) return REST_OF_LINE;
  if (/\s--?[\w-]+[ =](?:[\w.@-]+:)?$/.test(before)) return /^[^\s"'`\\;&|<>]{0,4096}[\p{L}\d]/u;
  if (/<[\w:.-]*(?:pass|pwd|secret|token|key)[\w.-]*>$/i.test(before)) return /^[^<\r\n]{0,4096}(?=<\/)/;
  if (/(?:^|\s)`$/.test(before)) return /^[^`\r\n]{0,200}(?=`)/;
  if (/\s\*\*$/.test(before)) return /^.{0,200}?(?=\*\*)/;
  if (/(?<!\|)\|[ \t]*$/.test(before)) return /^(?:\\\||(?! \(|<br)[^|\r\n]){0,200}/;
  if (IN_SENTENCE.test(before)) return REST_IN_SENTENCE;
  const indent = /: [|>][+-]?\r?\n( +)$/.exec(before)?.[1];
  return indent === undefined ? undefined : new RegExp(`^.*(?:\\r?\\n${indent}.*){0,1000}`);
}
