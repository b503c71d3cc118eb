import { resolve } from 'node:path';
import { baseName, folderOf, isUnderAny, lineage } from '../../core/paths.js';
import { ANSWERS_FILE, type SourceFolder } from '../../core/recipe.js';
import { DEFAULT_OUTPUT } from '../../core/release-names.js';
import type { LeftOut } from '../../core/subject.js';
import { UNWANTED_REASONS } from '../../core/unwanted.js';
import type { Waiver } from '../../core/waivers.js';
import { sourceFolderOf } from '../open/places.js';
import { type Answers, foldersWithAnswers, packAnswers } from './load.js';

/**
 * Loads the answers files in a pack's subfolders. Those in vendored folders are ignored, because an upstream cannot
 * answer for the pack.
 */
export function innerAnswers(
  sourceFolders: readonly SourceFolder[],
  leftOut: readonly LeftOut[],
  vendored: readonly string[],
): Answers {
  const known = new Set(foldersWithAnswers(sourceFolders));
  const folders = leftOut
    .filter(({ path }) => baseName(path) === ANSWERS_FILE && !isUnderAny(path, vendored))
    .map(({ path }) => sourceFolderOf(sourceFolders, folderOf(path)))
    .map(([{ root }, rest]) => resolve(root, rest));
  return packAnswers(
    sourceFolders,
    [...new Set(folders)].filter((folder) => !known.has(folder)),
  );
}

const OUR_OWN = ['.gitignore', '.gitattributes', '.pack.schema.json', 'distribution.yaml', `${DEFAULT_OUTPUT}/`];

/**
 * Marks the waivers that may apply to files that this build leaves out, so that they are not reported as stale. A
 * commit hook, or a build with `--with`, can still need them.
 */
export function markUsedElsewhere(waivers: readonly Waiver[], leftOut: readonly LeftOut[]): Waiver[] {
  const unwanted = Object.values(UNWANTED_REASONS);
  const unread = new Set(
    leftOut
      .filter(({ path, reason }) => !unwanted.includes(reason) && !OUR_OWN.includes(path))
      .map(({ path }) => path.replace(/\/$/, '')),
  );
  if (unread.size === 0) return [...waivers];
  const holdingUnread = new Set(['', ...[...unread].flatMap(lineage)]);
  const reachesFurther = ({ path, under = '' }: Waiver): boolean =>
    lineage(path ?? under).some((part) => unread.has(part)) || (path === undefined && holdingUnread.has(under));
  return waivers.map((waiver) => ({ ...waiver, reachesFurther: reachesFurther(waiver) }));
}
