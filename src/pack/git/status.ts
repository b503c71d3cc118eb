import { join, posix } from 'node:path';
import { groupBy } from '../../core/groups.js';
import { memoized } from '../../core/memoized.js';
import { folderOf, isUnder, joinPath, lineage } from '../../core/paths.js';
import { SKILL_FILE } from '../../core/skills.js';
import { kindOf, readIfPresent, realPath } from '../../host/files.js';
import { localIgnoreLists } from '../../host/git-queries.js';
import type { FolderEntry } from '../../host/read-folder.js';
import { isInside, pathFrom } from '../open/places.js';
import { type IgnoreList, parseGitignore } from './gitignore.js';
import { type GitListing, listCheckout, repositoryTop } from './listing.js';

/** A file or folder that git ignores. */
export interface Ignored {
  /** The outermost path that is ignored: this one, or a folder above it. */
  path: string;
  /**
   * Where the rule comes from. "gitignore" is the same in every clone. "local rule" is .git/info/exclude or the user's
   * global ignore file. "unknown" means that git could not be run, so the file may be tracked despite the rule.
   */
  by: 'gitignore' | 'local rule' | 'unknown';
}

type Entry = Pick<FolderEntry, 'path' | 'kind'>;

/** Which files in a folder git tracks or ignores. Paths are relative to that folder. */
export interface GitStatus {
  ignored(entry: Entry): Ignored | undefined;
  /** If git cannot be run, every path that no rule ignores counts as tracked. */
  tracks(path: string): boolean;
  /** The tracked files that a sparse checkout has not put on disk. */
  notCheckedOut: readonly string[];
}

export const NOT_IN_GIT: GitStatus = { ignored: () => undefined, tracks: () => false, notCheckedOut: [] };

/**
 * The git status of each folder, using one git process per repository. Outside a repository, git is not run, but the
 * .gitignore files in and below the first folder still apply. So a copy of the source builds the same as its checkout.
 */
export async function gitStatusOf(typed: readonly string[]): Promise<GitStatus[]> {
  const folders = typed.map(realPath);
  const tops = new Map(folders.map((folder) => [folder, repositoryTop(folder)]));
  const statuses = new Map<string, GitStatus>();
  for (const [top, inside] of groupBy(folders, (folder) => tops.get(folder))) {
    const base = top ?? (folders[0] as string);
    const whole = top === undefined ? byGitignore(base) : inCheckout(top, await listCheckout(top, inside));
    for (const folder of inside) statuses.set(folder, statusWithin(whole, base, folder));
  }
  return folders.map((folder) => statuses.get(folder) as GitStatus);
}

/** The status of a whole tree, which can also tell whether a folder is ignored completely. */
interface TreeStatus extends GitStatus {
  ignoresWhole(folder: string): boolean;
}

function statusWithin(whole: TreeStatus, base: string, folder: string): GitStatus {
  const within = pathFrom(base, folder);
  if (within === '') return whole;
  if (!isInside(base, folder)) return byGitignore(folder);
  if (!whole.ignoresWhole(within)) return narrowed(whole, within);
  // A project's ignore rules are not meant for the packages that it has installed.
  if (within.split('/').includes('node_modules')) return byGitignore(folder);
  return narrowed(byGitignore(base, { wanted: within }), within);
}

function narrowed(whole: GitStatus, within: string): GitStatus {
  return {
    notCheckedOut: whole.notCheckedOut.flatMap((path) => (isUnder(path, within) ? path.slice(within.length + 1) : [])),
    tracks: (path) => whole.tracks(joinPath(within, path)),
    ignored({ path, kind }) {
      const found = whole.ignored({ path: joinPath(within, path), kind });
      // A folder above may match a rule and still hold tracked files.
      return found && { ...found, path: found.path.slice(within.length + 1) || path };
    },
  };
}

interface MoreRules {
  /** Extra ignore files for the top folder. The .gitignore files override them. */
  lists?: readonly string[];
  /**
   * A folder that the user is building although git ignores all of it, such as a scratch folder. A parent's rule such
   * as `*.csv` still applies inside it. A rule such as `*`, which would ignore even its SKILL.md, does not.
   */
  wanted?: string;
}

/** Works out the status from ignore files alone, without running git. */
function byGitignore(top: string, { lists = [], wanted = '' }: MoreRules = {}): TreeStatus {
  const listAt = (file: string, mustKeep?: string) => {
    const bytes = readIfPresent(file);
    return bytes && parseGitignore(bytes, mustKeep);
  };
  const mustKeepIn = (folder: string): string | undefined =>
    wanted !== '' && isUnder(wanted, folder) ? posix.relative(`/${folder}`, `/${wanted}/${SKILL_FILE}`) : undefined;
  // The lists that apply in a folder, nearest first.
  const listsIn = memoized((folder): { folder: string; list: IgnoreList }[] => {
    const list = listAt(join(top, folder, '.gitignore'), mustKeepIn(folder));
    const above = folder === '' ? [] : listsIn(folderOf(folder));
    return list ? [{ folder, list }, ...above] : above;
  });
  const further = lists.map((file) => listAt(file));
  const matches = (path: string, isFolder: boolean): boolean => {
    for (const { folder, list } of listsIn(folderOf(path))) {
      const verdict = list(path.slice(folder === '' ? 0 : folder.length + 1), isFolder);
      if (verdict !== undefined) return verdict;
    }
    return further.map((list) => list?.(path, isFolder)).findLast((verdict) => verdict !== undefined) === true;
  };
  const outermost = (path: string, isFolder: boolean): string | undefined =>
    path === wanted ? undefined : (ofFolder(folderOf(path)) ?? (matches(path, isFolder) ? path : undefined));
  const ofFolder = memoized((folder): string | undefined => outermost(folder, true));
  return {
    ...NOT_IN_GIT,
    ignoresWhole: (folder) => ofFolder(folder) !== undefined,
    ignored(entry) {
      const path = entry.kind === 'folder' ? ofFolder(entry.path) : outermost(entry.path, false);
      return path === undefined ? undefined : { path, by: 'gitignore' };
    },
  };
}

function inCheckout(top: string, listing: GitListing | undefined): TreeStatus {
  if (listing === undefined) return withoutGit(top);
  const shared = byGitignore(top);
  const nested = new Map([...listing.nested].map(([at, inner]) => [at, nestedStatus(join(top, at), inner)]));
  const checkoutOf = (path: string): string | undefined =>
    nested.size === 0 ? undefined : lineage(folderOf(path)).find((folder) => nested.has(folder));
  let local: TreeStatus | undefined;
  // Git has already said that the file is ignored. The local lists are read only to tell whether the rule names the
  // file or a parent.
  const byLocalRule = (entry: Entry): Ignored => {
    local ??= byGitignore(top, { lists: localIgnoreLists(top) });
    return { path: local.ignored(entry)?.path ?? entry.path, by: 'local rule' };
  };
  return {
    ignoresWhole: (folder) => !listing.has(folder),
    notCheckedOut: listing.notCheckedOut,
    tracks(path) {
      const at = checkoutOf(path);
      return at === undefined ? listing.tracks(path) : (nested.get(at)?.tracks(path.slice(at.length + 1)) ?? false);
    },
    ignored(entry) {
      const at = checkoutOf(entry.path);
      if (at !== undefined) {
        const inner = nested.get(at)?.ignored({ ...entry, path: entry.path.slice(at.length + 1) });
        return inner && { ...inner, path: joinPath(at, inner.path) };
      }
      if (listing.has(entry.path)) return undefined;
      // Git never lists folders, pipes or sockets, so their absence from the listing does not mean that they are
      // ignored.
      const isLocal = entry.kind === 'file' || entry.kind === 'link';
      return shared.ignored(entry) ?? (isLocal ? byLocalRule(entry) : undefined);
    },
  };
}

/** A submodule's folder may hold a plain copy of its files. */
function nestedStatus(folder: string, listing: GitListing | undefined): TreeStatus {
  return kindOf(join(folder, '.git')) === 'missing' ? byGitignore(folder) : inCheckout(folder, listing);
}

function withoutGit(top: string): TreeStatus {
  const rules = byGitignore(top, { lists: localIgnoreLists(top) });
  return {
    ...rules,
    tracks: (path) => !path.split('/').includes('.git') && rules.ignored({ path, kind: 'file' }) === undefined,
    ignored(entry) {
      const found = rules.ignored(entry);
      return found && { ...found, by: 'unknown' };
    },
  };
}
