import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { originalsFolder } from './environment.js';
import { kindOf, readIfPresent } from './files.js';
import { makeFolder, withTemporary, writeNew } from './writer/disk.js';
import { writeCacheFile } from './writer/writer.js';

function keysFolder(): string {
  return join(dirname(originalsFolder()), 'sync-keys');
}

export function readSyncKey(id: string): Buffer | undefined {
  const saved = readIfPresent(join(keysFolder(), id));
  return saved && Buffer.from(String(saved).trim(), 'hex');
}

/** Only this user can read it. */
export function saveSyncKey(id: string, key: Buffer): void {
  const [folder, path] = [keysFolder(), join(keysFolder(), id)];
  makeFolder(folder);
  // Some people keep their whole home folder in git.
  if (kindOf(join(folder, '.gitignore')) === 'missing') writeCacheFile(join(folder, '.gitignore'), '*\n');
  withTemporary(path, (temporary) => writeNew(temporary, [`${key.toString('hex')}\n`], 0o600, path));
}

/**
 * A folder's inode and its creation time to the nanosecond, which git and archives do not carry.
 * Undefined on a disk that keeps only a coarse time, which could be guessed.
 */
export function folderIdentity(folder: string): string | undefined {
  const { ino, birthtimeNs } = statSync(folder, { bigint: true });
  return birthtimeNs % 1_000_000n === 0n ? undefined : `${ino} ${birthtimeNs}`;
}
