export interface Span {
  start: number;
  end: number;
}

/** From the start of the opening fence's line to the end of the closing one's, or of the text if none closes it. */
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
  /** Of the block that a fence or code line is in. */
  language?: string;
}

// Any indentation counts, since a block may lie in a list or a quotation.
const FENCE = /^[ \t>]*(`{3,}(?=[^`\n]*$)|~{3,})(.*)$/gm;
const CODE_SPAN = /``(?:[^`\n]|`(?!`)){1,400}``|`[^`\n]+`/g;
const CODE_SPAN_OR_COMMENT = new RegExp(`${CODE_SPAN.source}|<!--[^<>]*-->`, 'g');

/** The fenced blocks, in order. As in CommonMark, only a bare fence at least as long as the opening one closes it. */
export function codeBlocks(text: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  let open: { marks: string; block: CodeBlock } | undefined;
  for (const { 0: line, 1: marks = '', 2: info = '', index } of text.matchAll(FENCE)) {
    const lineEnd = index + line.length;
    if (open === undefined) {
      const language = /^\s*([\w+#-]*)/.exec(info)?.[1]?.toLowerCase() ?? '';
      const start = Math.min(text.length, lineEnd + (text.startsWith('\r\n', lineEnd) ? 2 : 1));
      open = { marks, block: { start: index, end: text.length, language, content: { start, end: text.length } } };
      blocks.push(open.block);
    } else if (marks.startsWith(open.marks) && info.trim() === '') {
      open.block.content.end = index;
      open.block.end = lineEnd;
      open = undefined;
    }
  }
  return blocks;
}

/** Every line in order, marked as prose, a fence, or code. */
export function* markdownLines(markdown: string): Generator<MarkdownLine> {
  const blocks = codeBlocks(markdown);
  let next = 0;
  let start = 0;
  for (const typed of markdown.split('\n')) {
    const text = typed.endsWith('\r') ? typed.slice(0, -1) : typed;
    while ((blocks[next]?.end ?? Infinity) < start) next++;
    const block = blocks[next];
    if (block === undefined || start < block.start) yield { text, start, kind: 'prose' };
    else {
      const isCode = start >= block.content.start && start < block.content.end;
      yield { text, start, kind: isCode ? 'code' : 'fence', language: block.language };
    }
    start += typed.length + 1;
  }
}

/** The inline code outside fenced blocks, backticks included. A span that runs over a line end is not seen. */
export function codeSpans(text: string): Span[] {
  const matches = withoutCodeBlocks(text).matchAll(CODE_SPAN);
  return Array.from(matches, ({ 0: code, index }) => ({ start: index, end: index + code.length }));
}

/** The text with its code blocks, code spans and comments turned to spaces, so that offsets stay the same. */
export function withoutCode(text: string): string {
  return withoutCodeBlocks(text).replace(CODE_SPAN_OR_COMMENT, (code) => ' '.repeat(code.length));
}

function withoutCodeBlocks(text: string): string {
  let prose = '';
  for (const { start, end } of codeBlocks(text)) prose += text.slice(prose.length, start) + ' '.repeat(end - start);
  return prose + text.slice(prose.length);
}
