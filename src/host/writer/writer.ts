import { existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { LOCK_FOLDER } from '../../core/unwanted.js';
import { originalsFolder } from '../environment.js';
import { realPath } from '../files.js';
import { isOwnLock, renewLocks, withLock } from '../lock.js';
import { stopIfAborted } from '../run.js';
import { makeFolder, ownerOfNew, setOwner, temporaryName, withTemporary, writeNew } from './disk.js';
import { type FileChange, isWritable, type OutsideFolders, type Placed, placeChanges } from './places.js';
import { recover, removeAbandoned, runTransaction, stagingFolders } from './transaction.js';

export type { FileChange };

/**
 * Runs `work` with a folder locked, so that nothing changes between reading it and writing to it. It first rolls back
 * any change that an interrupted run left unfinished. Calls may be nested. A read-only folder is not locked.
 */
export async function editing<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  const root = realPath(folder);
  const lock = join(root, LOCK_FOLDER);
  if (isOwnLock(lock) || !isWritable(root)) return work();
  return withLock(lock, () => {
    recover(root);
    return work();
  });
}

/** Rolls back an interrupted change. Call it before reading a folder, so that half a change is never read. */
export async function undoInterrupted(folder: string): Promise<void> {
  if (stagingFolders(folder).length > 0) await editing(folder, () => undefined);
}

/**
 * Applies a plan, which is a list of files to write, rename or remove, either completely or not at all. Returns the
 * folder with the backed-up originals, or null if there are none.
 */
export async function applyChanges(
  folder: string,
  plan: readonly FileChange[],
  outside?: OutsideFolders,
): Promise<string | null> {
  const changes = plan.filter((change) => !changesNothing(change));
  if (changes.length === 0) return null;
  makeFolder(folder);
  const root = realPath(folder);
  let originals: string | null = null;
  await editing(root, () => {
    const placed = placeChanges(root, changes, outside);
    return runTransaction(root, placed, () => {
      originals = keepOriginals(placed);
    });
  });
  return originals;
}

function changesNothing({ before, after, renamedTo, executable }: FileChange): boolean {
  return after !== undefined && before?.equals(after) === true && (renamedTo ?? executable) === undefined;
}

/** Creates a folder with its files atomically. It fails if a folder with files already has that name. */
export async function createFolder(folder: string, files: readonly FileChange[]): Promise<void> {
  await stopIfAborted();
  removeAbandoned(dirname(folder));
  withTemporary(folder, (temporary) => writeFiles(temporary, files));
}

/**
 * Writes a temporary file, so that it can be verified before a plan uses it as `staged`. If no plan does, the caller
 * must remove it.
 */
export function stageFile(path: string, pieces: readonly Uint8Array[]): string {
  makeFolder(dirname(path));
  const temporary = temporaryName(path);
  writeNew(temporary, pieces, undefined, path);
  return temporary;
}

/** Writes a cache file atomically, without a lock. If two processes write it at once, the last one wins. */
export function writeCacheFile(path: string, data: Uint8Array | string): void {
  withTemporary(path, (temporary) => writeNew(temporary, [data], undefined, path));
}

/** Makes git ignore a folder of the user's private state, because some people keep their whole home folder in git. */
export function keepOutOfGit(folder: string): void {
  const path = join(folder, '.gitignore');
  if (!existsSync(path)) writeCacheFile(path, '*\n');
}

function writeFiles(root: string, files: readonly FileChange[]): void {
  const owner = ownerOfNew(root);
  for (const folder of new Set(files.map(({ path }) => dirname(path)))) makeFolder(join(root, folder));
  for (const { path, after, mode } of files) {
    renewLocks();
    writeNew(join(root, path), [after as Buffer], mode);
    setOwner(join(root, path), owner);
  }
}

/**
 * Backs up the files marked `keepOriginal` in a new private folder. Returns its path, with the home folder shortened to
 * "~".
 */
function keepOriginals(placed: readonly Placed[]): string | null {
  const kept = placed.filter(
    ({ change, action }) => change.keepOriginal && action !== 'create' && (change.before ?? change.beforeSha256),
  );
  if (kept.length === 0) return null;
  const parent = originalsFolder();
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  keepOutOfGit(parent);
  const folder = mkdtempSync(join(parent, `${new Date().toISOString().slice(0, 19).replaceAll(':', '')}-`));
  for (const { change, location } of kept)
    writeFiles(folder, [{ path: change.path, after: change.before ?? readFileSync(location), mode: 0o600 }]);
  return folder.startsWith(homedir() + sep) ? `~${folder.slice(homedir().length)}` : folder;
}
