import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256 } from '../core/bytes.js';
import { attempt } from '../core/errors.js';
import { originalsFolder } from './environment.js';
import { kindOf, readIfPresent, realPath } from './files.js';
import { withTemporary, writeNew } from './writer/disk.js';
import { writeCacheFile } from './writer/writer.js';

// What this machine remembers of `init --from` and `sync`. None of it may go into a repository.
const KEYS = 'sync-keys';
const PROFILES = 'source-profiles';

function placeOf(folder: string, name: string): string {
  return join(dirname(originalsFolder()), folder, name);
}

/** Only this user can read it. */
function save(folder: string, name: string, text: string): void {
  const [path, ignore] = [placeOf(folder, name), placeOf(folder, '.gitignore')];
  // Some people keep their whole home folder in git.
  if (kindOf(ignore) === 'missing') writeCacheFile(ignore, '*\n');
  withTemporary(path, (temporary) => writeNew(temporary, [`${text}\n`], 0o600, path));
}

export function readSyncKey(id: string): Buffer | undefined {
  const saved = readIfPresent(placeOf(KEYS, id));
  return saved && Buffer.from(String(saved).trim(), 'hex');
}

export function saveSyncKey(id: string, key: Buffer): void {
  save(KEYS, id, key.toString('hex'));
}

/** The folders of the profiles that a pack or a shared skill was copied from on this machine. */
export function sourceProfiles(folder: string): string[] {
  const saved = attempt(() => JSON.parse(String(readIfPresent(placeOf(PROFILES, sha256(realPath(folder)))) ?? null)));
  return saved?.formatVersion === 1 && Array.isArray(saved.profiles) ? saved.profiles.map(String) : [];
}

/** A home folder that cannot be written to is no reason to fail the copy, which was checked against the profile. */
export function rememberSourceProfile(folder: string, profile: string): void {
  const earlier = sourceProfiles(folder);
  if (earlier.includes(realPath(profile))) return;
  const text = JSON.stringify({ formatVersion: 1, profiles: [...earlier, realPath(profile)] });
  attempt(() => save(PROFILES, sha256(realPath(folder)), text));
}

/**
 * A folder's inode and its creation time to the nanosecond, which git and archives do not carry.
 * Undefined on a disk that keeps only a coarse time, which could be guessed.
 */
export function folderIdentity(folder: string): string | undefined {
  const { ino, birthtimeNs } = statSync(folder, { bigint: true });
  return birthtimeNs % 1_000_000n === 0n ? undefined : `${ino} ${birthtimeNs}`;
}
