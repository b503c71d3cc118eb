import { detached, hasUtf8Bom } from './text.js';
import { isMapping, readYaml, type YamlDocument, type YamlOptions } from './yaml.js';

export interface FrontMatter {
  /** The fence is the `---` line. "unclosed" means that there is an opening fence but no closing one. */
  fence: 'absent' | 'unclosed' | 'closed';
  /** Present when the fence is closed. Its line numbers count from the start of the file. */
  yaml: YamlDocument | undefined;
  /** Undefined unless the YAML is a valid mapping, or is empty. */
  data: Record<string, unknown> | undefined;
  /** The text after the closing fence, or the whole text if there is no front matter. */
  body: string;
  bodyOffset: number;
}

// Only a comment may follow the opening dashes. So `---js` does not open front matter, and is never run as code.
const OPENING_FENCE = /^---(?:[ \t]+#[^\n]*|[ \t\r]*)\n/;
const CLOSING_FENCE = /\n---[ \t\r]*(?:\n|$)/;

/** Offsets into the text. The YAML lies between `start` and `end`, where the closing fence begins. */
export interface FrontMatterSpan {
  start: number;
  end: number;
  bodyOffset: number;
}

/** Finds the front matter without parsing it. The closing fence must be a line of its own. */
export function findFrontMatter(text: string): FrontMatterSpan | undefined {
  const start = OPENING_FENCE.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  const closing = CLOSING_FENCE.exec(text);
  return closing ? { start, end: closing.index + 1, bodyOffset: closing.index + closing[0].length } : undefined;
}

/** Splits a Markdown text into its front matter, which is parsed, and its body. */
export function readFrontMatter(text: string, options: YamlOptions = {}): FrontMatter {
  const span = findFrontMatter(text);
  if (!span) {
    const fence = OPENING_FENCE.test(text) ? 'unclosed' : 'absent';
    return { fence, yaml: undefined, data: undefined, body: text, bodyOffset: 0 };
  }
  const { start, end, bodyOffset } = span;
  const yaml = readYaml(detached(text.slice(start, end)), { ...options, firstLine: 2 });
  const value = yaml.fault ? undefined : (yaml.value ?? {});
  return {
    fence: 'closed',
    yaml,
    data: isMapping(value) ? value : undefined,
    body: text.slice(bodyOffset),
    bodyOffset,
  };
}

/**
 * Returns the bytes that the author probably meant as front matter, fences included, without decoding the UTF-8 file.
 * This is more lenient than `findFrontMatter`: white space may come first, and without a closing fence the whole file
 * is returned. The result is empty if the file does not start with dashes.
 */
export function intendedFrontMatter(bytes: Buffer): Buffer {
  let opening = hasUtf8Bom(bytes) ? 3 : 0;
  while (opening < bytes.length && (bytes[opening] as number) <= 0x20) opening++;
  if (bytes.toString('latin1', opening, opening + 3) !== '---') return bytes.subarray(0, 0);
  for (let at = bytes.indexOf('\n---', opening); at !== -1; at = bytes.indexOf('\n---', at + 1)) {
    const end = bytes.indexOf('\n', at + 1) + 1 || bytes.length;
    if (CLOSING_FENCE.test(bytes.toString('latin1', at, end))) return bytes.subarray(0, end);
  }
  return bytes;
}
