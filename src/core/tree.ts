import { MIB } from './limits.js';
import { comparePaths, isUnder } from './paths.js';
import { textOf } from './text.js';

export interface PackFile {
  /** A relative path with "/" as the separator. An archive's top folder is not part of it. */
  readonly path: string;
  readonly bytes: Buffer;
  readonly executable: boolean;
  /** Where on disk it was read. */
  readonly location?: string | undefined;
}

/**
 * A set of files in memory, sorted by path. Checks read a tree, so they work the same on a folder and on an archive.
 */
export class FileTree {
  readonly files: readonly PackFile[];
  readonly #byPath: ReadonlyMap<string, PackFile>;

  /** If two files have the same path, the later one is kept. */
  constructor(files: Iterable<PackFile> = []) {
    const byPath = new Map<string, PackFile>();
    for (const file of files) byPath.set(file.path, file);
    this.#byPath = byPath;
    this.files = [...byPath.values()].sort((a, b) => comparePaths(a.path, b.path));
  }

  get(path: string): PackFile | undefined {
    return this.#byPath.get(path);
  }

  text(path: string): string | undefined {
    const file = this.get(path);
    return file && textOf(file.bytes);
  }

  /** Every file below a folder, at any depth; the empty string is the root. */
  under(folder: string): readonly PackFile[] {
    if (folder === '') return this.files;
    const start = this.#firstFrom(`${folder}/`);
    let end = start;
    while (end < this.files.length && isUnder((this.files[end] as PackFile).path, folder)) end++;
    return this.files.slice(start, end);
  }

  with(files: Iterable<PackFile>): FileTree {
    return new FileTree([...this.files, ...files]);
  }

  get totalBytes(): number {
    return this.files.reduce((sum, file) => sum + file.bytes.length, 0);
  }

  #firstFrom(path: string): number {
    let low = 0;
    let high = this.files.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (comparePaths((this.files[middle] as PackFile).path, path) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export function hasShebang(bytes: Uint8Array): boolean {
  return bytes[0] === 0x23 && bytes[1] === 0x21;
}

export function textFile(path: string, text: string): PackFile {
  return { path, bytes: Buffer.from(text), executable: false };
}

/**
 * Allocates buffers in shared memory, which worker threads can read without a copy. The slabs start small and grow, so
 * that a small pack does not trigger garbage collection. Each buffer starts at a multiple of 8 bytes, where V8 copies
 * much faster.
 */
export function sharedAllocator(): (size: number) => Buffer {
  let slab = new SharedArrayBuffer(0);
  let used = 0;
  let total = 0;
  return (size) => {
    const aligned = Math.ceil(size / 8) * 8;
    total += aligned;
    if (used + aligned > slab.byteLength) {
      slab = new SharedArrayBuffer(Math.max(aligned, MIB / 16, Math.min(total, 16 * MIB)));
      used = 0;
    }
    used += aligned;
    return Buffer.from(slab, used - aligned, size);
  };
}
