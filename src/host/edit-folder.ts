import { chmodSync, existsSync, lstatSync, mkdirSync, mkdtempSync, realpathSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { PackError } from '../core/errors.js';
import { environmentVariable } from './environment.js';
import { kindOf, listFolder, remove, removeEmptyFolders, writeAtomically } from './files.js';
import { type NewFile, writeNewFiles } from './write-tree.js';

function entryAt(path: string): Stats | undefined {
  return kindOf(dirname(path)) === 'folder' ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
}

export function isTaken(path: string): boolean {
  return entryAt(path) !== undefined;
}

/** The path with every link resolved, whether or not it exists yet. */
export function realLocation(path: string): string {
  const full = resolve(path);
  return existsSync(full) ? realpathSync(full) : join(realLocation(dirname(full)), basename(full));
}

/** Where a tree's path lies on disk, whose names may not be in NFC. Refuses a way that leads through a link. */
export function locationIn(root: string, path: string): string {
  return path.split('/').reduce((folder, name) => {
    const spelled = isTaken(join(folder, name))
      ? name
      : listFolder(folder).find((item) => item.normalize('NFC') === name);
    const location = join(folder, spelled ?? name);
    if (entryAt(location)?.isSymbolicLink())
      throw new PackError('conflict', 'a file to be written lies behind a symbolic link, so nothing was changed');
    return location;
  }, root);
}

export function modeOf(location: string): number | undefined {
  const stats = entryAt(location);
  return stats && stats.mode & 0o777;
}

/** Gives the file exactly this mode, or else the one that it has. */
export function replaceFile(location: string, bytes: Buffer | string, mode = modeOf(location)): void {
  writeAtomically(location, bytes, mode);
  if (mode !== undefined) chmodSync(location, mode);
}

/** Also removes the folders below `root` that this leaves empty. */
export function removeFile(root: string, location: string): void {
  remove(location);
  removeEmptyFolders(dirname(location), root);
}

/** Outside every repository and pack, and not in a cache, which the system may empty. */
export function originalsFolder(): string {
  const base = environmentVariable('XDG_STATE_HOME') ?? environmentVariable('LOCALAPPDATA');
  const state = environmentVariable('PACK_STATE_DIR') ?? join(base ?? join(homedir(), '.local', 'state'), 'packwright');
  return resolve(state, 'originals');
}

/** Copies files into a new folder that only this user can read, and returns it as it may be shown. */
export function keepOriginals(files: readonly NewFile[]): string {
  const parent = originalsFolder();
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  // Some people keep their whole home folder in git.
  if (!existsSync(join(parent, '.gitignore'))) writeAtomically(join(parent, '.gitignore'), '*\n');
  const folder = mkdtempSync(join(parent, `${new Date().toISOString().slice(0, 19).replaceAll(':', '')}-`));
  writeNewFiles(
    folder,
    files.map((file) => ({ ...file, mode: 0o600 })),
  );
  return folder.startsWith(homedir() + sep) ? `~${folder.slice(homedir().length)}` : folder;
}
