import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256 } from '../core/bytes.js';
import { attempt } from '../core/errors.js';
import { originalsFolder } from './environment.js';
import { readIfPresent, realPath } from './files.js';
import { withTemporary, writeNew } from './writer/disk.js';
import { keepOutOfGit } from './writer/writer.js';

// This file stores what `init --from` and `sync` must remember but must keep out of any repository: the keys for sync
// digests, and the paths of source profiles. They go in the user's state folder.
const KEYS = 'sync-keys';
const PROFILES = 'source-profiles';

function placeOf(folder: string, name: string): string {
  return join(dirname(originalsFolder()), folder, name);
}

/** Saves a file that only this user can read. */
function save(folder: string, name: string, text: string): void {
  const path = placeOf(folder, name);
  keepOutOfGit(dirname(path));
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

/**
 * Records where a folder was copied from. A failure to save is ignored, because the copy itself was already checked
 * against the profile.
 */
export function rememberSourceProfile(folder: string, profile: string): void {
  const earlier = sourceProfiles(folder);
  if (earlier.includes(realPath(profile))) return;
  const text = JSON.stringify({ formatVersion: 1, profiles: [...earlier, realPath(profile)] });
  attempt(() => save(PROFILES, sha256(realPath(folder)), text));
}

/**
 * A value that only this copy of a folder has: its inode and its creation time in nanoseconds. Neither survives git or
 * an archive. It is undefined if the disk stores only a coarse time, which someone could guess.
 */
export function folderIdentity(folder: string): string | undefined {
  const { ino, birthtimeNs } = statSync(folder, { bigint: true });
  return birthtimeNs % 1_000_000n === 0n ? undefined : `${ino} ${birthtimeNs}`;
}
