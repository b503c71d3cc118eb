import { finding, type RawFinding } from '../../core/finding.js';
import { baseName } from '../../core/paths.js';
import { MANIFEST_PATH, type Manifest } from '../../core/record.js';
import type { Subject } from '../../core/subject.js';
import { compareVersions } from '../../core/versions.js';
import { withBranchFiles } from '../../pack/branch-files.js';
import { isSameRelease, type RemoteReleases } from '../../pack/remote/releases.js';
import type { Remote } from '../../pack/remote/remote.js';
import { withdrawnFinding } from '../../pack/remote/withdrawal.js';
import { convertedFiles, untouchedFiles, writeCommit } from './commits.js';
import { type BranchChoice, olderVersionFault, type Placement, placeRelease } from './placement.js';
import { refName } from './push.js';

/** A verified release, ready to be committed. */
export interface Release {
  manifest: Manifest;
  subject: Subject;
  message: string;
  signature: Buffer | undefined;
}

/**
 * Where a release's commit goes on the remote. If `refspecs` is empty, it is published already and nothing is pushed.
 */
export interface Delivery {
  branch: string | null;
  tag: string;
  commit: string;
  signed: boolean;
  isDefaultBranch: boolean;
  refspecs: string[];
}

/** Writes the release's commit into the temporary repository, ready to push, or returns why it cannot be published. */
export async function prepareDelivery(
  remote: Remote,
  listing: RemoteReleases,
  release: Release,
  choice: BranchChoice,
): Promise<Delivery | RawFinding[]> {
  const placement = placeRelease(release.manifest, listing, remote.refs, choice);
  const { branch, tip, movesBranch, tag } = placement;
  const [branchRef, tagRef] = [await refName('heads', branch), await refName('tags', tag)];
  const fault = await refusal(remote, listing, release, placement);
  if (fault) return [fault];

  const place = { branch: movesBranch ? branch : null, tag, isDefaultBranch: branch === listing.defaultBranch };
  const published = listing.releases.find((other) => isSameRelease(other, release.manifest));
  const isAtTip = isSameRelease(tip?.holds, release.manifest);
  const older = movesBranch ? olderVersionFault(release.manifest, placement, listing) : undefined;
  // A release that is published already gets no new commit unless its branch must move forward to it.
  if (published && (isAtTip || older || !movesBranch)) {
    const refspecs = published.tag === undefined ? [`${published.commit}:${tagRef}`] : [];
    return { ...place, commit: published.commit, signed: published.signature !== undefined, refspecs };
  }
  if (older) return [older];

  const commit = await commitRelease(remote, release, tip?.commit);
  if (Array.isArray(commit)) return commit;
  const refs = [...(movesBranch ? [branchRef] : []), ...(published?.tag ? [] : [tagRef])];
  return { ...place, commit, signed: release.signature !== undefined, refspecs: refs.map((ref) => `${commit}:${ref}`) };
}

/** Warns of a new, unsigned release of a pack that has signed ones. A signature cannot be added after the push. */
export function unsignedWarnings({ releases }: RemoteReleases, { manifest, signature }: Release): RawFinding[] {
  const isNew = !releases.some((other) => isSameRelease(other, manifest));
  const wasSigned = releases.some((other) => other.name === manifest.name && other.signature !== undefined);
  return isNew && wasSigned && signature === undefined ? [finding('publish/unsigned-release', '')] : [];
}

/** Refuses a branch that holds anything but this pack's release, a withdrawn version, and a reused version or tag. */
async function refusal(
  remote: Remote,
  { releases, withdrawals }: RemoteReleases,
  { manifest, subject: { tree } }: Release,
  { branch, tip, tag }: Placement,
): Promise<RawFinding | undefined> {
  const { name, version } = manifest;
  if (tip && (tip.holds?.name !== name || !(await untouchedFiles(remote, tip.commit)))) {
    const message = `the branch ${branch} holds something other than a release of the pack ${name}`;
    return finding('publish/foreign-branch', '', { message });
  }
  const withdrawal = withdrawals.find((each) => isSameRelease(each, manifest));
  if (withdrawal) return withdrawnFinding(withdrawal, 'Fix the problem, then raise the version with `pack bump`.');

  // The manifest lists every other file's hash, so equal manifests mean equal releases.
  const sameVersion = [...releases, ...(tip?.holds ? [tip.holds] : [])].filter(
    (other) => other.name === name && compareVersions(other.version, version) === 0,
  );
  const differs = sameVersion.some(
    ({ manifestBytes }) => !manifestBytes?.equals(tree.get(MANIFEST_PATH)?.bytes as Buffer),
  );
  const tagged = remote.refs.get(`refs/tags/${tag}`);
  const isTagTaken =
    tagged !== undefined &&
    tagged !== tip?.commit &&
    !(releases.some((other) => other.tag === tag) && (await untouchedFiles(remote, tagged)));
  if (!differs && !isTagTaken) return undefined;
  const message = `version ${version} is published already, with other content`;
  return finding('manifest/version-reused', '', {
    message,
    hint: 'Raise the version with `pack bump`, and build again.',
  });
}

async function commitRelease(
  { repository }: Remote,
  { manifest, subject: { tree }, message, signature }: Release,
  parent: string | undefined,
): Promise<string | RawFinding[]> {
  const files = withBranchFiles(tree.files, signature);
  const commit = await writeCommit(repository, { files, message, authors: manifest.authors, parent });
  const paths = files.map(({ path }) => path);
  const hasAttributes = tree.files.some(({ path }) => baseName(path) === '.gitattributes');
  const converted = hasAttributes ? await convertedFiles(repository, commit, paths) : [];
  return converted.length > 0 ? converted.map((path) => finding('publish/converted-file', path)) : commit;
}
