import { randomBytes } from 'node:crypto';
import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { ByteSource } from '../core/bytes.js';
import { PackError } from '../core/errors.js';
import { textOf } from '../core/text.js';

export type PathKind = 'file' | 'folder' | 'other' | 'missing';

export function kindOf(path: string): PathKind {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 'missing';
    if (stats.isDirectory()) return 'folder';
    return stats.isFile() ? 'file' : 'other';
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return 'missing';
    throw error;
  }
}

export function sizeOf(path: string): number {
  return statSync(path).size;
}

function expectFile(path: string): void {
  const kind = kindOf(path);
  if (kind === 'missing') throw new PackError('not-found', `no such file: ${path}`);
  if (kind === 'folder') throw new PackError('usage', `${path} is a folder, not a file`);
}

export function readBytes(path: string): Buffer {
  expectFile(path);
  return readFileSync(path);
}

/** Undefined for a file that is over the limit, which is then never loaded. */
export function readWithin(path: string, limit: number): Buffer | undefined {
  expectFile(path);
  return sizeOf(path) > limit ? undefined : readFileSync(path);
}

export function readText(path: string): string {
  return textOf(readBytes(path));
}

export function readIfPresent(path: string): Buffer | undefined {
  return kindOf(path) === 'file' ? readFileSync(path) : undefined;
}

/** The sorted names in a folder; none if there is no such folder. */
export function listFolder(path: string): string[] {
  return kindOf(path) === 'folder' ? readdirSync(path).sort() : [];
}

export function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** Removes a folder if it is empty, then each one above it that this leaves empty, up to but never `root`. */
export function removeEmptyFolders(folder: string, root?: string): void {
  if (root !== undefined && resolve(folder) === resolve(root)) return;
  try {
    rmdirSync(folder);
  } catch {
    return;
  }
  removeEmptyFolders(dirname(folder), root);
}

/** A hidden name beside `path`, on the same file system, so that a rename is atomic. */
export function temporaryName(path: string): string {
  return join(dirname(path), `.${basename(path)}.${process.pid}-${randomBytes(4).toString('hex')}.tmp`);
}

/** Readers see the old file or the whole new one, never a part. */
export function writeAtomically(path: string, data: Uint8Array | string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = temporaryName(path);
  try {
    writeFileSync(temporary, data, { mode, flag: 'wx' });
    renameSync(temporary, path);
  } finally {
    remove(temporary);
  }
}

/** The one name of a file or folder, whatever links lead to it. */
export function realPath(path: string): string {
  return realpathSync.native(path);
}

export function makeFolder(path: string): void {
  mkdirSync(path, { recursive: true });
}

/** Up to `length` bytes of a file. */
export function readPart(path: string, length: number, position = 0): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const part = Buffer.alloc(length);
    return part.subarray(0, readSync(descriptor, part, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}

/** A file that is read only where it is looked at. */
export function fileSource(path: string): ByteSource {
  const length = sizeOf(path);
  return { length, subarray: (start, end) => readPart(path, Math.max(0, Math.min(end, length) - start), start) };
}
