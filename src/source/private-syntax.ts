import { isMap, isScalar, isSeq, type Node, parseDocument } from 'yaml';
import { nearest } from '../model/suggest.js';
import { locator } from '../model/text.js';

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

type Complain = (node: unknown, message: string) => void;

const KEYS = ['terms', 'projects', 'rewrite'];

export function parsePrivateList(text: string): ParsedList {
  // The failsafe schema keeps "007", "no" and "1.10" as they were typed.
  const { contents, errors } = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  const lineAt = (offset: number): number => locate(offset).line;
  const locate = locator(text);
  const list: PrivateList = { terms: [], projects: [], rewrite: [] };
  const [error] = errors;
  if (error) return { list, faults: [{ line: lineAt(error.pos[0]), message: 'the private list is not valid YAML' }] };
  if (contents === null || isBlank(contents)) return { list: undefined, faults: [] };
  const faults: ListFault[] = [];
  readRoot(contents, list, (node, message) => faults.push({ line: lineAt((node as Node)?.range?.[0] ?? 0), message }));
  return { list, faults };
}

function readRoot(root: Node, list: PrivateList, complain: Complain): void {
  if (isSeq(root)) list.terms = entries(root, complain);
  else if (!isMap(root)) complain(root, 'the private list is plain text, with no `terms:` above it');
  else for (const { key, value } of root.items) readSection(key, value, list, complain);
}

function readSection(key: unknown, value: unknown, list: PrivateList, complain: Complain): void {
  const typed = textIn(key)?.toLowerCase() ?? '';
  const name = KEYS.find((known) => known.replace(/s$/, '') === typed.replace(/s$/, ''));
  if (name === 'terms') list.terms = list.terms.concat(entries(value, complain));
  else if (name === 'projects') list.projects = list.projects.concat(entries(value, complain).map(projectKey));
  else if (name === 'rewrite') list.rewrite = list.rewrite.concat(rewrites(value, complain));
  else {
    const meant = nearest(typed, KEYS);
    complain(key, `the private list has an unknown key${meant ? `; did you mean "${meant}"?` : ''}`);
  }
}

function textIn(node: unknown): string | undefined {
  return isScalar(node) ? String(node.value ?? '').trim() : undefined;
}

function isBlank(node: unknown): boolean {
  return node === null || (isScalar(node) && node.type === 'PLAIN' && /^(?:|~|null)$/.test(textIn(node) ?? ''));
}

/** `- #ops-room` and `terms: #ops-room` are comments to YAML, and were meant as entries. */
function lostToComment(node: unknown): boolean {
  return isScalar(node) && isBlank(node) && /^\S/.test(node.comment ?? '');
}

const LOST_ENTRY = 'an entry of the private list starts with "#", so YAML reads it as a comment';

function entries(node: unknown, complain: Complain): string[] {
  const items = isSeq(node) ? node.items : [node];
  return items.flatMap((item) => {
    if (lostToComment(item)) complain(item, LOST_ENTRY);
    if (isBlank(item)) return [];
    const text = textIn(item);
    if (text === undefined) complain(item, 'an entry of the private list is not plain text');
    const parts = isSeq(node) ? [text ?? ''] : (text ?? '').split(/[,;\n]/);
    return parts.map((part) => part.trim()).filter((part) => part !== '');
  });
}

/** People give a project as "QHV", "QHV-" or "QHV-123". */
function projectKey(typed: string): string {
  return typed.replace(/(?<=.)-(?:\d*|\*)$/, '');
}

function rewrites(node: unknown, complain: Complain): PrivateList['rewrite'] {
  if (isBlank(node)) return [];
  return (isSeq(node) ? node.items : [node]).flatMap((item) => {
    if (!isMap(item)) complain(item, '`rewrite` takes lines of the form `from: to`');
    const pairs = isMap(item) ? item.items : [];
    const [first, second] = pairs;
    const spelledOut = pairs.length === 2 && textIn(first?.key) === 'from' && textIn(second?.key) === 'to';
    if (spelledOut) return rewrite(first?.value, second?.value, complain);
    return pairs.flatMap(({ key, value }) => rewrite(key, value, complain));
  });
}

function rewrite(fromNode: unknown, toNode: unknown, complain: Complain): PrivateList['rewrite'] {
  const [from, to] = [textIn(fromNode), textIn(toNode)];
  if (from && to !== undefined && !isBlank(toNode)) return [[from, to]];
  complain(fromNode, 'a rewrite needs text on both sides; write "" to delete');
  return [];
}
