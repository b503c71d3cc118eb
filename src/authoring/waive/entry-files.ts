import { join, resolve } from 'node:path';
import { memoized } from '../../core/memoized.js';
import { ANSWERS_FILE, RECIPE_FILE } from '../../core/recipe.js';
import type { StoredWaiver } from '../../core/waivers.js';
import { kindOf } from '../../host/files.js';
import { nearestGitEntry } from '../../host/git-queries.js';
import { installedPath } from '../../host/installation.js';
import { foldersUp, hasAnswers, isBuiltFrom } from '../../pack/answers/load.js';
import { isDistribution, isPack } from '../../pack/locate.js';
import { isInside, pathFrom, sourceFolderOf } from '../../pack/open/places.js';
import type { Target } from '../../pack/open/target.js';
import type { OpenFinding } from './select.js';

/** An answer or waiver, and the path of the file that it is stored in. */
export interface EntryInFile {
  location: string;
  entry: StoredWaiver;
}

/** The pack that contains a folder or, if there is none, the shared skill that contains it. */
export function owningSource(folder: string): string | undefined {
  const above = foldersUp(folder);
  return above.find((each) => isPack(each) || isDistribution(each)) ?? above.find(isBuiltFrom);
}

/** Whether a change to a shared skill would be committed in the same repository as the pack that shares it. */
export function isCommittedWith(pack: string, skill: string): boolean {
  const isInstalled =
    isInside(installedPath('templates'), skill) || /(?:^|\/)node_modules\//.test(pathFrom(pack, skill));
  return !isInstalled && nearestGitEntry(resolve(pack)) === nearestGitEntry(resolve(skill));
}

/**
 * Returns a function that gives the folder whose answers file should cover a path. The folder is chosen so that the
 * answer applies both to this scan and to any later build.
 */
function answersFolderFinder({ root, source, sharedSkills = [], partial }: Target): (path: string) => string {
  if (source) {
    const answersFolderOf = memoized((skill) =>
      resolve(isInside(root, skill) || !isCommittedWith(root, skill) ? root : skill),
    );
    return (path) => answersFolderOf(sourceFolderOf(source.sourceFolders, path)[0].root);
  }
  const answersFolderOf = memoized((folder) => {
    const above = foldersUp(folder);
    // A scan of single files has no top folder, so it uses the nearest answers file that already exists.
    const inUse = partial ? above.find(hasAnswers) : undefined;
    return above.find((each) => sharedSkills.includes(each)) ?? owningSource(folder) ?? inUse ?? resolve(root);
  });
  return (path) => answersFolderOf(resolve(root, path, kindOf(join(root, path)) === 'folder' ? '.' : '..'));
}

function onDisk({ root, source }: Target, path: string): string {
  const [owner, rest] = source ? sourceFolderOf(source.sourceFolders, path) : [{ root }, path];
  return resolve(owner.root, rest);
}

/**
 * Whether a finding gets an answer, which covers its value in any file, and not a waiver for one file. A question gets
 * an answer, unless it was selected by its place in a pack that has a pack.yaml.
 */
export function getsAnswer({ part, found }: OpenFinding, byPlace: boolean): boolean {
  // Only a finding that belongs to a question has a topic.
  return found.topic !== undefined && !(byPlace && hasRecipe(part.target));
}

function hasRecipe({ kind, root }: Target): boolean {
  return kind === 'pack' && isPack(root);
}

/** Makes the answer or waiver for each finding, and decides which file stores it. */
export function entriesFor(selected: readonly OpenFinding[], reason: string, byPlace: boolean): EntryInFile[] {
  const finders = new Map(
    [...new Set(selected.map(({ part }) => part))].map((part) => [part, answersFolderFinder(part.target)]),
  );
  return selected.map((open) => {
    const { target } = open.part;
    const { code: rule, path, digest = '' } = open.found;
    const isAnswer = getsAnswer(open, byPlace);
    if (!isAnswer && hasRecipe(target))
      return { location: resolve(target.root, RECIPE_FILE), entry: { rule, path, digest, reason } };
    const answersFolder = finders.get(open.part)?.(path) as string;
    const place = isAnswer ? {} : { path: pathFrom(answersFolder, onDisk(target, path)) || '.' };
    return { location: join(answersFolder, ANSWERS_FILE), entry: { rule, ...place, digest, reason } };
  });
}
