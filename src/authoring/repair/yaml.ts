import { type KeyPath, readYaml, type YamlNode } from '../../core/yaml.js';

/** Returns the replacement for an unquoted scalar, or undefined to leave it as it is. */
export type ScalarRepair = (node: YamlNode, path: KeyPath) => string | undefined;

const MOST_QUOTED = 50;
const KEY_LINE = /^( *)([\w-]+): +(\S.*?)[ \t]*$/;
/**
 * Matches a value that may be meant as YAML syntax, which quoting would turn into text: a broken list or mapping, a key
 * or an item that belongs on the next line, an alias, a tag or a comment.
 */
const MAY_BE_SYNTAX = /^(?:[[{]|[\w.-]+:(?: |$)|- |[*&!]+[\w-]+(?: |$))| #/;
/** The values of these keys are always text, even when they look like syntax. */
const TEXT_KEYS = /^(?:name|desc[a-z]*|argument[-_]hint|compatibility|when[-_]to[-_]use|title|summary)$/;

/** Quotes each value that stops the YAML from parsing. If it still does not parse, the original text is returned. */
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
  // If indented keys or list items follow, the real fault may be the indentation, so the value is left alone.
  if (first === -1 || faultLine >= end || rest.some((line) => /^(?:[\w-]+:|-)(?: |$)/.test(line))) return undefined;
  const text = intendedText(key, [opening, ...rest].join(' ').trim());
  return text === undefined
    ? undefined
    : lines.toSpliced(first, end - first, `${indent}${key}: ${JSON.stringify(text)}`);
}

function intendedText(key: string, typed: string): string | undefined {
  if (/^[|>][+-]?(?: |$)/.test(typed) || (MAY_BE_SYNTAX.test(typed) && !TEXT_KEYS.test(key))) return undefined;
  const quote = /^["']/.exec(typed)?.[0];
  if (quote === undefined) return typed;
  const escaped = quote === '"' ? '\\"' : "''";
  if (typed.length > 1 && typed.endsWith(quote)) return typed.slice(1, -1).replaceAll(escaped, quote);
  // Text may begin with a quotation. But if there is no second quote, the author may have forgotten to close it.
  return typed.includes(quote, 1) ? typed : undefined;
}

/** Replaces unquoted values and keys in place, so that comments and layout are preserved. */
export function withScalars(text: string, repairValue: ScalarRepair, repairKey?: ScalarRepair): string {
  const yaml = readYaml(text, { lastKeyWins: true });
  if (yaml.fault || yaml.text !== text) return text;
  const edits: { start: number; end: number; replacement: string }[] = [];
  const tryRepair = (node: YamlNode, path: KeyPath, repair?: ScalarRepair): void => {
    const { plainEnd: end, text: typed = '' } = node;
    if (end === undefined || typed === '' || node.decorated || !text.endsWith(typed, end)) return;
    const replacement = repair?.(node, path);
    if (replacement !== undefined) edits.push({ start: end - typed.length, end, replacement });
  };
  const visit = (node: YamlNode, path: KeyPath): void => {
    tryRepair(node, path, repairValue);
    for (const key of node.keys ?? []) tryRepair(key, path, repairKey);
    for (const [key, child] of node.children ?? []) visit(child, [...path, key]);
  };
  if (yaml.root) visit(yaml.root, []);
  edits.sort((a, b) => a.start - b.start);
  const parts = edits.map(({ start, replacement }, index) => text.slice(edits[index - 1]?.end, start) + replacement);
  return parts.join('') + text.slice(edits.at(-1)?.end);
}
