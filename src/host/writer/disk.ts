import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asPackError, attempt, PackError } from '../../core/errors.js';
import { kindOf, listFolder, remove } from '../files.js';

export type Owner = Pick<Stats, 'uid' | 'gid'>;

const RETRY_PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1600, 3200];

/** A hidden name beside `path`, on the same file system, so that a rename is atomic. It never ships. */
export function temporaryName(path: string): string {
  return join(dirname(path), `.${basename(path).slice(0, 60)}.${process.pid}-${randomBytes(4).toString('hex')}.tmp`);
}

/** The stats of a path without following a link, or undefined if nothing is there. */
export function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** When running as root, the user who should own new files in a folder: the folder's owner. Otherwise undefined. */
export function ownerOfNew(folder: string): Owner | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const stats = attempt(() => statSync(folder, { throwIfNoEntry: false }));
  return stats ? (stats.uid === 0 ? undefined : stats) : ownerOfNew(dirname(folder));
}

/** Only root may change a file's owner. Other users can set only its group. */
export function setOwner(path: string, owner: Owner | undefined): void {
  if (owner) attempt(() => chownSync(path, process.getuid?.() === 0 ? owner.uid : -1, owner.gid));
}

/** Makes a folder and those above it. */
export function makeFolder(path: string, mode?: number): void {
  if (kindOf(path) === 'folder') return;
  if (dirname(path) !== path) makeFolder(dirname(path));
  try {
    mkdirSync(path, { recursive: true, mode });
  } catch (error) {
    if (!entryAt(path)) throw error;
    const [code, hint] = [asPackError(error).code, 'Choose another path, or move that file away.'];
    throw new PackError(code, `${path} must be a folder, but a file or a broken link has that name`, hint, error);
  }
  setOwner(path, ownerOfNew(dirname(path)));
}

/** Writes a file that does not exist yet. `shownAs` names it in an error. */
export function writeNew(path: string, pieces: readonly (Uint8Array | string)[], mode?: number, shownAs = path): void {
  const descriptor = openSync(path, 'wx', mode);
  try {
    for (const piece of pieces) writeFileSync(descriptor, piece);
  } catch (error) {
    rmSync(path);
    const { code, message } = asPackError(error);
    throw new PackError(code, `cannot write ${shownAs}: ${message}`, 'Nothing was changed.', error);
  } finally {
    closeSync(descriptor);
  }
}

/** Windows refuses a rename while another program, such as a virus scanner, has the file open. */
export function rename(from: string, to: string, retry = 0): void {
  try {
    renameSync(from, to);
  } catch (error) {
    const pause = RETRY_PAUSES_MS[retry];
    const isHeld = process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(asPackError(error).code);
    if (!isHeld || pause === undefined) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    rename(from, to, retry + 1);
  }
}

/** Copies a file with its mode, owner and time. */
export function copy(from: string, to: string): void {
  const stats = statSync(from);
  writeNew(to, [readFileSync(from)], 0o600);
  setOwner(to, stats);
  chmodSync(to, stats.mode);
  utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

/** Moves a file atomically, even if a link or a mount puts the destination on another file system. */
export function move(from: string, to: string): void {
  try {
    rename(from, to);
  } catch (error) {
    if (asPackError(error).code !== 'EXDEV') throw error;
    withTemporary(to, (temporary) => copy(from, temporary));
    rmSync(from);
  }
}

/** Calls `fill` to create a file or folder under a temporary name, and then renames it to `path`. */
export function withTemporary(path: string, fill: (temporary: string) => void): void {
  makeFolder(dirname(path));
  const temporary = temporaryName(path);
  try {
    fill(temporary);
    rename(temporary, path);
  } finally {
    remove(temporary);
  }
}

/** Removes a folder if it is empty, and then each parent that becomes empty. It stops at any folder in `kept`. */
export function removeEmptyFolders(folder: string, kept: ReadonlySet<string>): void {
  if (kept.has(folder)) return;
  try {
    rmdirSync(folder);
  } catch (error) {
    if (asPackError(error).code !== 'ENOENT') return;
  }
  removeEmptyFolders(dirname(folder), kept);
}

/** Removes a tree of empty folders. It throws if it meets a file, so no data can be lost. */
export function removeEmptyTree(folder: string): void {
  if (!entryAt(folder)?.isDirectory()) return;
  for (const name of listFolder(folder)) removeEmptyTree(join(folder, name));
  rmdirSync(folder);
}
