import { type KeyPath, readYaml, type YamlNode } from '../../core/yaml.js';

/** What takes the place of an unquoted scalar, or undefined to leave it. */
export type ScalarRepair = (node: YamlNode, path: KeyPath) => string | undefined;

const MOST_QUOTED = 50;
const KEY_LINE = /^( *)([\w-]+): +(\S.*?)[ \t]*$/;
/** A broken list, a key or an item that belongs on the next line, an alias, a tag or a comment. */
const MAY_BE_SYNTAX = /^(?:[[{]|[\w.-]+:(?: |$)|- |[*&!]+[\w-]+(?: |$))| #/;
/** Under these keys it is text all the same. */
const TEXT_KEYS = /^(?:name|desc[a-z]*|argument[-_]hint|compatibility|when[-_]to[-_]use|title|summary)$/;

/** Quotes each value that keeps the YAML from parsing. Unless it then parses, the text is returned as it was. */
export function withValuesQuoted(original: string): string {
  let lines: string[] | undefined = original.split('\n');
  for (let round = 0; lines && round < MOST_QUOTED; round++) {
    const { fault } = readYaml(lines.join('\n'), { lastKeyWins: true });
    if (!fault) return lines.join('\n');
    lines = quoteValueAt(lines, fault.line - 1);
  }
  return original;
}

function quoteValueAt(lines: readonly string[], faultLine: number): string[] | undefined {
  const first = lines.findLastIndex((line, index) => index <= faultLine && KEY_LINE.test(line));
  const [, indent = '', key = '', opening = ''] = KEY_LINE.exec(lines[first] ?? '') ?? [];
  let end = first + 1;
  while (lines[end]?.startsWith(`${indent} `)) end++;
  const rest = lines.slice(first + 1, end).map((line) => line.trim());
  // Indented keys or items below it may be a slip of indentation, and no part of the value.
  if (first === -1 || faultLine >= end || rest.some((line) => /^(?:[\w-]+:|-)(?: |$)/.test(line))) return undefined;
  const text = meantText(key, [opening, ...rest].join(' ').trim());
  return text === undefined
    ? undefined
    : lines.toSpliced(first, end - first, `${indent}${key}: ${JSON.stringify(text)}`);
}

function meantText(key: string, typed: string): string | undefined {
  if (/^[|>][+-]?(?: |$)/.test(typed) || (MAY_BE_SYNTAX.test(typed) && !TEXT_KEYS.test(key))) return undefined;
  const quote = /^["']/.exec(typed)?.[0];
  if (quote === undefined) return typed;
  const escaped = quote === '"' ? '\\"' : "''";
  if (typed.length > 1 && typed.endsWith(quote)) return typed.slice(1, -1).replaceAll(escaped, quote);
  // A text may open with a quotation. With no second quote, it may as well be one that was never closed.
  return typed.includes(quote, 1) ? typed : undefined;
}

/** Rewrites unquoted values and keys in place, so that comments and layout stay. */
export function withScalars(text: string, repairValue: ScalarRepair, repairKey?: ScalarRepair): string {
  const yaml = readYaml(text, { lastKeyWins: true });
  if (yaml.fault || yaml.text !== text) return text;
  const edits: { start: number; end: number; replacement: string }[] = [];
  const offer = (node: YamlNode, path: KeyPath, repair?: ScalarRepair): void => {
    const { plainEnd: end, text: typed = '' } = node;
    if (end === undefined || typed === '' || node.decorated || !text.endsWith(typed, end)) return;
    const replacement = repair?.(node, path);
    if (replacement !== undefined) edits.push({ start: end - typed.length, end, replacement });
  };
  const visit = (node: YamlNode, path: KeyPath): void => {
    offer(node, path, repairValue);
    for (const key of node.keys ?? []) offer(key, path, repairKey);
    for (const [key, child] of node.children ?? []) visit(child, [...path, key]);
  };
  if (yaml.root) visit(yaml.root, []);
  edits.sort((a, b) => a.start - b.start);
  const parts = edits.map(({ start, replacement }, index) => text.slice(edits[index - 1]?.end, start) + replacement);
  return parts.join('') + text.slice(edits.at(-1)?.end);
}
