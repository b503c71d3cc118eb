import { MIB } from './limits.js';
import { comparePaths, isUnder } from './paths.js';
import { textOf } from './text.js';

export interface PackFile {
  /** Relative, with "/", without an archive's top folder. */
  readonly path: string;
  readonly bytes: Buffer;
  readonly executable: boolean;
  /** Where on disk it was read. */
  readonly location?: string | undefined;
}

/** Files in byte order. Every check reads one of these, whether it came from a folder or an archive. */
export class FileTree {
  readonly files: readonly PackFile[];
  readonly #byPath: ReadonlyMap<string, PackFile>;

  /** Of two files with one path, the later one stays. */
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
 * Hands out memory that worker threads can read without a copy. Its slabs grow with the content, so that a small pack
 * gives the garbage collector no reason to run. Files start on a word boundary, where V8 copies much faster.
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
