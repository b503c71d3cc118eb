import { markdownLines } from '../core/markdown.js';

/** What a component's prose says about when to use it. */
interface Guidance {
  useWhen: string[];
  avoidWhen: string[];
  capabilities: string[];
}

type Topic = keyof Guidance;

const NEGATIVE =
  /^(?:when not to|(?:do not|don['’]t|never) (?:use|trigger|invoke|load)|not (?:for|intended|suitable|meant)|avoid(?: using| this \w+)? (?:when|for|if)|skip(?: this \w+)? (?:when|for|if)|out of scope|use alternatives)\b/i;
const POSITIVE =
  /^(?:when to (?:use|apply|activate|invoke|trigger|load)|when this \w+ (?:applies|activates)|use(?: this \w+| \w+)? (?:when|for)|use cases|triggers?(?: conditions| phrases)?$)/i;
const CAPABILITIES = /^(?:(?:core|key) )?capabilities$/i;
const LEAD_IN = /^(?: (?:use|this|it|the|skill|agent|command|for|when|if|to)\b)*[:\s]*/i;
const ITEM_MARK = /^(?:[-*+]|\d{1,3}[.)]) +(?:\[.\] )?/;
const MOST_ITEMS = 30;

function topicOf(label: string): Topic | undefined {
  const words = label.replace(/^\P{L}+/u, '').replace(/:$/, '');
  if (NEGATIVE.test(words)) return 'avoidWhen';
  if (POSITIVE.test(words)) return 'useWhen';
  return CAPABILITIES.test(words) ? 'capabilities' : undefined;
}

/** Removes Markdown links, emphasis and quote marks from a line. */
function plain(line: string): string {
  return line
    .replace(/\]\([^()\s]{0,300}\)|[*`[]|^>/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

interface Block {
  /** The level of a heading, or 0 for a paragraph or list item. */
  level: number;
  text: string;
}

/** Yields the headings, paragraphs and list items of a page. Code, tables and HTML are skipped. */
function* blocks(markdown: string): Generator<Block> {
  let open = '';
  for (const { text, kind } of markdownLines(markdown)) {
    const line = kind === 'prose' ? text.trim() : '';
    const level = /^#{1,6}(?= )/.exec(line)?.[0].length ?? 0;
    const isProse = level === 0 && !/^(?:$|[|<]|!\[|---|===)/.test(line);
    if (open !== '' && (!isProse || ITEM_MARK.test(line) || line.startsWith('**'))) {
      yield { level: 0, text: open };
      open = '';
    }
    if (level > 0) yield { level, text: line.slice(level) };
    else if (isProse) open += ` ${line.replace(ITEM_MARK, '')}`;
  }
  if (open !== '') yield { level: 0, text: open };
}

export function firstParagraph(markdown: string): string {
  for (const { level, text } of blocks(markdown)) if (level === 0) return plain(text);
  return '';
}

/** Collects the items under headings such as "When to use", "When not to use" and "Capabilities". */
export function readGuidance(markdown: string): Guidance {
  const guidance: Guidance = { useWhen: [], avoidWhen: [], capabilities: [] };
  let section: { level: number; topic: Topic } | undefined;
  let topic: Topic | undefined;
  for (const { level, text } of blocks(markdown)) {
    if (level > 0) {
      const own = topicOf(plain(text));
      if (section && level <= section.level) section = undefined;
      if (own) section ??= { level, topic: own };
      topic = own ?? section?.topic;
    } else if (topic !== undefined) {
      const line = plain(text);
      if (line.endsWith(':')) topic = topicOf(line) ?? topic;
      else addGuidance(line, topic, guidance);
    }
  }
  return guidance;
}

function addGuidance(line: string, topic: Topic, guidance: Guidance): void {
  const { positive, negative } = splitNegatives(line);
  const add = (items: string[], item: string): unknown => item !== '' && items.length < MOST_ITEMS && items.push(item);
  add(guidance[topic], positive);
  for (const item of negative) add(guidance.avoidWhen, item);
}

/**
 * Separates sentences such as "Do not use for PDFs." from the rest of a text. If they stayed in the search text, a
 * search for "PDFs" would find the very component that should not be used.
 */
export function splitNegatives(text: string): { positive: string; negative: string[] } {
  const sentences = text.split(/(?<=[.!?;])\s+/);
  const negative = sentences.filter((sentence) => NEGATIVE.test(sentence));
  if (negative.length === 0) return { positive: text, negative };
  return {
    positive: sentences.filter((sentence) => !NEGATIVE.test(sentence)).join(' '),
    negative: negative.map((sentence) => sentence.replace(NEGATIVE, '').replace(LEAD_IN, '')).filter(Boolean),
  };
}

const COMMENT_MARK = /^(?:#+|\/\/+|\/\*+|\*+(?!\/))/;
const DIRECTIVE = /^#!|coding[:=]|SPDX-|shellcheck|eslint|copyright|^set -|^['"]use strict/i;

/** Returns the first paragraph of a script's docstring or opening comment. */
export function openingComment(source: string): string {
  const lines = source
    .split('\n', 60)
    .map((line) => line.trim())
    .filter((line) => !DIRECTIVE.test(line));
  const start = lines.join('\n').trimStart();
  const quotes = /^r?("""|''')/.exec(start)?.[1];
  if (quotes) return firstParagraph(start.split(quotes, 2)[1] ?? '');
  const opening = start.split('\n');
  const end = opening.findIndex((line) => !COMMENT_MARK.test(line));
  const comment = opening.slice(0, end === -1 ? undefined : end);
  return firstParagraph(comment.map((line) => line.replace(COMMENT_MARK, '').replace(/\*\/$/, '')).join('\n'));
}
