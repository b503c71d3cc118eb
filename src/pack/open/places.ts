import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Locator } from '../../core/finding.js';
import { isUnder, lineage } from '../../core/paths.js';
import { type PinHolder, RECIPE_FILE } from '../../core/recipe.js';
import type { FileTree } from '../../core/tree.js';
import { kindOf } from '../../host/files.js';
import { DISTRIBUTION_PATH } from '../assemble/distribution.js';

export function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}

/** A path on disk as a tree that is read from `root` would name it. */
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

/** The shared skill that a pack's path lies in, else the pack itself, and the rest of that path. */
export function holderOf(holders: readonly PinHolder[], path: string): [holder: PinHolder, rest: string] {
  const holder = holders.findLast(({ prefix }) => path === prefix || isUnder(path, prefix)) as PinHolder;
  return [holder, path.slice(holder.prefix.length).replace(/^\//, '')];
}

/** Where a shared skill lies in the pack's folder. Undefined for one elsewhere, and for the pack itself. */
export function placeInPack(holders: readonly PinHolder[], { root, prefix }: PinHolder): string | undefined {
  const pack = holders[0]?.root ?? root;
  return prefix !== '' && isInside(pack, root) ? pathFrom(pack, root) : undefined;
}

/** What does not exist is placed at the nearest folder that does. */
export function folderLocator(root: string, tree?: FileTree): Locator {
  return (path) => {
    const candidates = [tree && readFrom(tree, path), ...lineage(path).map((part) => join(root, part))];
    const index = candidates.findIndex((location) => location !== undefined && kindOf(location) !== 'missing');
    return [{ location: candidates[index] ?? root, exact: index === 0 || index === 1 }];
  };
}

/** What the build generates, or takes from outside the checkout, is placed at the recipe that asks for it. */
export function packLocator(root: string, holders: readonly PinHolder[] = [], tree?: FileTree): Locator {
  return (path) => {
    const [holder, rest] = holders.length > 0 ? holderOf(holders, path) : [{ root, recipeFile: RECIPE_FILE }, path];
    const own = path === '.' ? [] : [tree && readFrom(tree, path), join(holder.root, rest)];
    const recipes = [join(holder.root, holder.recipeFile), join(root, RECIPE_FILE), join(root, DISTRIBUTION_PATH)];
    return [
      ...own.flatMap((location) => (location ? [{ location, exact: true }] : [])),
      ...recipes.map((location) => ({ location, exact: false })),
    ].filter(({ location }) => kindOf(location) !== 'missing');
  };
}

/** The name on disk may differ from the tree's in letter case or Unicode form. */
function readFrom(tree: FileTree, path: string): string | undefined {
  const file = tree.get(path) ?? tree.under(path).find(({ location }) => location);
  const steps = file?.path.slice(path.length).replace(/[^/]+/g, '..') ?? '';
  return file?.location && join(file.location, steps);
}
