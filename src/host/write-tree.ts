import { mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { folderOf } from '../model/paths.js';
import type { PackFile } from '../model/tree.js';
import { kindOf, listFolder, remove, temporaryName } from './files.js';

/** The folder appears whole or not at all. */
export function createFolder(root: string, files: readonly PackFile[]): void {
  mkdirSync(dirname(root), { recursive: true });
  staged(temporaryName(root), files, (staging) => renameSync(staging, root));
}

/**
 * Changes the named files of a folder and touches no other. Everything is written aside first, so a full disk changes
 * nothing; each file then arrives whole, in the order given.
 */
export function updateFolder(root: string, files: readonly PackFile[], removed: readonly string[] = []): void {
  for (const name of listFolder(root).filter(isStagingName)) remove(join(root, name));
  staged(temporaryName(join(root, 'unpacking')), files, (staging) => {
    for (const path of removed) rmSync(join(root, path));
    for (const path of removed) removeEmptyFolders(root, folderOf(path));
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

function staged(staging: string, files: readonly PackFile[], commit: (staging: string) => void): void {
  try {
    for (const folder of new Set(files.map(({ path }) => folderOf(path))))
      mkdirSync(join(staging, folder), { recursive: true });
    for (const { path, bytes, executable } of files)
      writeFileSync(join(staging, path), bytes, { mode: executable ? 0o755 : 0o644, flag: 'wx' });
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

function removeEmptyFolders(root: string, folder: string): void {
  if (folder === '') return;
  try {
    rmdirSync(join(root, folder));
  } catch (error) {
    if (!['ENOTEMPTY', 'EEXIST', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return;
  }
  removeEmptyFolders(root, folderOf(folder));
}
