import { join } from 'node:path';
import { attempt, PackError } from '../../core/errors.js';
import { textOf } from '../../core/text.js';
import { type PackFile, textFile } from '../../core/tree.js';
import { isMapping } from '../../core/yaml.js';
import { readIfPresent } from '../../host/files.js';

/** One skill in an index.json under a site's `.well-known/` folder, where installers look for skills. */
export interface SiteEntry {
  name: string;
  description: string;
  /** Our own key, which other programs ignore. It tells a later export which entries it may replace. */
  pack?: string;
}

export interface SiteIndex<Entry extends SiteEntry> {
  $schema?: string;
  formatVersion?: number;
  skills: Entry[];
}

/** What an export does to one index and the files that it lists. Paths are from the site's root. */
export interface SiteUpdate {
  /** The files to write, with the index last. */
  files: PackFile[];
  /** The paths that an earlier export wrote. Only these may be replaced or removed. */
  earlier: string[];
}

const INDEX_NAME = 'index.json';

/** Reads one of a site's indexes, or returns `empty` if there is none. An index in an unknown format is an error. */
export function readIndex<Entry extends SiteEntry>(
  site: string,
  folder: string,
  empty: SiteIndex<Entry>,
): SiteIndex<Entry> {
  const path = join(site, folder, INDEX_NAME);
  const bytes = readIfPresent(path);
  const index = bytes ? attempt(() => JSON.parse(textOf(bytes))) : empty;
  if (Array.isArray(index?.skills) && index.skills.every(isMapping) && index.$schema === empty.$schema) return index;
  const hint = 'Move that file away, or give --out another folder.';
  throw new PackError('conflict', `${path} is not an index of skills in the format that this tool writes there`, hint);
}

/** Throws if a skill that is being exported has the name of one that someone else listed in the index. */
export function refuseTakenNames(folder: string, others: readonly SiteEntry[], own: readonly { name: string }[]): void {
  const names = new Set(own.map(({ name }) => name));
  const taken = others.find(({ name }) => names.has(name));
  if (taken === undefined) return;
  const hint = 'Rename your skill, or choose the other skills with --skill.';
  throw new PackError('conflict', `${join(folder, INDEX_NAME)} lists another skill named ${taken.name}`, hint);
}

export function indexFile(folder: string, index: SiteIndex<SiteEntry>): PackFile {
  return textFile(`${folder}/${INDEX_NAME}`, `${JSON.stringify(index, null, 2)}\n`);
}
