import { join, posix } from 'node:path';
import { groupBy } from '../../core/groups.js';
import { memoized } from '../../core/memoized.js';
import { folderOf, isUnder, joinPath, lineage } from '../../core/paths.js';
import { SKILL_FILE } from '../../core/skills.js';
import { kindOf, readIfPresent, realPath } from '../../host/files.js';
import { localIgnoreLists } from '../../host/git-queries.js';
import type { FolderEntry } from '../../host/read-folder.js';
import { isInside, pathFrom } from '../open/places.js';
import { parseGitignore } from './gitignore.js';
import { type GitListing, listCheckout, repositoryTop } from './listing.js';

/** A file or folder that git ignores. */
export interface Ignored {
  /** The outermost path that is ignored: this one, or a folder above it. */
  path: string;
  /**
   * A .gitignore file is the same in every clone. A "local rule" lies in .git/info/exclude or in the user's own list.
   * "unknown" is a rule in a repository that git could not be asked about, so the file may be tracked in spite of it.
   */
  by: 'gitignore' | 'local rule' | 'unknown';
}

type Entry = Pick<FolderEntry, 'path' | 'kind'>;

/** What git makes of the files of one folder, by their paths from that folder. */
export interface GitStatus {
  ignored(entry: Entry): Ignored | undefined;
  /** Where git cannot be asked, this is true of all that no rule ignores. */
  tracks(path: string): boolean;
  /** The tracked files that a sparse checkout has not put on disk. */
  notCheckedOut: readonly string[];
}

export const NOT_IN_GIT: GitStatus = { ignored: () => undefined, tracks: () => false, notCheckedOut: [] };

/**
 * The status of each folder, with one git process for each repository. Outside a repository none is started, and the
 * .gitignore files count from the first folder down, so that a copy of the source leaves out what its checkout does.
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

/** The same for a whole tree, which can also say that nothing in a folder is wanted. */
interface TreeStatus extends GitStatus {
  disowns(folder: string): boolean;
}

function statusWithin(whole: TreeStatus, base: string, folder: string): GitStatus {
  const within = pathFrom(base, folder);
  if (within === '') return whole;
  if (!isInside(base, folder)) return byGitignore(folder);
  if (!whole.disowns(within)) return narrowed(whole, within);
  // The rules of a project are not meant for the packages that it has installed.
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
  /** Further lists for the top folder, which the .gitignore files override. */
  lists?: readonly string[];
  /**
   * A folder that is built although it is ignored as a whole, such as a scratch folder. A rule above it such as `*.csv`
   * still counts. One such as `*`, which would leave it no skill, does not.
   */
  wanted?: string;
}

/** By the .gitignore files alone. */
function byGitignore(top: string, { lists = [], wanted = '' }: MoreRules = {}): TreeStatus {
  const listAt = (file: string, spared?: string) => {
    const bytes = readIfPresent(file);
    return bytes && parseGitignore(bytes, spared);
  };
  const sparedIn = (folder: string): string | undefined =>
    wanted !== '' && isUnder(wanted, folder) ? posix.relative(`/${folder}`, `/${wanted}/${SKILL_FILE}`) : undefined;
  const listIn = memoized((folder) => listAt(join(top, folder, '.gitignore'), sparedIn(folder)));
  const further = lists.map((file) => listAt(file));
  const matches = (path: string, isFolder: boolean): boolean => {
    for (const folder of [...lineage(folderOf(path)), '']) {
      const verdict = listIn(folder)?.(path.slice(folder === '' ? 0 : folder.length + 1), isFolder);
      if (verdict !== undefined) return verdict;
    }
    return further.map((list) => list?.(path, isFolder)).findLast((verdict) => verdict !== undefined) === true;
  };
  const outermost = (path: string, isFolder: boolean): string | undefined =>
    path === wanted ? undefined : (ofFolder(folderOf(path)) ?? (matches(path, isFolder) ? path : undefined));
  const ofFolder = memoized((folder): string | undefined => outermost(folder, true));
  return {
    ...NOT_IN_GIT,
    disowns: (folder) => ofFolder(folder) !== undefined,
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
  // Git has decided. The lists only show whether its rule is for this file or for a folder above it.
  const byLocalRule = (entry: Entry): Ignored => {
    local ??= byGitignore(top, { lists: localIgnoreLists(top) });
    return { path: local.ignored(entry)?.path ?? entry.path, by: 'local rule' };
  };
  return {
    disowns: (folder) => !listing.has(folder),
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
      // Git lists no folder, pipe or socket, so its silence says nothing about one.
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
