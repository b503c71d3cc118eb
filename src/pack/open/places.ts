import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Locator } from '../../core/finding.js';
import { isUnder, lineage } from '../../core/paths.js';
import { RECIPE_FILE, type SourceFolder } from '../../core/recipe.js';
import type { FileTree } from '../../core/tree.js';
import { kindOf } from '../../host/files.js';
import { DISTRIBUTION_PATH } from '../assemble/distribution.js';

export function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}

/** Converts a location on disk to the path that it has in a tree read from `root`. */
export function pathFrom(root: string, location: string): string {
  return slashed(relative(root, location)).normalize('NFC');
}

export function isInside(root: string, location: string): boolean {
  const path = slashed(relative(root, location));
  return !isAbsolute(path) && !/^\.\.(?:\/|$)/.test(path);
}

/** The working folder if it holds all of these files, else the nearest folder that does. */
export function commonFolder(files: readonly string[]): string {
  const holdsAll = (folder: string): boolean => files.every((file) => isInside(folder, file));
  if (holdsAll('.')) return '.';
  let folder = dirname(resolve(files[0] ?? '.'));
  while (!holdsAll(folder) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

/**
 * The source folder that a path in the pack comes from (a shared skill, or else the pack itself), and the path within
 * it.
 */
export function sourceFolderOf(
  sourceFolders: readonly SourceFolder[],
  path: string,
): [sourceFolder: SourceFolder, rest: string] {
  const sourceFolder = sourceFolders.findLast(({ prefix }) => path === prefix || isUnder(path, prefix)) as SourceFolder;
  return [sourceFolder, path.slice(sourceFolder.prefix.length).replace(/^\//, '')];
}

/** The source folders other than the pack's own. */
export function sharedSkillsAmong(sourceFolders: readonly SourceFolder[]): SourceFolder[] {
  return sourceFolders.filter(({ prefix }) => prefix !== '');
}

/** Where a shared skill lies in the pack's folder. Undefined for one elsewhere, and for the pack itself. */
export function placeInPack(
  sourceFolders: readonly SourceFolder[],
  { root, prefix }: SourceFolder,
): string | undefined {
  const pack = sourceFolders[0]?.root ?? root;
  return prefix !== '' && isInside(pack, root) ? pathFrom(pack, root) : undefined;
}

/** Maps a finding's path to its location in a plain folder. A missing path maps to its nearest existing parent. */
export function folderLocator(root: string, tree?: FileTree): Locator {
  return (path) => {
    const candidates = [tree && locationOnDisk(tree, path), ...lineage(path).map((part) => join(root, part))];
    const index = candidates.findIndex((location) => location !== undefined && kindOf(location) !== 'missing');
    // The first two candidates are the path itself, and the rest are its parents.
    return [{ location: candidates[index] ?? root, exact: index === 0 || index === 1 }];
  };
}

/**
 * Maps a finding's path to its location in a pack's source. A generated or fetched file is not on disk, so it maps to
 * the pack.yaml that asks for it.
 */
export function packLocator(root: string, sourceFolders: readonly SourceFolder[] = [], tree?: FileTree): Locator {
  return (path) => {
    const [sourceFolder, rest] =
      sourceFolders.length > 0 ? sourceFolderOf(sourceFolders, path) : [{ root, recipeFile: RECIPE_FILE }, path];
    const own = path === '.' ? [] : [tree && locationOnDisk(tree, path), join(sourceFolder.root, rest)];
    const recipes = [
      join(sourceFolder.root, sourceFolder.recipeFile),
      join(root, RECIPE_FILE),
      join(root, DISTRIBUTION_PATH),
    ];
    return [
      ...own.flatMap((location) => (location ? [{ location, exact: true }] : [])),
      ...recipes.map((location) => ({ location, exact: false })),
    ].filter(({ location }) => kindOf(location) !== 'missing');
  };
}

/**
 * The location from which a file or folder was read. Its name on disk may differ from its path in letter case or
 * Unicode form.
 */
function locationOnDisk(tree: FileTree, path: string): string | undefined {
  const file = tree.get(path) ?? tree.under(path).find(({ location }) => location);
  // Only files record a location, so a folder's is found by going up from a file inside it.
  const steps = file?.path.slice(path.length).replace(/[^/]+/g, '..') ?? '';
  return file?.location && join(file.location, steps);
}
