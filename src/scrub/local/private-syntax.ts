import { nearest } from '../../core/suggest.js';
import { withPlainNewlines } from '../../core/text.js';
import { readYaml, type YamlNode } from '../../core/yaml.js';
import { entriesIn, withDashes, withoutQuotes } from './private-entries.js';

/** What an author must never publish: names, the project keys of tickets, and wording that has a replacement. */
export interface PrivateList {
  terms: string[];
  projects: string[];
  rewrite: [from: string, to: string][];
}

/** A mistake in a private list. The message never quotes the file, since any word in it may be private. */
export interface ListFault {
  line: number;
  message: string;
}

export interface ParsedList {
  /** Undefined for an empty file, which is what a pipeline writes when its secret is not set. */
  list: PrivateList | undefined;
  faults: ListFault[];
}

type Complain = (offset: number, message: string) => void;

interface Source {
  text: string;
  complain: Complain;
}

const KEYS = ['terms', 'projects', 'rewrite'];
// YAML reads `- #ops-room` as a comment, although it was meant as an entry.
const LOST_ENTRY = /^[ \t]*(?:-|terms?:)[ \t]+#\w/gim;
const AMBIGUOUS_ENTRY =
  'an entry of the private list looks like several entries, or like an entry with a remark; write one entry on each line and start a remark with " #", or put the entry in straight quotes to keep it whole';

/** Parses a private list. It accepts informal layouts, and reports a fault for anything that might lose a term. */
export function parsePrivateList(typed: string): ParsedList {
  const spaced = withPlainNewlines(typed).replace(/[\u00a0\u3000]/g, ' ');
  const text = withDashes(spaced.replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  ')));
  const yaml = readYaml(text, { allText: true });
  const list: PrivateList = { terms: [], projects: [], rewrite: [] };
  if (yaml.fault) return { list, faults: [{ line: yaml.fault.line, message: 'the private list is not valid YAML' }] };
  if (yaml.root === undefined || isBlank(yaml.root)) return { list: undefined, faults: [] };
  const faults: ListFault[] = [];
  const complain: Complain = (offset, message) => faults.push({ line: yaml.positionAt(offset).line, message });
  for (const { index } of text.matchAll(LOST_ENTRY))
    complain(index, 'an entry of the private list starts with "#", so YAML reads it as a comment; put it in quotes');
  const undecoded = text.indexOf('\ufffd');
  if (undecoded !== -1) complain(undecoded, 'the private list is not saved as UTF-8 or UTF-16');
  readRoot(yaml.root, list, { text, complain });
  return { list, faults };
}

function readRoot(root: YamlNode, list: PrivateList, source: Source): void {
  if (root.kind === 'sequence') list.terms = entries(root, source);
  else if (root.children) for (const [key, value] of root.children) readSection(key, value, list, source);
  else source.complain(root.start, 'the private list is plain text, with no `terms:` above it');
}

function readSection(key: string, value: YamlNode, list: PrivateList, source: Source): void {
  const { complain } = source;
  const name = KEYS.find((known) => known.replace(/s$/, '') === key.toLowerCase().replace(/s$/, ''));
  if (name === 'terms') list.terms = list.terms.concat(entries(value, source));
  else if (name === 'projects') list.projects = list.projects.concat(entries(value, source).flatMap(projectKeys));
  else if (name === 'rewrite') list.rewrite = list.rewrite.concat(rewrites(value, complain));
  else {
    const meant = nearest(key, KEYS);
    complain(value.start, `the private list has an unknown key${meant ? `; did you mean "${meant}"?` : ''}`);
  }
}

function isBlank({ text, plainEnd, decorated }: YamlNode): boolean {
  return plainEnd !== undefined && !decorated && ['', '~', 'null'].includes(text ?? '');
}

function itemsOf(node: YamlNode): YamlNode[] {
  const items = node.kind === 'sequence' ? [...(node.children?.values() ?? [])] : [node];
  return items.filter((item) => !isBlank(item));
}

/**
 * Reads a YAML list, or one text with commas or line breaks between entries. A quoted item is kept exactly as typed.
 */
function entries(node: YamlNode, source: Source): string[] {
  return itemsOf(node).flatMap(({ text, decorated, start, plainEnd }) => {
    if (text === undefined || decorated) {
      source.complain(start, 'an entry of the private list is not plain text; put it in quotes');
      return [];
    }
    if (node.kind === 'sequence' && plainEnd === undefined && !text.includes('\n')) return text.trim() || [];
    // YAML joins the lines of an unquoted text with spaces, so the lines are taken from the source instead.
    const typed = plainEnd === undefined ? text : source.text.slice(start, plainEnd);
    const found = entriesIn(node.kind === 'sequence' || plainEnd === undefined ? typed : typed.replace(/^[^:]*:/, ''));
    if (found === undefined) source.complain(start, AMBIGUOUS_ENTRY);
    return found ?? [];
  });
}

/** People write a project's key as "QHV", "QHV-" or "QHV-123". Keys contain no spaces, so a space separates two. */
function projectKeys(typed: string): string[] {
  return typed.split(/\s+/).map((key) => key.replace(/(?<=.)-(?:\d*|\*)$/, ''));
}

function rewrites(node: YamlNode, complain: Complain): PrivateList['rewrite'] {
  return itemsOf(node).flatMap(({ kind, children, start }) => {
    if (kind !== 'mapping' || !children) {
      complain(start, '`rewrite` takes lines such as `old wording: new wording`');
      return [];
    }
    const [from, to] = [children.get('from'), children.get('to')];
    if (children.size === 2 && from && to) return rewrite(from.text ?? '', to, complain);
    return [...children].flatMap(([key, value]) => rewrite(key, value, complain));
  });
}

function rewrite(from: string, to: YamlNode, complain: Complain): PrivateList['rewrite'] {
  if (from.trim() !== '' && to.text !== undefined && !isBlank(to))
    return [[withoutQuotes(from.trim()), withoutQuotes(to.text.trim())]];
  complain(to.start, 'a rewrite needs text on both sides; to delete the wording, write "" as its replacement');
  return [];
}
