import { mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { folderOf } from '../core/paths.js';
import { kindOf, listFolder, remove, removeEmptyFolders, temporaryName } from './files.js';

export interface NewFile {
  path: string;
  bytes: Buffer;
  executable?: boolean;
  /** In place of 644, or 755 for an executable. The umask applies. */
  mode?: number | undefined;
}

/** The folder appears whole or not at all. It fails, rather than overwrites, if files have appeared under that name. */
export function createFolder(root: string, files: readonly NewFile[]): void {
  staged(temporaryName(root), files, (staging) => renameSync(staging, root));
}

/**
 * Changes the named files of a folder and touches no other. Everything is written aside first, so a full disk changes
 * nothing; each file then arrives whole, in the order given.
 */
export function updateFolder(root: string, files: readonly NewFile[], removed: readonly string[] = []): void {
  for (const name of listFolder(root).filter(isStagingName)) remove(join(root, name));
  staged(temporaryName(join(root, 'unpacking')), files, (staging) => {
    for (const path of removed) rmSync(join(root, path));
    for (const path of removed) removeEmptyFolders(dirname(join(root, path)), root);
    for (const { path } of files) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      if (kindOf(join(root, path)) === 'folder') removeEmptyTree(join(root, path));
      renameSync(join(staging, path), join(root, path));
    }
  });
}

/** What a killed `updateFolder` leaves behind. */
export function isStagingName(name: string): boolean {
  return /^\.unpacking\.\d+-[0-9a-f]+\.tmp$/.test(name);
}

/** Never overwrites. */
export function writeNewFiles(root: string, files: readonly NewFile[]): void {
  for (const folder of new Set(files.map(({ path }) => folderOf(path))))
    mkdirSync(join(root, folder), { recursive: true });
  for (const { path, bytes, executable, mode = executable ? 0o755 : 0o644 } of files)
    writeFileSync(join(root, path), bytes, { mode, flag: 'wx' });
}

function staged(staging: string, files: readonly NewFile[], commit: (staging: string) => void): void {
  try {
    writeNewFiles(staging, files);
    commit(staging);
  } finally {
    remove(staging);
  }
}

/** Fails on the first file, so it can lose nothing. */
function removeEmptyTree(folder: string): void {
  for (const name of listFolder(folder)) removeEmptyTree(join(folder, name));
  rmdirSync(folder);
}
