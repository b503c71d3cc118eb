import { nearest } from '../../core/suggest.js';
import { readYaml, type YamlNode } from '../../core/yaml.js';

export interface PrivateList {
  terms: string[];
  projects: string[];
  rewrite: [from: string, to: string][];
}

/** A fault is told by its line and kind alone: any word of the file may be private. */
export interface ListFault {
  line: number;
  message: string;
}

export interface ParsedList {
  /** Absent for a file with nothing in it, which is what an unset CI secret leaves behind. */
  list: PrivateList | undefined;
  faults: ListFault[];
}

type Complain = (offset: number, message: string) => void;

const KEYS = ['terms', 'projects', 'rewrite'];
// `- #ops-room` is a comment to YAML, and was meant as an entry.
const LOST_ENTRY = /^[ \t]*(?:-|terms?:)[ \t]+#\w/gim;

export function parsePrivateList(typed: string): ParsedList {
  const text = typed.replaceAll('\u00a0', ' ').replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  '));
  const yaml = readYaml(text, { allText: true });
  const list: PrivateList = { terms: [], projects: [], rewrite: [] };
  if (yaml.fault) return { list, faults: [{ line: yaml.fault.line, message: 'the private list is not valid YAML' }] };
  if (yaml.root === undefined || isBlank(yaml.root)) return { list: undefined, faults: [] };
  const faults: ListFault[] = [];
  const complain: Complain = (offset, message) => faults.push({ line: yaml.positionAt(offset).line, message });
  for (const { index } of text.matchAll(LOST_ENTRY))
    complain(index, 'an entry of the private list starts with "#", so YAML reads it as a comment');
  readRoot(yaml.root, list, complain);
  return { list, faults };
}

function readRoot(root: YamlNode, list: PrivateList, complain: Complain): void {
  if (root.kind === 'sequence') list.terms = entries(root, complain);
  else if (root.children) for (const [key, value] of root.children) readSection(key, value, list, complain);
  else complain(root.start, 'the private list is plain text, with no `terms:` above it');
}

function readSection(key: string, value: YamlNode, list: PrivateList, complain: Complain): void {
  const name = KEYS.find((known) => known.replace(/s$/, '') === key.toLowerCase().replace(/s$/, ''));
  if (name === 'terms') list.terms = list.terms.concat(entries(value, complain));
  else if (name === 'projects') list.projects = list.projects.concat(entries(value, complain).map(projectKey));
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

/** A list, or one text with commas or line breaks between the entries. */
function entries(node: YamlNode, complain: Complain): string[] {
  return itemsOf(node).flatMap(({ text, decorated, start }) => {
    if (text === undefined || decorated) complain(start, 'an entry of the private list is not plain text');
    const parts = node.kind === 'sequence' ? [text ?? ''] : (text ?? '').split(/[,;\n]/);
    return parts.map((part) => part.trim()).filter((part) => part !== '');
  });
}

/** People give a project as "QHV", "QHV-" or "QHV-123". */
function projectKey(typed: string): string {
  return typed.replace(/(?<=.)-(?:\d*|\*)$/, '');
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
  if (from.trim() !== '' && to.text !== undefined && !isBlank(to)) return [[from.trim(), to.text.trim()]];
  complain(to.start, 'a rewrite needs text on both sides; write "" to delete');
  return [];
}
