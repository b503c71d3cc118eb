import { baseName, foldPath, lineage } from '../../core/paths.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import type { KeptNames } from './kept-names.js';
import type { Rewriter } from './rewrites.js';

/**
 * Applies the private list's `rewrite` entries to each name in the path below `folder`, except for names that something
 * else depends on.
 */
export function renamedPath(path: string, folder: string, rewriter: Rewriter, keptNames: KeptNames): string {
  const isKept = (name: string): boolean => [name, ...name.split('.')].some((part) => keptNames.has(part));
  const depth = lineage(folder).length;
  return path
    .split('/')
    .map((name, index) => (index < depth || name === RECIPE_FILE || isKept(name) ? name : rewriter.path(name)))
    .join('/');
}

export interface Move {
  path: string;
  /** The path that the rewrites would give the file. */
  wanted: string;
  /** Whether this fix is allowed to rename the file. */
  canMove: boolean;
}

/** The names of the files and folders that will not be renamed. Links to them must not be rewritten either. */
export function namesThatStay(moves: readonly Move[]): string[] {
  // Two files must not end up at one path, so a path belongs to whatever has it now, or else to the first to want it.
  const owners = new Map(moves.flatMap(({ path }) => lineage(path).map((part) => [foldPath(part), part])));
  return moves.flatMap(({ path, wanted, canMove }) => {
    const targets = lineage(wanted);
    return lineage(path).flatMap((part, depth) => {
      const target = targets[depth] as string;
      if (!owners.has(foldPath(target))) owners.set(foldPath(target), part);
      const isRenamed = canMove && baseName(target) !== baseName(part) && owners.get(foldPath(target)) === part;
      return isRenamed ? [] : baseName(part);
    });
  });
}
