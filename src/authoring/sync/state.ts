import { join } from 'node:path';
import { sha256 } from '../../core/bytes.js';
import { attempt, PackError } from '../../core/errors.js';
import { SYNC_FILE } from '../../core/recipe.js';
import { textOf } from '../../core/text.js';
import { isMapping } from '../../core/yaml.js';
import { readIfPresent } from '../../host/files.js';
import type { FileChange } from '../../host/writer/writer.js';

const FORMAT = 1;

/** One file as the two sides last agreed on it. */
export interface SyncEntry {
  /** The digest of the profile's file. */
  profile: string;
  /** The digest of what was made of it for the pack. */
  pack: string;
  /** `pack scrub --fix` put placeholders in, so each later version gets them too. */
  fixed?: true;
}

/** Marks a state that records the MCP servers, which release 0.1.0 did not. */
export const SERVERS_SYNCED = { path: '#mcp_servers', entry: { profile: '', pack: '' } };

/** Empty for a file that does not exist. */
export function shortDigest(data: Buffer | string | undefined): string {
  return data === undefined ? '' : sha256(data).slice(0, 24);
}

/** Digests only, of paths too: the file is committed, and a name may hold a private term. */
export class SyncState {
  readonly #entries: Map<string, SyncEntry>;

  readonly #asRead: Buffer | undefined;

  constructor(entries: Iterable<[string, SyncEntry]> = [], asRead?: Buffer) {
    this.#asRead = asRead;
    this.#entries = new Map(entries);
  }

  get(path: string): SyncEntry | undefined {
    return this.#entries.get(shortDigest(path));
  }

  set(path: string, entry: SyncEntry | undefined): void {
    if (entry) this.#entries.set(shortDigest(path), entry);
    else this.#entries.delete(shortDigest(path));
  }

  /** A line a file, in a fixed order, so that git can merge it. */
  toString(): string {
    const lines = [...this.#entries].map(([key, entry]) => `    "${key}": ${JSON.stringify(entry)}`).sort();
    return `{\n  "formatVersion": ${FORMAT},\n  "files": {\n${lines.join(',\n')}\n  }\n}\n`;
  }

  toChange(): FileChange {
    return { path: SYNC_FILE, before: this.#asRead, after: Buffer.from(String(this)), followLink: true };
  }
}

export function readSyncState(root: string): SyncState | undefined {
  const bytes = readIfPresent(join(root, SYNC_FILE));
  if (!bytes) return undefined;
  const { formatVersion, files } = Object(attempt(() => JSON.parse(textOf(bytes))));
  if (typeof formatVersion === 'number' && formatVersion > FORMAT)
    throw new PackError('newer-format', `${SYNC_FILE} was written by a newer version of pack`, 'Upgrade packwright.');
  if (formatVersion === FORMAT && isMapping(files) && Object.values(files).every(isEntry))
    return new SyncState(Object.entries(files as Record<string, SyncEntry>), bytes);
  throw new PackError(
    'invalid-input',
    `${SYNC_FILE} is damaged`,
    'Restore it from git, or delete it: `pack sync` then asks about each file that differs.',
  );
}

function isEntry(entry: unknown): boolean {
  return isMapping(entry) && typeof entry.profile === 'string' && typeof entry.pack === 'string';
}
