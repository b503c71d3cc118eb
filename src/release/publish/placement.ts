import { finding, type RawFinding } from '../../core/finding.js';
import { compareVersions, isPrerelease } from '../../core/versions.js';
import { branchOf, isSameRelease, type RemoteBranch, type RemoteReleases } from '../../pack/remote/releases.js';
import { namedTag, plainTag, type ReleaseId } from '../../pack/remote/tags.js';

export interface BranchChoice {
  /** The branch that the user named. */
  branch?: string | undefined;
  /** True if other packs are published to this remote in the same run. */
  shared?: boolean;
}

/** Where a release goes on a remote. */
export interface Placement {
  branch: string;
  /** The branch as it is now, if it exists. */
  tip: RemoteBranch | undefined;
  /** False for a prerelease that gets only a tag. */
  movesBranch: boolean;
  tag: string;
}

/**
 * Chooses the branch and the tag for a release on a git remote. docs/pipelines.md gives the rules, under "How a remote
 * is laid out".
 */
export function placeRelease(
  release: ReleaseId,
  listing: RemoteReleases,
  refs: ReadonlyMap<string, string>,
  choice: BranchChoice,
): Placement {
  const branch = choice.branch ?? usualBranch(release.name, listing, choice.shared === true);
  const tip = listing.branches.find(({ name }) => name === branch);
  // A prerelease may have a branch of its own, such as `next`. It never takes one that stable releases use.
  const isPreviewBranch =
    choice.branch !== undefined &&
    ![listing.defaultBranch, release.name].includes(branch) &&
    (tip?.holds === undefined || isPrerelease(tip.holds.version));
  const movesBranch = !isPrerelease(release.version) || isPreviewBranch;
  return { branch, tip, movesBranch, tag: tagFor(release, branch, listing, refs) };
}

/**
 * The branch that holds the pack already. A new pack gets the default branch, or, if it shares the remote with other
 * packs, a branch named after it.
 */
function usualBranch(pack: string, listing: RemoteReleases, shared: boolean): string {
  return branchOf(pack, listing)?.name ?? (shared ? pack : listing.defaultBranch);
}

/** Plain tags such as `v1.0.0` are for the pack on the default branch. Every other pack has its name in its tags. */
function tagFor(
  release: ReleaseId,
  branch: string,
  listing: RemoteReleases,
  refs: ReadonlyMap<string, string>,
): string {
  const { defaultBranch, branches, releases } = listing;
  const own = releases.filter(({ name }) => name === release.name);
  const existing = own.find((other) => isSameRelease(other, release))?.tag;
  if (existing !== undefined) return existing;
  const ownsDefault =
    branch === defaultBranch ||
    branches.some(({ name, holds }) => name === defaultBranch && holds?.name === release.name);
  const hasNamedTags = own.some((other) => other.tag === namedTag(other));
  const isFree = !refs.has(`refs/tags/${plainTag(release)}`);
  return ownsDefault && isFree && !hasNamedTags ? plainTag(release) : namedTag(release);
}

/**
 * Refuses a version below the one on the branch, because the branch's users would be downgraded. If the branch holds a
 * prerelease and the new release is stable, it only has to be as high as the last stable release.
 */
export function olderVersionFault(
  release: ReleaseId,
  { branch, tip }: Placement,
  { releases }: RemoteReleases,
): RawFinding | undefined {
  const held = tip?.holds?.manifestBytes && tip.holds;
  const skipsTip = held && isPrerelease(held.version) && !isPrerelease(release.version);
  const limit = skipsTip
    ? releases.find(({ name, version, withdrawal }) => name === release.name && !isPrerelease(version) && !withdrawal)
    : held;
  if (!limit || compareVersions(release.version, limit.version) >= 0) return undefined;
  return finding('publish/older-version', '', {
    message: `the later version ${limit.version} was already published to the branch ${branch}`,
  });
}
