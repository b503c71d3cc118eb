import type { RawFinding } from '../../core/finding.js';
import { isSameRelease, type RemoteReleases } from '../../pack/remote/releases.js';
import type { Remote } from '../../pack/remote/remote.js';
import { withdrawnFinding } from '../../pack/remote/withdrawal.js';
import { compareSubjects } from '../diff/compare.js';
import { openOnRemote } from '../earlier-releases.js';
import { type Delivery, prepareDelivery, type Release } from './deliver.js';
import type { BranchChoice } from './placement.js';

/**
 * Like `prepareDelivery`, but a release that it refuses is skipped if its source is the same as when it was published.
 */
export async function prepareOrSkip(
  remote: Remote,
  listing: RemoteReleases,
  release: Release,
  choice: BranchChoice,
  address: string,
): Promise<Delivery | RawFinding[]> {
  const delivery = await prepareDelivery(remote, listing, release, choice);
  return Array.isArray(delivery) ? ((await skipIfUnchanged(remote, listing, release, address)) ?? delivery) : delivery;
}

/**
 * Skips a pack whose source is unchanged since it was published, so that it fails no later run. Such a pack
 * can be refused for two reasons: a newer version of this tool built different bytes, or its version was withdrawn.
 * Returns undefined if the pack did change.
 */
async function skipIfUnchanged(
  remote: Remote,
  { releases, branches, defaultBranch }: RemoteReleases,
  { manifest, subject }: Release,
  address: string,
): Promise<Delivery | RawFinding[] | undefined> {
  const published = releases.find((other) => isSameRelease(other, manifest));
  if (published?.tag === undefined) return undefined;
  const old = await openOnRemote(remote, address, published);
  if (compareSubjects(old, subject).authoredContentChanged || `${old.record.with}` !== `${manifest.with}`)
    return undefined;
  const hint = 'The pack was skipped. Fix the problem, then run `pack bump` to give it a new version.';
  if (published.withdrawal) return [{ ...withdrawnFinding(published.withdrawal, hint), severity: 'warning' }];
  const branch = branches.find(({ holds }) => isSameRelease(holds, manifest))?.name ?? null;
  const { tag, commit, signature } = published;
  return {
    branch,
    tag,
    commit,
    signed: signature !== undefined,
    isDefaultBranch: branch === defaultBranch,
    refspecs: [],
  };
}
