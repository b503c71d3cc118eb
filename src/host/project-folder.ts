import { closeSync, type Dirent, existsSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from '../core/limits.js';
import { comparePaths, joinPath } from '../core/paths.js';
import { textOf } from '../core/text.js';
import { folderEntries, kindOf } from './files.js';

const MOST_PATHS = 10_000;
const NOT_THE_PROJECTS_OWN = /^(?:\.|node_modules$|vendor$|target$|venv$)/;

/** Reads a user's project on demand, so that it can be of any size. Only the first MiB of a file is read. */
export class ProjectFolder {
  readonly #listings = new Map<boolean, string[]>();

  constructor(private readonly root: string) {}

  has(path: string): boolean {
    return existsSync(join(this.root, path));
  }

  text(path: string): string | undefined {
    const location = join(this.root, path);
    if (!this.has(path) || kindOf(location) !== 'file') return undefined;
    const descriptor = openSync(location, 'r');
    try {
      const start = Buffer.allocUnsafe(MIB);
      return textOf(start.subarray(0, readSync(descriptor, start)));
    } finally {
      closeSync(descriptor);
    }
  }

  /** The paths of the files at the top or, if `deep`, at any depth. The search stops at about `MOST_PATHS`. */
  paths(deep: boolean): string[] {
    const paths = this.#listings.get(deep) ?? this.#list(deep);
    this.#listings.set(deep, paths);
    return paths;
  }

  #list(deep: boolean): string[] {
    const paths: string[] = [];
    const folders = [''];
    for (const folder of folders) {
      if (paths.length + folders.length > MOST_PATHS) break;
      for (const entry of this.#entries(folder)) {
        if (!entry.isDirectory()) paths.push(joinPath(folder, entry.name));
        else if (deep && !NOT_THE_PROJECTS_OWN.test(entry.name)) folders.push(joinPath(folder, entry.name));
      }
    }
    return paths;
  }

  /** Skips unreadable subfolders. A project often has one that a container wrote as another user. */
  #entries(folder: string): Dirent[] {
    try {
      return folderEntries(join(this.root, folder)).sort((a, b) => comparePaths(a.name, b.name));
    } catch (error) {
      if (folder === '' || (error as NodeJS.ErrnoException).code !== 'EACCES') throw error;
      return [];
    }
  }
}
