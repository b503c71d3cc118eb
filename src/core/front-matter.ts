import { detached } from './text.js';
import { isMapping, readYaml, type YamlDocument, type YamlOptions } from './yaml.js';

export interface FrontMatter {
  /** "unclosed": an opening fence that nothing closes. */
  fence: 'absent' | 'unclosed' | 'closed';
  /** Present when the fence is closed; its positions are those of the whole file. */
  yaml: YamlDocument | undefined;
  /** Undefined unless the YAML is a valid mapping, or is empty. */
  data: Record<string, unknown> | undefined;
  /** The text after the closing fence, or all of it. */
  body: string;
  bodyOffset: number;
}

// Nothing but a comment may follow the opening dashes, so `---js` opens no front matter and no code.
const OPENING_FENCE = /^---(?:[ \t]+#[^\n]*|[ \t\r]*)\n/;
const CLOSING_FENCE = /\n---[ \t\r]*(?:\n|$)/;

/** Splits a Markdown text at its first whole-line closing fence. */
export function readFrontMatter(text: string, options: YamlOptions = {}): FrontMatter {
  const start = OPENING_FENCE.exec(text)?.[0].length;
  const closing = start === undefined ? null : CLOSING_FENCE.exec(text);
  if (closing === null) {
    const fence = start === undefined ? 'absent' : 'unclosed';
    return { fence, yaml: undefined, data: undefined, body: text, bodyOffset: 0 };
  }
  const yaml = readYaml(detached(text.slice(start, closing.index + 1)), { ...options, firstLine: 2 });
  const value = yaml.fault ? undefined : (yaml.value ?? {});
  const bodyOffset = closing.index + closing[0].length;
  return {
    fence: 'closed',
    yaml,
    data: isMapping(value) ? value : undefined,
    body: text.slice(bodyOffset),
    bodyOffset,
  };
}
