import { join } from 'node:path';
import { sha256 } from '../../core/bytes.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { joinPath } from '../../core/paths.js';
import { SYNC_FILE } from '../../core/recipe.js';
import { readIfPresent } from '../../host/files.js';
import type { FileChange } from '../../host/writer/writer.js';
import { converted, formatStateFile, parseStateFile, type Section, type SyncEntry } from './state-file.js';
import { recoveredKey, StateKey, savedKey } from './state-key.js';

/** An entry that marks a state in which MCP servers are recorded. Release 0.1.0 did not record them. */
export const SERVERS_SYNCED = { path: '#mcp_servers', entry: { profile: '', pack: '' } };

/** Returns an empty string for a file that does not exist. */
export function shortDigest(data: Buffer | string | undefined): string {
  return data === undefined ? '' : sha256(data).slice(0, 24);
}

/**
 * What the pack and the profile held at the last sync, as stored in .pack-sync.json. Both the contents and the paths
 * are kept only as digests, and the digests are encrypted in the file.
 */
export class SyncState {
  /** The file has entries, but no key for them is available on this machine. */
  readonly isLocked: boolean;
  /** The file is in the unencrypted format 1. Writing it converts it to the current format. */
  readonly isPlain: boolean;
  readonly #entries: Map<string, SyncEntry>;
  readonly #key: StateKey;
  readonly #sections: readonly Section[];
  readonly #secrets: readonly string[];
  readonly #asRead: Buffer | undefined;

  /** `secrets` come from `recoverySecrets`. A command that has no profile passes none. */
  constructor(secrets: readonly string[] = [], asRead?: Buffer) {
    const { sections, plain } = asRead ? parseStateFile(asRead) : { sections: [], plain: undefined };
    const key = findKey(sections, secrets);
    const own = sections.find(({ id }) => id === key?.id);
    const entries = key && own ? converted(own.files, (text, field) => key.decrypt(text, field)) : plain;
    this.isLocked = sections.length > 0 && key === undefined;
    this.isPlain = plain !== undefined;
    this.#entries = new Map(Object.entries(entries ?? {}));
    this.#key = key ?? new StateKey();
    this.#sections = sections;
    this.#secrets = secrets;
    this.#asRead = asRead;
  }

  get(path: string): SyncEntry | undefined {
    return this.#entries.get(shortDigest(path));
  }

  set(path: string, entry: SyncEntry | undefined): void {
    if (entry) this.#entries.set(shortDigest(path), entry);
    else this.#entries.delete(shortDigest(path));
  }

  /** The findings to show after the change from `toChange` has been written. */
  notices(folder = ''): RawFinding[] {
    return this.isPlain ? [finding('source/sync-state-migrated', joinPath(folder, SYNC_FILE))] : [];
  }

  /** The change that writes the state file. This also saves the key, so call it only if the change will be applied. */
  toChange(): FileChange & { after: Buffer } {
    const key = this.#key;
    const earlier = this.#sections.find(({ id }) => id === key.id)?.recovery ?? [];
    const recovery = this.#secrets.length > 0 ? key.recoveryCopies(this.#secrets) : earlier;
    key.save(recovery.length > 0);
    const files = converted(Object.fromEntries(this.#entries), (digest, field) => key.encrypt(digest, field));
    const others = this.#sections.filter(({ id }) => id !== key.id);
    const after = Buffer.from(formatStateFile([...others, { id: key.id, recovery, files }]));
    return { path: SYNC_FILE, before: this.#asRead, after, followLink: true };
  }
}

/** Tries the keys saved on this machine first, because recovering a key is slow. */
function findKey(sections: readonly Section[], secrets: readonly string[]): StateKey | undefined {
  const [saved] = sections.flatMap(({ id }) => savedKey(id) ?? []);
  return sections.reduce<StateKey | undefined>((found, section) => found ?? recoveredKey(section, secrets), saved);
}

export function openSyncState(root: string, secrets: readonly string[]): SyncState {
  return new SyncState(secrets, readIfPresent(join(root, SYNC_FILE)));
}

/**
 * Opens the state for a command that has no profile. Returns undefined if the pack has no state, or if its key is not
 * on this machine.
 */
export function readSyncState(root: string): SyncState | undefined {
  const bytes = readIfPresent(join(root, SYNC_FILE));
  const state = bytes && new SyncState([], bytes);
  return state?.isLocked ? undefined : state;
}
