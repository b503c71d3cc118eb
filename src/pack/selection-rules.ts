import { posix } from 'node:path';
import { memoized } from '../core/memoized.js';
import { baseName, isUnder, joinPath, lineage } from '../core/paths.js';
import type { Recipe, SourceFolder } from '../core/recipe.js';
import { installedPath } from '../host/installation.js';
import type { FolderEntry } from '../host/read-folder.js';
import { folderOfReference, lockedEntries } from '../vendor/lock.js';
import { isPlumbing } from './git/plumbing.js';
import { type GitStatus, gitStatusOf, type Ignored, NOT_IN_GIT } from './git/status.js';
import { inLayout } from './layout.js';
import { isInside, placeInPack } from './open/places.js';
import { impliedIncludes } from './recipe/distribution.js';
import { neededByRootSkill } from './root-skill.js';
import type { SelectionRules } from './select.js';
import type { Globs } from './select-globs.js';

interface Pack {
  recipe: Recipe;
  sourceFolders: readonly SourceFolder[];
  globs: Globs;
}

// These are reasons for leaving a file out, as the author sees them.
export const PLUMBING = 'repository plumbing';
export const NOT_NEEDED = 'the skill does not refer to it; to ship it, list it under `include` in pack.yaml';

/**
 * The git status of each source folder. Git is not asked about the samples and skills that come with this tool, since
 * the tool may be installed in a folder that git ignores.
 */
export async function gitStatusOfSourceFolders(
  sourceFolders: readonly SourceFolder[],
  isSample: boolean,
): Promise<GitStatus[]> {
  const own = isSample ? [] : sourceFolders.filter(({ root }) => !isInside(installedPath('templates'), root));
  const statuses = await gitStatusOf(own.map(({ root }) => root));
  return sourceFolders.map((sourceFolder) => statuses[own.indexOf(sourceFolder)] ?? NOT_IN_GIT);
}

/** Builds the rules that decide which files ship from one source folder: the pack's own, or a shared skill's. */
export function selectionRulesFor(sourceFolder: SourceFolder, pack: Pack, git: GitStatus): SelectionRules {
  const { recipe, sourceFolders, globs } = pack;
  const within = placeInPack(sourceFolders, sourceFolder);
  const declared = [
    ...recipe.vendor.map(({ path }) => path),
    ...(recipe.contracts?.facts ? [recipe.contracts.facts] : []),
  ];
  const isNamed = explicitNameTest(sourceFolder, pack, within);
  const ignored = (entry: FolderEntry): Ignored | undefined => {
    const found = git.ignored(entry);
    return found && !isNamed(entry, found) ? found : undefined;
  };
  // An empty `prefix` means the pack's own folder. An empty `within` means a skill whose SKILL.md is at the root of
  // that folder.
  const furtherExclusions =
    sourceFolder.prefix === ''
      ? packExclusions(pack)
      : within === ''
        ? rootSkillExclusions(sourceFolder, pack, ignored)
        : undefined;
  const isAtTop = sourceFolder.prefix === '' || within === '';
  // For a skill at the root, bin/ and local/ may be the skill's own folders, so they do not count as plumbing.
  const leavesOut = (entry: FolderEntry): string | undefined =>
    recipe.repository && isAtTop && isPlumbing(entry.path) && !(within === '' && /^(?:bin|local)\b/.test(entry.path))
      ? PLUMBING
      : furtherExclusions?.(entry);
  return { prefix: sourceFolder.prefix, globs, declared, within, ignored, leavesOut, notCheckedOut: git.notCheckedOut };
}

/**
 * Returns a test for whether pack.yaml or pack.lock explicitly names a file that git ignores, so that it ships anyway.
 * A wide glob such as `data/**` is not enough, because one ignored file in that folder may be meant to stay private.
 */
function explicitNameTest(
  sourceFolder: SourceFolder,
  { recipe, sourceFolders, globs }: Pack,
  within: string | undefined,
): (entry: FolderEntry, ignored: Ignored) => boolean {
  let pinned: Set<string> | undefined;
  const impliedIn = memoized(impliedIncludes);
  // An implied glob does not count, because the author did not write it. It comes from a path that the README
  // mentions, which could be a private file.
  const isImplied = (glob: string): boolean =>
    recipe.repository === true && impliedIn(sourceFolders[0]?.root ?? '').includes(glob);
  return ({ path, kind }, ignored) => {
    const namingGlobs = [sourceFolder.prefix, ...(within === undefined ? [] : [within])].flatMap((folder) =>
      globs.naming(joinPath(folder, ignored.path), joinPath(folder, path), kind === 'folder'),
    );
    pinned ??= new Set(pinnedFiles(sourceFolder).flatMap(lineage));
    return pinned.has(path) || !namingGlobs.every(isImplied);
  };
}

/**
 * The vendored files that pack.lock pins. They are the upstream's bytes, so the build would fetch them again if they
 * were left out.
 */
function pinnedFiles(sourceFolder: SourceFolder): string[] {
  if (sourceFolder.references.length === 0) return [];
  const fetched = lockedEntries(sourceFolder).filter(({ type }) => type !== 'record');
  return fetched.flatMap(({ path, files }) => files.map((file) => joinPath(path, file.path)));
}

/**
 * Leaves a shared skill's folder out of the pack's own files. Otherwise an `include` for one of its files would ship
 * that file twice.
 */
function packExclusions({ sourceFolders, globs }: Pack): (entry: FolderEntry) => string | undefined {
  const skills = new Map(
    sourceFolders.map((sourceFolder) => [placeInPack(sourceFolders, sourceFolder), sourceFolder.prefix]),
  );
  return ({ path }) =>
    skills.has(path) && !inLayout(path) && !globs.matches('include', path) ? `ships as ${skills.get(path)}` : undefined;
}

/** For a skill at the root of the pack's folder, leaves out the files that the skill does not need. */
function rootSkillExclusions(
  { root, prefix, references }: SourceFolder,
  { globs, recipe }: Pack,
  ignored: (entry: FolderEntry) => Ignored | undefined,
): (entry: FolderEntry) => string | undefined {
  const matches = (key: 'include' | 'exclude', path: string): boolean =>
    globs.matches(key, joinPath(prefix, path), { skill: '', path });
  const vendored = [
    ...recipe.vendor.map(folderOfReference),
    ...references.map((reference) => posix.join(prefix, reference.path).replace(/\/$/, '')),
  ];
  const needed = neededByRootSkill(root, {
    name: baseName(prefix),
    mayShip: (entry) => !matches('exclude', entry.path) && ignored(entry)?.by !== 'gitignore',
    isIncluded: (path) =>
      matches('include', path) || vendored.some((folder) => isUnder(joinPath(prefix, path), folder)),
  });
  return ({ path }) => (needed.has(path) ? undefined : NOT_NEEDED);
}
