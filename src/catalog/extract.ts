import { type ComponentFile, isYamlName } from '../contracts/component/files.js';
import type { Draft, Link } from '../contracts/component/read.js';
import { type Content, draftOf, readContent } from '../contracts/component/read.js';
import { type ComponentRecord, readRecord } from '../contracts/component/record.js';
import { finding } from '../core/finding.js';
import { isMapping, type KeyPath, readYaml } from '../core/yaml.js';
import { isLetterOrDigit } from '../hermes/runtime.js';
import { firstParagraph, openingComment, readGuidance, splitNegatives } from './prose.js';

/** Replaces the secrets and private values in a text. */
export type Mask = (text: string) => string;

const LONGEST_TEXT = 2000;

/**
 * Extracts everything that one file says about a component, such as a skill or an agent: what it declares, and what can
 * be inferred from its front matter and prose. All text is masked before the catalog stores it.
 */
export function extract(file: ComponentFile, mask: Mask): Draft {
  const content = readLeniently(file);
  const draft = draftOf(file, content);
  if (file.type !== undefined) {
    const { line, column } = content.yaml?.fault ?? {};
    if (line) draft.findings.push(finding('component/unreadable', file.path, { line, column }));
    draft.inferred = infer(file, content);
    draft.links = [...draft.links, ...relatedSkills(file.path, content)];
  }
  return cleaned(draft, mask) as Draft;
}

function readLeniently(file: ComponentFile): Content {
  const content = readContent(file);
  return content.yaml?.fault && !isYamlName(file.path)
    ? { ...content, data: readKeyByKey(content.yaml.text) }
    : content;
}

/** Infers a record from ordinary front matter and prose. Values that a record does not allow are dropped. */
function infer({ path }: ComponentFile, { data = {}, body }: Content): ComponentRecord {
  const field = (...keys: string[]): unknown => findField(data, keys)?.value;
  const isProse = /\.md$/i.test(path) || isYamlName(path);
  const given = field('description', 'summary');
  const description = typeof given === 'string' ? given : isProse ? firstParagraph(body) : openingComment(body);
  const guidance = readGuidance(isProse ? body : '');
  const loose = {
    component: {
      name: field('title', 'name'),
      description,
      version: field('version'),
      status: field('deprecated') === true ? 'deprecated' : field('status'),
      category: field('category') ?? /(?:^|\/)skills\/([^/]+)\/[^/]+\/./.exec(path)?.[1],
    },
    capabilities: {
      primary: joinLists(items(field('capabilities')), guidance.capabilities),
      tags: joinLists(commaList(field('tags'))),
      domains: joinLists(commaList(field('domains', 'domain'))),
    },
    triggers: {
      use_when: joinLists(items(field('use_when', 'when_to_use')), guidance.useWhen),
      avoid_when: joinLists(items(field('avoid_when')), splitNegatives(description).negative, guidance.avoidWhen),
      keywords: joinLists(commaList(field('keywords')), items(field('triggers'))),
      complexity: field('complexity'),
    },
    quality: { maturity: field('maturity'), confidence: field('confidence') },
    agent_extensions: { model: field('model'), tools: joinLists(commaList(field('tools', 'allowed-tools'))) },
    command_extensions: { syntax: field('argument-hint'), aliases: joinLists(commaList(field('aliases'))) },
  };
  return readRecord(loose, false).record;
}

/**
 * Finds the first of `keys` in front matter. Authors put them at the top, under `metadata` or under `metadata.hermes`.
 */
function findField(data: Record<string, unknown>, keys: string[]): { at: KeyPath; value: unknown } | undefined {
  for (const parents of [[], ['metadata'], ['metadata', 'hermes']]) {
    const parent = parents.reduce<unknown>((value, key) => (isMapping(value) ? value[key] : undefined), data);
    if (!isMapping(parent)) continue;
    const key = keys.find((each) => (parent[each] ?? '') !== '');
    if (key !== undefined) return { at: [...parents, key], value: parent[key] };
  }
  return undefined;
}

function items(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

function commaList(value: unknown): string[] {
  return typeof value === 'string' ? value.split(',').map((item) => item.trim()) : items(value);
}

/** Joins lists without repeats. Returns undefined if they are all empty, so that the field is left out. */
function joinLists(...lists: string[][]): string[] | undefined {
  const all = new Set(lists.flat());
  return all.size > 0 ? [...all] : undefined;
}

function relatedSkills(path: string, { data = {}, yaml }: Content): Link[] {
  const related = findField(data, ['related_skills']);
  if (related === undefined) return [];
  const line = yaml?.lineOf(related.at) ?? null;
  return commaList(related.value)
    .filter(Boolean)
    .map((id) => ({ relation: 'complements', id, path, line, declared: false }));
}

/** Masks and shortens every string in a value. */
function cleaned(value: unknown, mask: Mask): unknown {
  if (typeof value === 'string') return shortened(mask(value)).replaceAll('\0', ' ');
  if (Array.isArray(value)) return value.map((item) => cleaned(item, mask));
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [maskedKey(key, mask), cleaned(item, mask)]));
}

// A record's own keys are short plain words and need no masking. Other keys come from free-form values like `default`.
function maskedKey(key: string, mask: Mask): string {
  return /^[a-z_]{1,24}$/i.test(key) ? key : mask(key);
}

function shortened(masked: string): string {
  return masked.length <= LONGEST_TEXT ? masked : `${masked.slice(0, LONGEST_TEXT)}…`;
}

const LONGEST_BROKEN_YAML = 64 * 1024;
const ENTRY_START = /^(?=[\w-]+:(?:\s|$))/m;

/**
 * Reads invalid front matter one top-level key at a time. The usual fault is an unquoted colon or a stray quote in the
 * description, and the skill should still be found by its name and description. So an entry that is not valid YAML is
 * taken as plain text.
 */
function readKeyByKey(frontMatter: string): Record<string, unknown> {
  const entries = frontMatter.length > LONGEST_BROKEN_YAML ? [] : frontMatter.split(ENTRY_START);
  return Object.fromEntries(entries.filter((entry) => entry.search(ENTRY_START) === 0).flatMap(readEntry));
}

function readEntry(entry: string): [string, unknown][] {
  const { value, fault } = readYaml(entry);
  if (!fault && isMapping(value)) return Object.entries(value);
  const colon = entry.indexOf(':');
  const text = entry.slice(colon + 1).replace(/\s+/g, ' ');
  return [...text].some(isLetterOrDigit) ? [[entry.slice(0, colon), text.trim().replace(/^["']|["']$/g, '')]] : [];
}
