import { attempt, PackError } from '../../core/errors.js';
import { SYNC_FILE } from '../../core/recipe.js';
import { textOf } from '../../core/text.js';
import { isMapping } from '../../core/yaml.js';
import type { Field, KeyReference } from './state-key.js';

const FORMAT = 2;
const DIGEST = /^(?:[\da-f]{24})?$/;

/** What one file held on each side at the last sync. */
export interface SyncEntry {
  /** The digest of the profile's file. */
  profile: string;
  /** The digest of the file as it was written to the pack, after rewrites and placeholders. */
  pack: string;
  /** The file was given placeholders, so each later version of it gets them too. */
  fixed?: true;
}

/** Keyed by the digest of each path. */
export type Entries = Record<string, SyncEntry>;

/** The entries that are encrypted with one key. If several authors sync from their own profiles, each has a section. */
export interface Section extends KeyReference {
  files: Entries;
}

export interface StateFile {
  sections: Section[];
  /** The entries of format 1, which were not encrypted. */
  plain?: Entries;
}

/** Parses .pack-sync.json, in the current format or in format 1. */
export function parseStateFile(bytes: Buffer): StateFile {
  const { formatVersion, files, sections } = Object(attempt(() => JSON.parse(textOf(bytes))));
  if (typeof formatVersion === 'number' && formatVersion > FORMAT)
    throw new PackError('newer-format', `${SYNC_FILE} was written by a newer version of pack`, 'Upgrade packwright.');
  if (formatVersion === FORMAT && Array.isArray(sections) && sections.every(isSection)) return { sections };
  if (formatVersion !== 1 || !isEntries(files)) throw damaged();
  return { sections: [], plain: converted(files, (digest) => (DIGEST.test(digest) ? digest : undefined)) };
}

/** Applies `convert` to every digest. If `convert` returns undefined, the file is reported as damaged. */
export function converted(entries: Entries, convert: (digest: string, field: Field) => string | undefined): Entries {
  const checked = (digest: string, field: Field): string => {
    const result = convert(digest, field);
    if (result === undefined) throw damaged();
    return result;
  };
  return Object.fromEntries(
    Object.entries(entries).map(([path, { profile, pack, fixed }]) => [
      checked(path, 'path'),
      { profile: checked(profile, 'profile'), pack: checked(pack, 'pack'), ...(fixed && { fixed }) },
    ]),
  );
}

/** Writes one line for each file, in sorted order, so that git can merge changes. */
export function formatStateFile(sections: readonly Section[]): string {
  const texts = sections.map(({ id, recovery, files }) => {
    const lines = Object.entries(files).map(([path, entry]) => `    "${path}": ${JSON.stringify(entry)}`);
    return `  {"id": "${id}", "recovery": ${JSON.stringify(recovery)}, "files": {\n${lines.sort().join(',\n')}\n  }}`;
  });
  return `{"formatVersion": ${FORMAT}, "sections": [\n${texts.sort().join(',\n')}\n]}\n`;
}

function isSection(section: unknown): boolean {
  const { id, recovery, files } = Object(section);
  const isCopy = (copy: unknown): boolean => typeof copy === 'string';
  return /^[\da-f]{24}$/.test(id) && Array.isArray(recovery) && recovery.every(isCopy) && isEntries(files);
}

function isEntries(files: unknown): files is Entries {
  const isEntry = ([path, entry]: [string, unknown]): boolean =>
    /^\w+$/.test(path) && isMapping(entry) && typeof entry.profile === 'string' && typeof entry.pack === 'string';
  return isMapping(files) && Object.entries(files).every(isEntry);
}

function damaged(): PackError {
  return new PackError(
    'invalid-input',
    `${SYNC_FILE} is damaged`,
    'Restore it from git, or delete it: `pack sync` then reports each file that differs as a conflict.',
  );
}
