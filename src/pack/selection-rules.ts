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
  holders: readonly SourceFolder[];
  globs: Globs;
}

export const PLUMBING = 'repository plumbing';
export const NOT_NEEDED = 'the skill does not refer to it; `include` ships it';

/**
 * The git status of each source folder. Samples and skills that come with pack ignore git, since pack itself may be
 * installed in an ignored folder.
 */
export async function gitStatusOfSourceFolders(
  holders: readonly SourceFolder[],
  isSample: boolean,
): Promise<GitStatus[]> {
  const own = isSample ? [] : holders.filter(({ root }) => !isInside(installedPath('templates'), root));
  const statuses = await gitStatusOf(own.map(({ root }) => root));
  return holders.map((holder) => statuses[own.indexOf(holder)] ?? NOT_IN_GIT);
}

/** Builds the rules that decide which files ship from one source folder: the pack's own, or a shared skill's. */
export function selectionRulesFor(holder: SourceFolder, pack: Pack, git: GitStatus): SelectionRules {
  const { recipe, holders, globs } = pack;
  const within = placeInPack(holders, holder);
  const declared = [
    ...recipe.vendor.map(({ path }) => path),
    ...(recipe.contracts?.facts ? [recipe.contracts.facts] : []),
  ];
  const isNamed = namingTest(holder, pack, within);
  const ignored = (entry: FolderEntry): Ignored | undefined => {
    const found = git.ignored(entry);
    return found && !isNamed(entry, found) ? found : undefined;
  };
  const furtherExclusions =
    holder.prefix === ''
      ? packExclusions(pack)
      : within === ''
        ? rootSkillExclusions(holder, pack, ignored)
        : undefined;
  const isAtTop = holder.prefix === '' || within === '';
  const leavesOut = (entry: FolderEntry): string | undefined =>
    recipe.repository && isAtTop && isPlumbing(entry.path) && !(within === '' && /^(?:bin|local)\b/.test(entry.path))
      ? PLUMBING
      : furtherExclusions?.(entry);
  return { prefix: holder.prefix, globs, declared, within, ignored, leavesOut, notCheckedOut: git.notCheckedOut };
}

/**
 * Returns a test for whether pack.yaml or pack.lock explicitly names a file that git ignores, so that it ships anyway.
 * A wide glob such as `data/**` is not enough, because one ignored file in that folder may be meant to stay private.
 */
function namingTest(
  holder: SourceFolder,
  { recipe, holders, globs }: Pack,
  within: string | undefined,
): (entry: FolderEntry, ignored: Ignored) => boolean {
  let pinned: Set<string> | undefined;
  const impliedIn = memoized(impliedIncludes);
  // These globs are derived from what the README mentions, which could be a private file. The author did not choose
  // them.
  const isImplied = (glob: string): boolean =>
    recipe.repository === true && impliedIn(holders[0]?.root ?? '').includes(glob);
  return ({ path, kind }, ignored) => {
    const naming = [holder.prefix, ...(within === undefined ? [] : [within])].flatMap((folder) =>
      globs.naming(joinPath(folder, ignored.path), joinPath(folder, path), kind === 'folder'),
    );
    pinned ??= new Set(pinnedFiles(holder).flatMap(lineage));
    return pinned.has(path) || !naming.every(isImplied);
  };
}

/**
 * The vendored files that pack.lock pins. They are the upstream's bytes, so the build would fetch them again if they
 * were left out.
 */
function pinnedFiles(holder: SourceFolder): string[] {
  if (holder.references.length === 0) return [];
  const fetched = lockedEntries(holder).filter(({ type }) => type !== 'record');
  return fetched.flatMap(({ path, files }) => files.map((file) => joinPath(path, file.path)));
}

/**
 * Leaves a shared skill's folder out of the pack's own files. Otherwise an `include` for one of its files would ship
 * that file twice.
 */
function packExclusions({ holders, globs }: Pack): (entry: FolderEntry) => string | undefined {
  const skills = new Map(holders.map((holder) => [placeInPack(holders, holder), holder.prefix]));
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
