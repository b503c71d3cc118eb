import { accessSync, constants, readFileSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, PackError } from '../../core/errors.js';
import { baseName, folderOf, foldPath } from '../../core/paths.js';
import { kindOf, listFolder, realPath, sha256OfFile } from '../files.js';
import { renewLocks } from '../lock.js';
import { entryAt } from './disk.js';

/**
 * One file to write, rename or remove. A "plan" is a list of these, which is applied as a whole or not at all. A path
 * may be removed by one entry and written by a later one.
 */
export interface FileChange {
  /** Relative to the root, with "/". */
  path: string;
  /** The file as it was read; absent for a new one. */
  before?: Buffer | undefined;
  /** A hash to compare with instead of `before`, for a file that may be large. */
  beforeSha256?: string | undefined;
  /** Absent for a file that is removed. */
  after?: Buffer | undefined;
  /** The content of a large file in pieces, to use instead of `after`, so that they need not be joined in memory. */
  pieces?: readonly Uint8Array[];
  /** The path of a file from `stageFile`, to use instead of `after`. */
  staged?: string;
  renamedTo?: string | undefined;
  /** The mode of a new file, before the umask is applied. An existing file keeps its mode. */
  mode?: number | undefined;
  /** Sets or clears the execute bits of a file that exists. */
  executable?: boolean | undefined;
  /** Replace whatever file is at the path, without comparing it with `before`. */
  overwrite?: boolean;
  /** If the path is a link, its target is edited, wherever that lies. */
  followLink?: boolean;
  /** The old file is the user's own work, so it is backed up in the originals folder. */
  keepOriginal?: boolean;
}

/** Maps a folder in the plan to its real location, for folders outside the root, such as a pack's shared skills. */
export type OutsideFolders = ReadonlyMap<string, string>;

/** A file to remove or to write, and where on the disk. */
export interface Placed {
  change: FileChange;
  location: string;
  /** The existing file that is removed or replaced. A replacement inherits its mode and owner. */
  old: Stats | undefined;
  action: 'remove' | 'create' | 'replace';
}

/**
 * Checks that every change can be made, and resolves it to a location on disk. Removals come first, because a new
 * folder may take the name of a removed file.
 */
export function placeChanges(root: string, changes: readonly FileChange[], outside?: OutsideFolders): Placed[] {
  const places = new Places(root, outside);
  const isWrite = ({ after, pieces, staged }: FileChange): boolean => (after ?? pieces ?? staged) !== undefined;
  const removals = changes.flatMap((change) => (isWrite(change) && !change.renamedTo ? [] : places.removal(change)));
  const oldFiles = new Map(removals.map(({ change, old }) => [change.path, old]));
  return removals.concat(changes.filter(isWrite).map((change) => places.write(change, oldFiles.get(change.path))));
}

/** Resolves and checks the paths of one plan. It caches folders, so that each is examined only once. */
class Places {
  readonly #folders = new Map<string, string>();
  readonly #spellings = new Map<string, Map<string, string>>();
  readonly #writable = new Set<string>();
  /**
   * The files that the plan removes, by inode and case-folded path. On a case-insensitive disk, one file has several
   * names.
   */
  readonly #removed = new Set<string>();

  constructor(root: string, outside: OutsideFolders = new Map()) {
    this.#folders.set('', root);
    for (const [path, location] of outside) this.#folders.set(path, realPath(location));
  }

  removal(change: FileChange): Placed[] {
    const location = this.#locate(change.path);
    const old = this.#fileAt(location, change.path);
    expectAsRead(change, location, old);
    if (!old) return [];
    this.#expectWritable(dirname(location));
    this.#removed.add(`${old.ino} ${foldPath(location)}`);
    return [{ change, location, old, action: 'remove' }];
  }

  write(change: FileChange, removed: Stats | undefined): Placed {
    const path = change.renamedTo ?? change.path;
    const named = this.#locate(path);
    const location = change.followLink && kindOf(named) === 'file' ? realPath(named) : named;
    const old = this.#fileAt(location, path);
    expectAsRead(change.renamedTo ? { path } : change, location, old);
    this.#expectWritable(dirname(location));
    return { change, location, old: old ?? removed, action: old ? 'replace' : 'create' };
  }

  #locate(path: string): string {
    renewLocks();
    const name = baseName(path);
    if (['', '.', '..'].includes(name)) throw new PackError('internal', `${path} is not a path within a folder`);
    const folder = this.#folder(folderOf(path));
    if (!/[^ -~]/.test(name)) return join(folder, name);
    // Our paths are in Unicode NFC, but names on disk may be in another form.
    if (!this.#spellings.has(folder))
      this.#spellings.set(folder, new Map(listFolder(folder).map((item) => [item.normalize('NFC'), item])));
    return join(folder, this.#spellings.get(folder)?.get(name) ?? name);
  }

  #folder(path: string): string {
    const known = this.#folders.get(path);
    if (known !== undefined) return known;
    const location = this.#locate(path);
    const stats = entryAt(location);
    if (stats && !stats.isDirectory() && !this.#isGone(location, stats)) throw inTheWay(path, stats);
    this.#folders.set(path, location);
    return location;
  }

  #fileAt(location: string, path: string): Stats | undefined {
    const stats = entryAt(location);
    if (!stats || this.#isGone(location, stats)) return undefined;
    if (!stats.isFile()) throw inTheWay(path, stats);
    return stats;
  }

  /** Whether the plan's removals leave no file here. */
  #isGone(location: string, stats: Stats | undefined = entryAt(location)): boolean {
    if (!stats?.isDirectory()) return this.#removed.has(`${stats?.ino} ${foldPath(location)}`);
    return listFolder(location).every((name) => this.#isGone(join(location, name)));
  }

  #expectWritable(folder: string): void {
    if (this.#writable.has(folder)) return;
    if (kindOf(folder) !== 'folder') this.#expectWritable(dirname(folder));
    else if (!isWritable(folder))
      throw new PackError('EACCES', `${folder} is not writable, so nothing was changed`, 'Check its permissions.');
    this.#writable.add(folder);
  }
}

export function isWritable(folder: string): boolean {
  return attempt(() => accessSync(folder, constants.W_OK) ?? true) === true;
}

function expectAsRead(change: FileChange, location: string, there: Stats | undefined): void {
  const { path, before, beforeSha256, overwrite } = change;
  const isNew = !before && !beforeSha256;
  const isSame = (): boolean =>
    before ? readFileSync(location).equals(before) : sha256OfFile(location) === beforeSha256;
  if (overwrite || (isNew ? !there : there && isSame())) return;
  if (isNew) throw inTheWay(path, there);
  throw new PackError('conflict', `${path} was edited meanwhile, so nothing was changed`, 'Run the command again.');
}

function inTheWay(path: string, stats: Stats | undefined): PackError {
  return stats?.isSymbolicLink()
    ? new PackError(
        'conflict',
        `${path} is a symbolic link, so nothing was changed`,
        'Replace the link with a real file or folder.',
      )
    : new PackError(
        'conflict',
        `another file or folder is already at ${path}, so nothing was changed`,
        'Move it away and run the command again.',
      );
}
