import { basename, dirname, join, resolve } from 'node:path';
import { PackError } from '../../core/errors.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { SKILL_FILE } from '../../core/skills.js';
import { kindOf } from '../../host/files.js';
import { findPack, nearestWith } from '../locate.js';
import { isGitUrl, urlIfBare } from '../remote/address.js';
import { isArchiveFile, openArchive } from './archive.js';
import { openFiles, openFolder } from './folder.js';
import { openGitUrl, publicUrl } from './git.js';
import { commonFolder, slashed } from './places.js';
import { openPack } from './source.js';
import type { OpenOptions, Part, Target } from './target.js';

export type { OpenOptions, PackSource, Part, Target } from './target.js';

/** One path or URL, or several. */
export type Input = string | readonly string[];

/** Reads a pack (by name or folder), any other folder, a file, an archive or a git URL. */
export async function openTarget(typed: string, options: OpenOptions = {}): Promise<Target> {
  const path = pathToOpen(typed, options);
  if (isGitUrl(path)) return openGitUrl(path, options);
  if (isPlainFile(path)) return openFiles(options.scrubbing ? commonFolder([path]) : dirname(path), [path], options);
  const kind = kindOf(path);
  if (kind === 'file' || kind === 'other') return openArchive(path, options);
  const location = findPack(path);
  if (location) return openPack(location, options);
  if (kind === 'missing') {
    const hint =
      'Give a path, or the name of a pack in packs/ below the current folder. For the current folder itself, give ".".';
    throw new PackError('not-found', `no such folder, archive, file or pack: ${path}`, hint);
  }
  return openFolder(path, options);
}

/**
 * Opens the inputs one at a time, so that only one is in memory. For a scrub, all the individual files become one
 * target.
 */
export async function* openEach(input: Input, options: OpenOptions = {}): AsyncGenerator<Part> {
  const named = [input].flat().map((typed) => pathToOpen(typed, options));
  const paths = [...new Map(named.map((path) => [resolve(path), path])).values()];
  if (paths.length === 0) throw new PackError('usage', 'name a pack, folder, file, archive or git URL');
  const files = new Set(options.scrubbing ? paths.filter(isPlainFile) : []);
  if (files.size > 0) {
    const root = commonFolder([...files]);
    yield {
      within: root === '.' || paths.length === 1 ? undefined : root,
      target: await openFiles(root, files, options),
    };
  }
  const isAlone = paths.length === 1;
  for (const path of paths.filter((each) => !files.has(each))) {
    const target = await openTarget(path, { ...options, ignoreUnknownChoices: !isAlone });
    yield { within: isAlone ? undefined : isGitUrl(path) ? publicUrl(path) : path, target };
  }
}

function isPlainFile(path: string): boolean {
  return kindOf(path) === 'file' && !isArchiveFile(path);
}

const MAIN_FILE_OF_FOLDER =
  /\/(?:(?:SKILL|SOUL|instructions)\.md|(?:capability_schema_contract|protocol|distribution)\.yaml)$/;
const ONE_FOLDER_DOWN = /\/(?:schemas\/[^/]+\.ya?ml|cron\/jobs\.json)$/;
const CHECKED_ALONE = /\.(?:json|ya?ml)$|\/adapters\/.*\.md$/i;

/**
 * Works out what to open for a path. Editors and commit hooks pass the file that changed, so a pack.yaml opens its
 * pack, and with `whole` a file of a skill opens the skill.
 */
function pathToOpen(path: string, { whole }: OpenOptions): string {
  if (kindOf(path) !== 'file') return urlIfBare(path);
  if (basename(path) === RECIPE_FILE) return dirname(path);
  if (!whole || isArchiveFile(path)) return path;
  const full = slashed(resolve(path));
  if (MAIN_FILE_OF_FOLDER.test(full)) return join(path, '..');
  if (ONE_FOLDER_DOWN.test(full)) return join(path, '../..');
  return CHECKED_ALONE.test(full) ? path : (nearestWith(SKILL_FILE, dirname(path)) ?? path);
}
