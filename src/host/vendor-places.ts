import { lstatSync, mkdtempSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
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

/** The first part of a relative path that is a symbolic link: a write through it would leave the tree. */
export function linkOnTheWay(root: string, path: string): string | undefined {
  let walked = '';
  for (const name of path.split('/')) {
    walked += walked === '' ? name : `/${name}`;
    const stats = lstatSync(join(root, walked), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats?.isSymbolicLink() ? walked : undefined;
  }
  return undefined;
}
