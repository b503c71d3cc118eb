import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { readIfPresent, remove, removeEmptyFolders, writeAtomically } from './files.js';

export interface FileWrite {
  path: string;
  /** Undefined removes the file. */
  bytes: Buffer | undefined;
  /** Without one, a file that exists keeps its own. */
  mode?: number | undefined;
}

/** Writes each file atomically and in order. If one fails, those before it are put back. */
export function writeTogether(writes: readonly FileWrite[]): void {
  const undo: FileWrite[] = [];
  try {
    for (const write of writes) {
      const bytes = readIfPresent(write.path);
      if (write.bytes ? bytes?.equals(write.bytes) : bytes === undefined) continue;
      const mode = bytes && statSync(write.path).mode & 0o777;
      apply({ ...write, mode: write.mode ?? mode });
      undo.push({ path: write.path, bytes, mode });
    }
  } catch (error) {
    for (const write of undo.reverse()) apply(write);
    throw error;
  }
}

function apply({ path, bytes, mode }: FileWrite): void {
  if (bytes === undefined) {
    remove(path);
    removeEmptyFolders(dirname(path));
  } else writeAtomically(path, bytes, mode);
}
