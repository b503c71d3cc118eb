import { join } from 'node:path';
import { finding, type RawFinding } from '../../core/finding.js';
import { joinPath, lineage } from '../../core/paths.js';
import { existsIn, kindOf } from '../../host/files.js';
import { gitStatusOf } from './status.js';

/** One finding for each outermost file or folder that a sparse checkout lacks. `prefix` is where `root` lies in the pack. */
export function checkSparse(root: string, absent: readonly string[], prefix = ''): RawFinding[] {
  const outermost = absent.map((path) => lineage(path).findLast((each) => !existsIn(root, each)) ?? path);
  return [...new Set(outermost)].map((path) => finding('source/not-checked-out', joinPath(prefix, path)));
}

/**
 * Like `checkSparse`, for the root of a repository that is not a pack. It does not run git if the clone was never
 * sparse.
 */
export async function checkSparseFolder(root: string): Promise<RawFinding[]> {
  // In a worktree or a submodule, .git is a file that points to the settings.
  if (!['.git', '.git/info/sparse-checkout'].some((path) => kindOf(join(root, path)) === 'file')) return [];
  const [git] = await gitStatusOf([root]);
  return checkSparse(root, git?.notCheckedOut ?? []);
}
