import { basename, dirname, resolve, sep } from 'node:path';
import { kindOf } from '../host/files.js';
import { RECIPE_FILE } from '../model/recipe.js';
import { type OpenOptions, openFolder, openTarget, type Target } from './target.js';

const LEADS_ITS_FOLDER =
  /\/(?:(?:SKILL|SOUL|instructions)\.md|(?:capability_schema_contract|protocol|distribution)\.yaml)$/;
const ONE_FOLDER_DOWN = /\/(?:schemas\/[^/]+\.ya?ml|cron\/jobs\.json)$/;
const STANDS_ALONE = /\.(?:md|json|ya?ml)$/i;

/** Editors and commit hooks pass the file that changed. One that is part of a whole stands for that whole. */
export function openPart(path: string, options: OpenOptions = {}): Promise<Target> {
  if (kindOf(path) !== 'file' || basename(path) === RECIPE_FILE) return openTarget(path, options);
  const full = resolve(path);
  const slashed = full.replaceAll(sep, '/');
  if (LEADS_ITS_FOLDER.test(slashed)) return openTarget(dirname(full), options);
  if (ONE_FOLDER_DOWN.test(slashed)) return openTarget(dirname(dirname(full)), options);
  return STANDS_ALONE.test(path) ? openFolder(dirname(full), options, basename(path)) : openTarget(path, options);
}
