import {
  closeSync,
  type Dirent,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { type ByteSource, sha256OfPieces } from '../core/bytes.js';
import { PackError } from '../core/errors.js';
import { textOf } from '../core/text.js';
import { isEmbedded } from './installation.js';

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

/**
 * Whether a path exists under a root. It never throws, so the path may come from any text, even one that is no valid
 * file name.
 */
export function existsIn(root: string, path: string): boolean {
  return existsSync(join(root, path));
}

export function sizeOf(path: string): number {
  return statSync(path).size;
}

function expectFile(path: string): void {
  const kind = kindOf(path);
  if (kind === 'missing')
    throw new PackError(
      'not-found',
      `no such file: ${path}`,
      'Check the path. A relative path starts at the current folder.',
    );
  if (kind === 'folder') throw new PackError('usage', `${path} is a folder, not a file`);
}

export function readBytes(path: string): Buffer {
  expectFile(path);
  return readFileSync(path);
}

/** Reads a file, or returns undefined without reading it if it is larger than `limit`. */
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
  return kindOf(path) === 'folder' ? readdirSync(resolve(path)).sort() : [];
}

/**
 * Lists a folder's entries with their types. The path is made absolute, because under Wine the Windows executable
 * cannot list a relative `a/b`.
 */
export function folderEntries(path: string): Dirent[] {
  return readdirSync(resolve(path), { withFileTypes: true });
}

export function remove(path: string): void {
  rmSync(resolve(path), { recursive: true, force: true });
}

/** The absolute path of an existing file or folder, with every link resolved. */
export function realPath(path: string): string {
  return isEmbedded(path) ? resolve(path) : realpathSync.native(path);
}

/** The path with every link resolved, whether or not it exists yet. */
export function realLocation(path: string): string {
  const full = resolve(path);
  return kindOf(full) === 'missing' ? join(realLocation(dirname(full)), basename(full)) : realPath(full);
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

/** Gives access to a file without loading it: only the ranges that are requested are read. */
export function fileSource(path: string): ByteSource {
  if (isEmbedded(path)) return readFileSync(path);
  const length = sizeOf(path);
  return { length, subarray: (start, end) => readPart(path, Math.max(0, Math.min(end, length) - start), start) };
}

/** Hashes a file through one small buffer, so that a large file does not raise peak memory. */
export function sha256OfFile(path: string): string {
  const descriptor = openSync(path, 'r');
  function* pieces(): Generator<Buffer> {
    const piece = Buffer.allocUnsafe(64 * 1024);
    for (let size = readSync(descriptor, piece); size > 0; size = readSync(descriptor, piece))
      yield piece.subarray(0, size);
  }
  try {
    return sha256OfPieces(pieces());
  } finally {
    closeSync(descriptor);
  }
}

/** Runs `use` with an empty private folder, and removes the folder afterwards. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'pack-fetch-'));
  try {
    return await use(folder);
  } finally {
    remove(folder);
  }
}

/**
 * Two writes this close together may get the same timestamp, because kernels count in ticks and some file systems in
 * whole seconds.
 */
const TICK_MS = { fine: 50, coarse: 3000 };

/**
 * Returns a string that changes whenever the file is written. It is undefined if the last write is so recent that
 * another write could still get the same timestamp.
 */
export function fileStamp(path: string): string | undefined {
  const now = Date.now();
  try {
    const { dev, ino, size, mtimeMs, ctimeMs } = statSync(path);
    const tick = mtimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine;
    return now - Math.max(mtimeMs, ctimeMs) > tick ? [dev, ino, size, mtimeMs, ctimeMs].join() : undefined;
  } catch {
    return undefined;
  }
}
