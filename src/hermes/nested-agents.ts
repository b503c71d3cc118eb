import { baseName, folderOf, isUnder, joinPath } from '../core/paths.js';
import { RECIPE_FILE } from '../core/recipe.js';
import { isToolState, owningFolder, SOUL_FILE } from '../core/skills.js';
import type { Subject } from '../core/subject.js';

/** The packs and profiles below a plain folder, outermost only. Each is an agent with a SOUL and names of its own. */
export function nestedAgents({ kind, tree }: Subject): string[] {
  if (kind !== 'folder' || tree.get(SOUL_FILE)) return [];
  const marksAgent = (path: string): boolean =>
    baseName(path) === SOUL_FILE ||
    (baseName(path) === RECIPE_FILE && tree.under(joinPath(folderOf(path), 'skills')).length > 0);
  const folders = tree.files
    .filter(({ path }) => marksAgent(path) && !isToolState(path) && owningFolder(tree, path) === undefined)
    .map(({ path }) => `${folderOf(path)}/`)
    .sort();
  const outermost: string[] = [];
  for (const folder of folders) {
    const last = outermost.at(-1);
    if (folder !== '/' && (last === undefined || !isUnder(folder, last))) outermost.push(folder.slice(0, -1));
  }
  return outermost;
}
