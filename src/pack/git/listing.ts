import { dirname, join } from 'node:path';
import { PackError } from '../../core/errors.js';
import { memoized } from '../../core/memoized.js';
import { baseName, folderOf, foldPath, lineage } from '../../core/paths.js';
import { textOf } from '../../core/text.js';
import { kindOf, listFolder } from '../../host/files.js';
import { nearestGitEntry, OFFLINE } from '../../host/git-queries.js';
import { runGit } from '../../vendor/fetch/git-repository.js';
import { pathFrom } from '../open/places.js';

/** The files of a checkout that git does not ignore, by their paths from its top. */
export class GitListing {
  /** Includes folders. A folder counts as tracked if any file in it is. */
  readonly #isTracked = new Map<string, boolean>();
  #trackedSpellings: Map<string, string> | undefined;
  readonly #namesIn: (folder: string) => Set<string>;
  /** The tracked files that a sparse checkout has not put on disk. */
  readonly notCheckedOut: string[] = [];
  /** The submodules and other clones inside this checkout. The value is undefined if git could not list one. */
  readonly nested = new Map<string, GitListing | undefined>();

  constructor(top: string) {
    this.#namesIn = memoized((folder) => new Set(listFolder(join(top, folder)).map((name) => name.normalize('NFC'))));
  }

  add(path: string, isTracked: boolean): void {
    for (let at = path; ; at = folderOf(at)) {
      const known = this.#isTracked.get(at);
      if (known === true || known === isTracked) return;
      this.#isTracked.set(at, isTracked);
    }
  }

  /** Whether the listing has this file, or any file in this folder. */
  has(path: string): boolean {
    return this.#isTracked.has(path) || this.#tracksInOtherCase(path);
  }

  tracks(path: string): boolean {
    return this.#isTracked.get(path) ?? this.#tracksInOtherCase(path);
  }

  /**
   * On a case-insensitive disk, git keeps the name under which a file was added, even after a rename changes its case.
   * This also happens on Linux, in a folder mounted from macOS or Windows.
   */
  #tracksInOtherCase(path: string): boolean {
    this.#trackedSpellings ??= new Map(
      [...this.#isTracked].flatMap(([each, isTracked]) => (isTracked ? [[foldPath(each), each]] : [])),
    );
    const tracked = this.#trackedSpellings.get(foldPath(path));
    // If the disk has both spellings, they are two files.
    return (
      tracked !== undefined && !lineage(tracked).every((each) => this.#namesIn(folderOf(each)).has(baseName(each)))
    );
  }
}

export function repositoryTop(folder: string): string | undefined {
  const entry = nearestGitEntry(folder);
  return entry && dirname(entry);
}

/** "? PATH" for an untracked file, and "H MODE ID STAGE<tab>PATH" for a tracked one. See git-ls-files(1). */
const ENTRY = /(?:\? |(\w) (\d+) \w+ \d\t)([^\0]+)\0/g;
const SKIPPED_TAG = 'S';
const SUBMODULE_MODE = '160000';

/**
 * Lists these folders of the checkout at `top`. It runs git once, and once more for each nested checkout. Returns
 * undefined if git is not installed or cannot read the repository.
 */
export async function listCheckout(top: string, folders: readonly string[]): Promise<GitListing | undefined> {
  const output = await listFiles(top, folders);
  if (output === undefined) return undefined;
  const listing = new GitListing(top);
  for (const [, tag, mode, name = ''] of output.matchAll(ENTRY)) {
    const path = name.replace(/\/$/, '').normalize('NFC');
    listing.add(path, mode !== undefined);
    if (tag === SKIPPED_TAG && kindOf(join(top, name)) === 'missing') listing.notCheckedOut.push(path);
    if (mode !== SUBMODULE_MODE && !name.endsWith('/')) continue;
    const inner = join(top, name);
    listing.nested.set(
      path,
      kindOf(join(inner, '.git')) === 'missing' ? undefined : await listCheckout(inner, [inner]),
    );
  }
  return listing;
}

async function listFiles(top: string, folders: readonly string[]): Promise<string | undefined> {
  // A repository's own configuration may name a file-system monitor, which git would execute.
  const place = ['-C', top, '-c', 'core.fsmonitor=', '--git-dir=.git', '--work-tree=.', '--literal-pathspecs'];
  const flags = ['-z', '-t', '--stage', '--cached', '--others', '--exclude-standard'];
  const within = folders.map((folder) => pathFrom(top, folder) || '.');
  try {
    const { status, stdout } = await runGit([...place, 'ls-files', ...flags, '--', ...within], undefined, OFFLINE);
    return status === 0 ? textOf(stdout) : undefined;
  } catch (error) {
    if (error instanceof PackError && error.code === 'missing-program') return undefined;
    throw error;
  }
}
