import { matchAt } from './text.js';

export interface Span {
  start: number;
  end: number;
}

/** A fenced code block. Its span includes both fence lines. An unclosed block runs to the end of the text. */
export interface CodeBlock extends Span {
  /** The first word after the opening fence, in lower case; "" if there is none. */
  language: string;
  /** What lies between the two fence lines. */
  content: Span;
}

export interface MarkdownLine {
  /** Without its line ending. */
  text: string;
  start: number;
  kind: 'prose' | 'fence' | 'code';
  /** The language of the enclosing block, for a fence or a line of code. */
  language?: string;
}

// A fence may have any indentation, because a block can be inside a list or a quotation. It may also follow a list
// marker.
const OPENING =
  /(?<=^([ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) {1,4})?))(`{3,}(?=[^`\n]*$)|~{3,})[^\S\n\r\u2028\u2029]*([\w+#-]*).*/my;
const CLOSING = /(?<=^([ \t>]*))(`+|~+)[^\S\n\r\u2028\u2029]*$/my;
const REST_OF_LINE = /.*/y;
const CODE_SPAN_OR_COMMENT = /``(?:[^`\n]|`(?!`)){1,400}``|`[^`\n]+`|<!--[^<>]*-->/g;

/** The fenced blocks, in order. As in CommonMark, only a bare fence at least as long as the opening one closes it. */
export function codeBlocks(text: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  // `indexOf` searches a text many times faster than a regular expression does.
  let ticks = text.indexOf('```');
  let tildes = text.indexOf('~~~');
  while (ticks !== -1 || tildes !== -1) {
    const at = tildes === -1 || (ticks !== -1 && ticks < tildes) ? ticks : tildes;
    const block = blockAt(text, at);
    if (block) blocks.push(block);
    const from = block ? block.end : lineEnd(text, at);
    if (ticks !== -1 && ticks < from) ticks = text.indexOf('```', from);
    if (tildes !== -1 && tildes < from) tildes = text.indexOf('~~~', from);
  }
  return blocks;
}

function blockAt(text: string, at: number): CodeBlock | undefined {
  const opening = matchAt(OPENING, text, at);
  if (opening === null) return undefined;
  const marks = opening[2] as string;
  const start = Math.min(text.length, OPENING.lastIndex + (text.startsWith('\r\n', OPENING.lastIndex) ? 2 : 1));
  const block = {
    start: at - (opening[1] as string).length,
    end: text.length,
    language: (opening[3] as string).toLowerCase(),
    content: { start, end: text.length },
  };
  const fence = marks.slice(0, 3);
  for (let next = text.indexOf(fence, start); next !== -1; next = text.indexOf(fence, lineEnd(text, next))) {
    const closing = matchAt(CLOSING, text, next);
    if (closing === null || (closing[2] as string).length < marks.length) continue;
    block.content.end = next - (closing[1] as string).length;
    block.end = CLOSING.lastIndex;
    break;
  }
  return block;
}

function lineEnd(text: string, at: number): number {
  REST_OF_LINE.lastIndex = at;
  REST_OF_LINE.test(text);
  return REST_OF_LINE.lastIndex;
}

/** Every line in order, marked as prose, a fence, or code. */
export function* markdownLines(markdown: string): Generator<MarkdownLine> {
  const blocks = codeBlocks(markdown);
  let next = 0;
  let start = 0;
  for (const line of markdown.split('\n')) {
    const text = line.endsWith('\r') ? line.slice(0, -1) : line;
    while ((blocks[next]?.end ?? Infinity) < start) next++;
    const block = blocks[next];
    if (block === undefined || start < block.start) yield { text, start, kind: 'prose' };
    else {
      const isCode = start >= block.content.start && start < block.content.end;
      yield { text, start, kind: isCode ? 'code' : 'fence', language: block.language };
    }
    start += line.length + 1;
  }
}

/** Replaces code blocks, code spans and HTML comments with spaces, so that offsets in the text stay valid. */
export function withoutCode(text: string): string {
  return withoutCodeBlocks(text).replace(CODE_SPAN_OR_COMMENT, (code) => ' '.repeat(code.length));
}

function withoutCodeBlocks(text: string): string {
  let prose = '';
  for (const { start, end } of codeBlocks(text)) prose += text.slice(prose.length, start) + ' '.repeat(end - start);
  return prose + text.slice(prose.length);
}
