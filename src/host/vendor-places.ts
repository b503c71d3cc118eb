import { lstatSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { environmentVariable } from './environment.js';
import { remove } from './files.js';

export function cacheFolder(): string {
  const base = environmentVariable('XDG_CACHE_HOME') ?? environmentVariable('LOCALAPPDATA');
  return resolve(environmentVariable('PACK_CACHE_DIR') ?? join(base ?? join(homedir(), '.cache'), 'packwright'));
}

/** Lends an empty private folder, and removes it afterwards. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'pack-fetch-'));
  try {
    return await use(folder);
  } finally {
    remove(folder);
  }
}

export function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

/** The first part of a relative path that exists but is no real folder: a write would leave the tree there. */
export function obstacleOnTheWay(root: string, path: string): string | undefined {
  const names = path.split('/');
  return names
    .map((_, index) => names.slice(0, index + 1).join('/'))
    .find((part) => lstatSync(join(root, part), { throwIfNoEntry: false })?.isDirectory() === false);
}
