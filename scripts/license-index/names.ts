import { createRequire } from 'node:module';
import { nameKey } from '../../src/license/spdx-list.js';

export type SpdxList = Record<string, { name: string; osiApproved: boolean; licenseText: string }>;

const require = createRequire(import.meta.url);

/** Names in common use that mean exactly one licence. */
const ALIASES: Record<string, string> = {
  Expat: 'MIT',
  CC0: 'CC0-1.0',
  'Apache Software License 2.0': 'Apache-2.0',
  'SIL OFL 1.1': 'OFL-1.1',
  'Open Font License 1.1': 'OFL-1.1',
  'BSD-3': 'BSD-3-Clause',
  'BSD-2': 'BSD-2-Clause',
  '3-Clause BSD': 'BSD-3-Clause',
  '2-Clause BSD': 'BSD-2-Clause',
  'New BSD': 'BSD-3-Clause',
  'Simplified BSD': 'BSD-2-Clause',
};

/** The GNU ids without a suffix are deprecated spellings of those with one. */
export function currentId(id: string, list: SpdxList): string {
  const successor = id.endsWith('+') ? `${id.slice(0, -1)}-or-later` : `${id}-only`;
  return successor in list ? successor : id;
}

/**
 * Builds the table that maps a licence's id, name or alias to its id, as lines of `key<TAB>id`. If an id and a name
 * have the same key, the id is kept.
 */
export function nameTable(list: SpdxList): string {
  const rows = new Map<string, string>();
  const add = (key: string, id: string): unknown => rows.has(key) || rows.set(key, id);
  for (const id of Object.keys(list)) add(nameKey(id), currentId(id, list));
  for (const [id, { name }] of Object.entries(list)) add(nameKey(name), currentId(id, list));
  for (const [alias, id] of Object.entries(ALIASES)) add(nameKey(alias), id);
  for (const id of require('spdx-exceptions') as string[]) add(`with ${nameKey(id)}`, id);
  return `\n${[...rows].map(([key, id]) => `${key}\t${id}\n`).join('')}`;
}
