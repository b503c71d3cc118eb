import { basename, join, resolve } from 'node:path';
import { baseName, folderOf, isUnder, joinPath, lineage } from '../../core/paths.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { isToolState, owningFolder, SOUL_FILE } from '../../core/skills.js';
import { FileTree } from '../../core/tree.js';
import type { Waiver } from '../../core/waivers.js';
import { loadRecipe } from '../recipe/recipe.js';
import { openTarget } from './open.js';
import type { OpenOptions, Target } from './target.js';

/** A pack or profile inside a plain folder. It is a separate agent, so it is checked on its own. */
export interface Member {
  folder: string;
  target: Target;
}

/** The folders of the packs and profiles below a plain folder, outermost only. */
export function memberFolders({ kind, tree, root, remote }: Target): string[] {
  if (kind !== 'folder' || tree.get(SOUL_FILE)) return [];
  // Other tools have a pack.yaml too.
  const isPack = (folder: string): boolean =>
    tree.under(joinPath(folder, 'skills')).length > 0 || (!remote && !!loadRecipe(join(root, folder)).value);
  const marks = tree.files.filter(({ path }) => [SOUL_FILE, RECIPE_FILE].includes(baseName(path)));
  const folders = new Set(
    marks
      .filter(({ path }) => folderOf(path) !== '' && !isToolState(path) && owningFolder(tree, path) === undefined)
      .filter(({ path }) => baseName(path) === SOUL_FILE || isPack(folderOf(path)))
      .map(({ path }) => folderOf(path)),
  );
  return [...folders].filter((folder) => !lineage(folderOf(folder)).some((outer) => folders.has(outer)));
}

/** Opens each member as if the user had named it alone. */
export async function openMembers(whole: Target, folders: readonly string[], options: OpenOptions): Promise<Member[]> {
  const members: Member[] = [];
  for (const folder of folders) {
    const target = whole.remote
      ? subfolder(whole, folder)
      : await openTarget(resolve(whole.root, folder), { ...options, ignoreUnknownChoices: true });
    members.push({ folder, target });
  }
  return members;
}

function subfolder(whole: Target, folder: string): Target {
  const files = whole.tree.under(folder).map((file) => ({ ...file, path: file.path.slice(folder.length + 1) }));
  const isAt = (path: string, outer: string): boolean => path === outer || isUnder(path, outer);
  const inner = (path: string): string => path.slice(folder.length + 1);
  const waivers = whole.waivers.flatMap((waiver): Waiver | [] => {
    const { path, under = '' } = waiver;
    if (path !== undefined) return isAt(path, folder) ? { ...waiver, path: inner(path) || '.' } : [];
    return isAt(under, folder) || isUnder(folder, under) ? { ...waiver, under: inner(under) } : [];
  });
  return { ...whole, name: basename(folder), tree: new FileTree(files), findings: [], waivers };
}

/** A copy of a target without the files that `isGone` matches, and without their findings. */
export function without(target: Target, isGone: (path: string) => boolean): Target {
  const tree = new FileTree(target.tree.files.filter(({ path }) => !isGone(path)));
  const waivers = target.waivers.map((waiver) => ({ ...waiver, reachesFurther: true }));
  return { ...target, tree, waivers, findings: target.findings.filter(({ path }) => !isGone(path)) };
}
