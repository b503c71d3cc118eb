import { MANIFEST_PATH } from '../../core/record.js';
import { FileTree } from '../../core/tree.js';
import { isPrerelease, newestFirst } from '../../core/versions.js';
import { SIGNATURE_PATH } from '../branch-files.js';
import { readManifest } from '../manifest.js';
import { splitUrl } from './address.js';
import { Remote } from './remote.js';
import { type ParsedTag, parseTags, type ReleaseId, withdrawalTag } from './tags.js';
import { parseWithdrawal, taggedWithdrawal, WITHDRAWAL_PATH, type Withdrawal } from './withdrawal.js';

/** The release that a commit claims to hold, read from its manifest or withdrawal notice. Nothing here is verified. */
export interface CommitLabel extends ReleaseId {
  /** Undefined for the notice that is left on a branch when its only release is withdrawn. */
  manifestBytes: Buffer | undefined;
  authors: readonly string[];
  signature: Buffer | undefined;
}

export interface RemoteRelease extends CommitLabel {
  commit: string;
  /** Undefined for a release that has no tag, and was found at the tip of a branch. */
  tag: string | undefined;
  withdrawal: Withdrawal | undefined;
}

export interface RemoteBranch {
  name: string;
  commit: string;
  /** The release at the branch's tip. Undefined if the branch holds something else, such as source code. */
  holds: CommitLabel | undefined;
}

export interface RemoteReleases {
  defaultBranch: string;
  branches: RemoteBranch[];
  /** The releases of all packs, highest version first, including prereleases and withdrawn releases. */
  releases: RemoteRelease[];
  /** Listed separately, because a withdrawal remains even if the publisher deletes the release. */
  withdrawals: Withdrawal[];
}

/** Every release and withdrawal on a remote. A "#" part of the URL is ignored. */
export function listReleases(url: string): Promise<RemoteReleases> {
  return Remote.use(splitUrl(url).address, readReleases);
}

export async function readReleases(remote: Remote): Promise<RemoteReleases> {
  const tags = parseTags(remote.refs);
  const tips = [...remote.refs].flatMap(([ref, commit]) => {
    const name = /^refs\/heads\/(.+)/.exec(ref)?.[1];
    return name === undefined ? [] : [{ name, commit }];
  });
  const read = await readLabels(
    remote,
    [...tags, ...tips].map(({ commit }) => commit),
  );
  const withdrawals = withdrawalsIn(tags, read);
  const releases = new Map<string, RemoteRelease>();
  const add = (commit: string, tag: string | undefined, fits: (label: CommitLabel) => boolean): void => {
    const label = read.get(commit)?.label;
    if (!label?.manifestBytes || !fits(label) || releases.has(withdrawalTag(label))) return;
    const withdrawal = withdrawals.find((each) => isSameRelease(each, label));
    releases.set(withdrawalTag(label), { ...label, commit, tag, withdrawal });
  };
  for (const { commit, tag, name, version, isWithdrawal } of tags)
    add(commit, tag, (label) => !isWithdrawal && isSameRelease(label, { name: name ?? label.name, version }));
  for (const { commit } of tips) add(commit, undefined, () => true);
  const branches = tips.map((tip) => ({ ...tip, holds: read.get(tip.commit)?.label }));
  return { defaultBranch: remote.defaultBranch, branches, releases: newestFirst([...releases.values()]), withdrawals };
}

/**
 * The branch with a pack's stable releases. Of the branches that hold the pack, this is the default branch, or else the
 * one named after the pack, or else the only one with a stable release.
 */
export function branchOf(pack: string, { defaultBranch, branches }: RemoteReleases): RemoteBranch | undefined {
  const own = branches.filter(({ holds }) => holds?.name === pack);
  const stable = own.filter(({ holds }) => holds && !isPrerelease(holds.version));
  const named = (wanted: string): RemoteBranch | undefined => own.find(({ name }) => name === wanted);
  return named(defaultBranch) ?? named(pack) ?? (stable.length === 1 ? stable[0] : undefined);
}

export function isSameRelease(a: ReleaseId | undefined, b: ReleaseId): boolean {
  return a?.name === b.name && a.version === b.version;
}

/** The withdrawals of one pack. Nothing is fetched unless the list of tags shows that there is one. */
export async function withdrawalsOf(remote: Remote, pack: string): Promise<Withdrawal[]> {
  const tags = parseTags(remote.refs).filter(({ isWithdrawal, name }) => isWithdrawal && name === pack);
  return withdrawalsIn(
    tags,
    await readLabels(
      remote,
      tags.map(({ commit }) => commit),
    ),
  );
}

function withdrawalsIn(tags: readonly ParsedTag[], read: ReadonlyMap<string, ReadCommit>): Withdrawal[] {
  return tags
    .filter(({ isWithdrawal }) => isWithdrawal)
    .map(({ name = '', version, commit }) => taggedWithdrawal({ name, version }, read.get(commit)?.withdrawal));
}

interface ReadCommit {
  label: CommitLabel | undefined;
  withdrawal: Withdrawal | undefined;
}

export async function readLabels(remote: Remote, commits: readonly string[]): Promise<Map<string, ReadCommit>> {
  const paths = [MANIFEST_PATH, WITHDRAWAL_PATH, SIGNATURE_PATH];
  const files = await remote.readFiles(commits, paths);
  const read = (commit: string): ReadCommit => {
    const [manifestBytes, record, signature] = paths.map((path) => files.get(`${commit}:${path}`));
    const withdrawal = parseWithdrawal(record, signature);
    const tree = manifestBytes && new FileTree([{ path: MANIFEST_PATH, bytes: manifestBytes, executable: false }]);
    const found = tree ? readManifest(tree).manifest : withdrawal && { ...withdrawal, authors: [] };
    const label = found && { name: found.name, version: found.version, authors: found.authors };
    return { label: label && { ...label, manifestBytes, signature }, withdrawal };
  };
  return new Map(Array.from(new Set(commits), (commit) => [commit, read(commit)]));
}
