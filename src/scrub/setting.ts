import { isMarkupOrData, isSampleFile, isToolOutput } from './file-roles.js';
import { lastAtOrBefore } from './readers/stretches.js';
import { lineAfter, lineBefore, type Scan } from './rule.js';

/** Where in a file a value stands. A weak sign of a leak blocks only where the file tells an agent or a program what to do. */

export type Text = Pick<Scan, 'text' | 'path'>;

/** How far back a heading, or the comment that opens a file, is looked for: about two screens of text. */
export const SECTION_REACH = 4000;
/** A cue counts within about one sentence of the value. */
export const SENTENCE = 160;
/** Few people type a longer line. */
const LONGEST_TYPED_LINE = 2000;

const EXAMPLE =
  /\b(?:e\.g\.|(?:examples?|samples?|such as|for instance|ejemplos?|exemplos?|exemple|beispiel)\b(?![.@-]\w)|(?:format|avoid)\W{0,3}:)|例如|示例|比如|[举样范]例|例[:：]|[（：，| ]如 |例えば|サンプル|예시|예:|예를 들|например|пример/i;
const MARKDOWN = /\.mdx?$/i;

export function decoded(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

/** The Markdown heading above an offset, or the closing section of an RFC. */
export function headingAbove(text: string, at: number): string {
  const lines = text.slice(Math.max(0, at - SECTION_REACH), at).split('\n');
  const heading = lines.findLast((line) => /^(?:#{1,6} |Authors?'s? Address)/.test(line));
  return decoded(heading?.slice(0, SENTENCE) ?? '').trim();
}

/** The sentence around a value. It goes on from the line above when that ends in a colon, or the value opens its own. */
export function sentenceAround(text: string, start: number, end: number): string {
  const line = lineBefore(text, start, SENTENCE);
  const above = lineBefore(text, start - line.length - 1, SENTENCE);
  const goesOn = !/[A-Za-z\x80-\xff]/.test(line) || /:\**\r?$/.test(above);
  const before = goesOn ? text.slice(Math.max(0, start - SENTENCE), start) : line;
  return decoded(`${before} ${lineAfter(text, end, SENTENCE / 2)}`);
}

/** With no end given, only the words before the value count. */
export function isCalledExample(text: string, start: number, end = text.length): boolean {
  return EXAMPLE.test(sentenceAround(text, start, end)) || EXAMPLE.test(headingAbove(text, start));
}

/** Found once for a text, and only when something in it is about to be reported. */
const fences = new WeakMap<Text, RegExpExecArray[]>();

export function isInCodeBlock(scan: Text, at: number): boolean {
  if (!MARKDOWN.test(scan.path)) return false;
  const own = fences.get(scan) ?? Array.from(scan.text.matchAll(/```([A-Za-z]?)[\w+#-]{0,20}\r?$/gm));
  fences.set(scan, own);
  const last = lastAtOrBefore(own.length, (index) => (own[index] as RegExpExecArray).index, at);
  // A decoded stretch may start inside a block, so the count starts at a fence that names a language, which opens one.
  const recent = own.slice(Math.max(0, last - 200), last + 1);
  const opening = recent.findLastIndex(([, language]) => language);
  return (opening === -1 ? last + 1 : recent.length - opening) % 2 === 1;
}

/** A test, a template, a tutorial, a stated example, or a code block or table of a manual: where writers make values up. */
export function isIllustration(scan: Text, start: number, end: number): boolean {
  const { text, path } = scan;
  return (
    isSampleFile(path) ||
    /(?:^|\/)(?:templates|tutorials)\//.test(path) ||
    isInCodeBlock(scan, start) ||
    (MARKDOWN.test(path) && lineBefore(text, start, 400).startsWith('|')) ||
    isCalledExample(text, start, end)
  );
}

/** A page, a table or a dump, which is full of generated ids. */
export function isGenerated({ text, path }: Text, at: number): boolean {
  const line = lineBefore(text, at, LONGEST_TYPED_LINE).length + lineAfter(text, at, LONGEST_TYPED_LINE).length;
  return isMarkupOrData(path) || isToolOutput(path) || (line >= LONGEST_TYPED_LINE && /\.(?:json|sig|js)$/.test(path));
}
