import { PackError } from '../../core/errors.js';
import { FileTree } from '../../core/tree.js';
import { step } from '../../host/run.js';
import { addressOf, isGitUrl, splitUrl, urlIfBare } from '../remote/address.js';
import { readLabels, readReleases } from '../remote/releases.js';
import { Remote } from '../remote/remote.js';
import { parseTags, withdrawalTag } from '../remote/tags.js';
import { commitTarget, readCommit } from './git.js';
import { publisherHygiene } from './publisher.js';
import type { Hygiene, OpenOptions, Target } from './target.js';

/** One commit in the history of a remote's releases. */
export interface PastCommit {
  /** Its tag, or else the start of its id. Either can follow "#" in the remote's URL. */
  ref: string;
  /** The pack's name and version, if the commit holds a release. */
  release: { name: string; version: string; withdrawn: boolean } | undefined;
  /** For a release, its changeNote. */
  message: string;
  /** Has no files if an earlier commit had exactly the same ones, as happens after a withdrawal. */
  target: Target;
}

/**
 * Visits every commit reachable from a release tag, a withdrawal or a pack's branch, oldest first. This includes a
 * release whose tag was deleted, since it is still in its branch's history. Returns the names of the other branches,
 * which are not read.
 */
export async function eachPastCommit(
  typed: string,
  { privateFile }: OpenOptions,
  visit: (commit: PastCommit) => Promise<void>,
): Promise<{ otherBranches: string[] }> {
  const url = urlIfBare(typed);
  const address = isGitUrl(url) ? splitUrl(url).address : await addressOf(url);
  const loaded = new Map<string | undefined, Hygiene>();
  const hygieneOf = async (pack: string | undefined): Promise<Hygiene> => {
    const hygiene = loaded.get(pack) ?? (await publisherHygiene(pack, { privateFile }));
    loaded.set(pack, hygiene);
    return hygiene;
  };
  // A private list that is missing or mistyped is reported before anything is fetched.
  await hygieneOf(undefined);
  await step('fetching');
  return Remote.use(address, async (remote) => {
    const { branches, releases, withdrawals } = await readReleases(remote);
    const tags = parseTags(remote.refs).filter(({ tag, name }) => name || releases.some((each) => each.tag === tag));
    const starts = [...tags, ...branches.filter(({ holds }) => holds)].map(({ commit }) => commit);
    if (starts.length === 0) {
      const hint = 'Without --all-releases, `scrub` reads the newest commit of any repository.';
      throw new PackError('not-found', `${remote.repository.name} holds no release`, hint);
    }
    const history = (await remote.history(starts)).toReversed();
    const labels = await readLabels(remote, history);
    // Targets are remembered without their files, to save memory. They still give the authors and the answers.
    const seen = new Map<string, Target>();
    for (const commit of history) {
      const ref = tags.find((each) => each.commit === commit)?.tag ?? commit.slice(0, 12);
      const { tree, message } = await remote.describeCommit(commit);
      const label = labels.get(commit)?.label;
      const isNew = !seen.has(tree);
      const withdrawn = !!label && withdrawals.some((each) => withdrawalTag(each) === withdrawalTag(label));
      const release =
        isNew && label?.manifestBytes ? { name: label.name, version: label.version, withdrawn } : undefined;
      const hygiene = await hygieneOf(label?.name);
      const target = seen.get(tree) ?? commitTarget(`${address}#${ref}`, await readCommit(remote, commit), hygiene);
      seen.set(tree, { ...target, tree: new FileTree([]), findings: [], partial: true });
      await visit({ ref, release, message, target });
    }
    return { otherBranches: branches.filter(({ holds }) => !holds).map(({ name }) => name) };
  });
}
