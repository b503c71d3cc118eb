import { join } from 'node:path';
import { hermesNames } from '../../core/hermes-facts.js';
import { LIMITS } from '../../core/limits.js';
import { baseName, comparePaths, folderOf, lineage } from '../../core/paths.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { BUNDLED_RECORD } from '../../hermes/profile-skills.js';
import { kindOf } from '../../host/files.js';
import { readFolder } from '../../host/read-folder.js';
import { inLayout } from '../../pack/layout.js';
import { CONFIG_PATH, JOBS_PATH } from './payload.js';
import { ENV_EXAMPLE_PATH } from './variables.js';

/**
 * Lists the files that the operator added to a profile, in the folders where a pack can have files. No file is opened.
 * Secrets, memories, sessions, caches and Hermes's bundled skills are not listed.
 */
export function listAdditions(root: string, shipped: ReadonlySet<string>): string[] {
  const roots = new Set(['plugins', ...[...shipped].map((path) => path.split('/', 1)[0])]);
  const hasBundled = kindOf(join(root, BUNDLED_RECORD)) === 'file';
  const bundled = new Set([
    ...hermesNames('bundledSkills').keys(),
    ...hermesNames('bundledFolders').keys(),
    'DESCRIPTION.md',
  ]);
  const shippedFolders = new Set([...shipped].flatMap((path) => lineage(folderOf(path))));
  // A bundled skill is in skills/ or in a category. A folder of that name inside one of the pack's skills is not one.
  const isBundled = (path: string): boolean =>
    hasBundled &&
    path.startsWith('skills/') &&
    bundled.has(baseName(path)) &&
    !shippedFolders.has(path) &&
    !lineage(path).some((folder) => shipped.has(`${folder}/SKILL.md`));
  const added: string[] = [];
  readFolder(root, {
    wanted({ path, name, kind }) {
      const names = path.split('/');
      const isContent = names[0] !== 'cron' && (roots.has(names[0]) || inLayout(path));
      const isState = unwantedEntry(name, kind === 'folder', folderOf(path) === '') !== undefined;
      if (!isContent || isState || isBundled(path)) return false;
      if (kind === 'folder' && names.length < LIMITS.depth) return true;
      if (!shipped.has(path) && ![CONFIG_PATH, JOBS_PATH, ENV_EXAMPLE_PATH].includes(path)) added.push(path);
      return false;
    },
  });
  return added.sort(comparePaths);
}
