import { addIfNew } from '../core/groups.js';
import { HERMES } from '../core/hermes-facts.js';
import type { Position } from '../core/text.js';
import { plainValue, readYaml, type YamlDocument, type YamlNode } from '../core/yaml.js';

export interface ReaderFault extends Position {
  message: string;
  hint: string;
}

type Problem = [offset: number, message: string, hint: string];

const DATE_SHAPE = /^\d{4}-\d\d-\d\d(?:$|[Tt ]+\d\d?:\d\d:\d\d(?:\.\d*)? *(?:Z|[+-]\d\d?(?::\d\d)?)?$)/;
const OLD_LINE_BREAK = /[\x85\u2028\u2029]/g;
const LEADING_TAB = /^( *(?:- +)?)\t/gm;

/**
 * Finds what is valid in YAML 1.2, but makes Hermes reject the whole document. Hermes 0.18.2 parses YAML with PyYAML
 * (agent/skill_utils.py), and later source uses ruamel.yaml (hermes_yaml.py).
 */
export function pythonFaults(yaml: YamlDocument): ReaderFault[] {
  const problems = [...lineBreakProblem(yaml.text), ...tabProblem(yaml.text)];
  walk(yaml.root, (node) => {
    for (const { start } of repeatedKeys(node))
      problems.push([start, `this key is repeated, which releases after ${HERMES} refuse`, 'Keep one of the two.']);
    if (node.keys?.some(({ start }) => start < 0)) problems.push([node.start, 'a colon has no key', 'Add one.']);
    if (needsQuotes(node, yaml.text) || node.keys?.some((key) => endsInColon(key, yaml.text)))
      problems.push([node.start, "Hermes's YAML reader fails on an unquoted value here", 'Put it in quotes.']);
  });
  return problems.map(([offset, message, hint]) => ({ ...yaml.positionAt(offset), message, hint }));
}

function failsToParse(text: string): boolean {
  return readYaml(text, { lastKeyWins: true }).fault !== undefined;
}

/** Whether the text has a character that ends a line, and so a comment, for Hermes but not for our parser. */
export function hasOldLineBreak(text: string): boolean {
  return text.search(OLD_LINE_BREAK) !== -1;
}

/** Inside a value, such a character changes only the spacing. Elsewhere it breaks the document, or hides a setting. */
function lineBreakProblem(text: string): Problem[] {
  const offset = text.search(OLD_LINE_BREAK);
  const reading = (some: string): string | undefined =>
    JSON.stringify(readYaml(some, { lastKeyWins: true }).value)?.replace(/[\s\x85]|\\n/g, '');
  if (offset === -1 || reading(text) === reading(text.replace(OLD_LINE_BREAK, '\n'))) return [];
  return [[offset, 'an invisible character here ends the line in YAML 1.1', 'Put a space in its place.']];
}

/**
 * Outside brackets, PyYAML allows a leading tab only inside a value. The same is true of "@" in our own parser, so the
 * tabs are replaced with "@" to find out.
 */
function tabProblem(text: string): Problem[] {
  const offset = text.includes('\t') ? text.search(LEADING_TAB) : -1;
  if (offset === -1 || /[[{,][ \r]*\n *\t/.test(text) || !failsToParse(text.replace(LEADING_TAB, '$1@'))) return [];
  return [[offset, 'a line starts with a tab', 'Indent with spaces, and leave blank lines empty.']];
}

function repeatedKeys({ keys, children }: YamlNode): YamlNode[] {
  if (!keys || keys.length === children?.size) return [];
  const seen = new Set<string | undefined>();
  return keys.filter(({ text }) => text !== '<<' && !addIfNew(seen, text));
}

function needsQuotes(node: YamlNode, source: string): boolean {
  const { text = '', plainEnd } = node;
  if (plainEnd === undefined) return false;
  if (text.startsWith(':')) return /^ *[,\]}]/.test(source.slice(plainEnd, plainEnd + 20));
  return text === '=' || text === '<<' || (DATE_SHAPE.test(text) && readingInYaml11(node) === 'text');
}

/** Whether a key is an unquoted value that ends in a colon, as in `[Note:]`. */
function endsInColon({ plainEnd }: YamlNode, source: string): boolean {
  return plainEnd !== undefined && source[plainEnd] === ':' && ',]}'.includes(source[plainEnd + 1] ?? ' ');
}

export type Reading = 'text' | 'a boolean' | 'a number' | 'a date' | 'nothing' | 'a list' | 'a mapping';

/** The type of a parsed value, in words for a message. */
export function readingOf(value: unknown): Reading {
  if (value === null || value === undefined) return 'nothing';
  if (typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'a boolean';
  if (typeof value === 'number') return 'a number';
  if (value instanceof Date) return 'a date';
  return Array.isArray(value) ? 'a list' : 'a mapping';
}

/**
 * The type that Hermes gives an unquoted value under YAML 1.1, where `no` is a boolean. Undefined for any other node.
 */
export function readingInYaml11(node: YamlNode | undefined): Reading | undefined {
  if (node?.plainEnd === undefined) return undefined;
  return readingOf(plainValue(node.text ?? '', '1.1'));
}

/** Whether an unquoted number changes when it is parsed: `1.10` becomes 1.1, and `010` becomes 8 or 10. */
export function losesDigits(node: YamlNode | undefined): boolean {
  const text = node?.plainEnd === undefined ? '' : (node.text ?? '');
  const value = plainValue(text, '1.2');
  return typeof value === 'number' && text !== String(value) && text !== `${value}.0`;
}

/** Calls `visit` on every node, with its key or index. */
export function walk(node: YamlNode | undefined, visit: (node: YamlNode, key: string) => void, key = ''): void {
  if (!node) return;
  visit(node, key);
  node.children?.forEach((child, childKey) => {
    walk(child, visit, childKey);
  });
}
