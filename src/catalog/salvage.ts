import { isMapping, readYaml } from '../core/yaml.js';

const LONGEST_SALVAGED = 64 * 1024;
const ENTRY_START = /^(?=[\w-]+:(?:\s|$))/m;

/**
 * Front matter that is not YAML, read a top-level key at a time. The usual fault is a colon or a quote in a description,
 * which should cost a skill neither its name nor its words, so an entry that does not parse is taken as text.
 */
export function salvagedKeys(frontMatter: string): Record<string, unknown> {
  const entries = frontMatter.length > LONGEST_SALVAGED ? [] : frontMatter.split(ENTRY_START);
  return Object.fromEntries(entries.filter((entry) => entry.search(ENTRY_START) === 0).flatMap(readEntry));
}

function readEntry(entry: string): [string, unknown][] {
  const { value, fault } = readYaml(entry);
  if (!fault && isMapping(value)) return Object.entries(value);
  const colon = entry.indexOf(':');
  const text = entry.slice(colon + 1).replace(/\s+/g, ' ');
  return /[\p{L}\p{N}]/u.test(text) ? [[entry.slice(0, colon), text.trim().replace(/^["']|["']$/g, '')]] : [];
}
