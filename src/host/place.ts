import { closeSync, mkdirSync, openSync, readSync, realpathSync } from 'node:fs';

/** The one name of a file or folder, whatever links lead to it. */
export function realPath(path: string): string {
  return realpathSync.native(path);
}

export function makeFolder(path: string): void {
  mkdirSync(path, { recursive: true });
}

/** Up to `length` bytes from the start of a file. */
export function readStart(path: string, length: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const start = Buffer.alloc(length);
    return start.subarray(0, readSync(descriptor, start, 0, length, 0));
  } finally {
    closeSync(descriptor);
  }
}
