import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { type CommonOptions, conclude, type Outcome } from '../../core/outcome.js';
import { didYouMean } from '../../core/suggest.js';
import { FileTree, type PackFile, textFile } from '../../core/tree.js';
import { withBranchFiles } from '../../pack/branch-files.js';
import { publisherHygiene } from '../../pack/open/publisher.js';
import { addressOfPack } from '../../pack/remote/address.js';
import { type RemoteRelease, type RemoteReleases, readReleases } from '../../pack/remote/releases.js';
import type { Remote } from '../../pack/remote/remote.js';
import { withdrawalTag } from '../../pack/remote/tags.js';
import { LONGEST_REASON, withdrawalFile } from '../../pack/remote/withdrawal.js';
import { scanTree } from '../../scrub/scan-tree.js';
import { writeCommit } from './commits.js';
import { destinationOf, type PushOptions, push, refName, shownAddress, useDestination } from './push.js';
import { type Restored, rollBack } from './roll-back.js';
import { type SigningOptions, signWithdrawal } from './sign-withdrawal.js';

export interface WithdrawOptions extends CommonOptions, PushOptions, SigningOptions {
  /** Why the release is withdrawn. Everyone who can read the remote sees this text, so it is scrubbed first. */
  reason: string;
  /** The pack's name. It is needed if several packs on the remote have this version. */
  pack?: string;
  /** Chooses the pack that is on this branch, in place of `pack`. */
  branch?: string;
  /** The path of the private list to scrub the reason with, if it is not in one of the usual places. */
  privateFile?: string;
}

export interface Withdrawn {
  status: 'withdrawn' | 'unchanged' | 'dry-run';
  /** The remote's address, without any login or token. */
  remote: string;
  /** The tag that records the withdrawal. */
  tag: string;
  /** If the version was withdrawn before, this is the reason that was given then. */
  reason: string;
  signed: boolean;
  /** Each branch that held the release, with the version that it holds now. */
  branches: Restored[];
}

export interface WithdrawResult extends Outcome {
  name: string;
  version: string;
  /** Null when the withdrawal was refused. */
  withdrawn: Withdrawn | null;
}

/**
 * Marks a published version as withdrawn with a tag, and adds a commit that takes its branch back to the last good
 * release. Nothing is erased, and no push is forced.
 */
export async function withdraw(version: string, options: WithdrawOptions): Promise<WithdrawResult> {
  const reason = options.reason?.trim() ?? '';
  if (reason === '' || reason.length > LONGEST_REASON)
    throw new PackError('usage', `say why with --reason, in at most ${LONGEST_REASON} characters`);
  const to = options.to && options.pack ? addressOfPack(options.to, options.pack) : options.to;
  if (to?.includes('{name}')) throw new PackError('usage', '--to contains {name}, so name the pack with --pack');
  const address = await destinationOf(to);
  return useDestination(address, async (remote) => {
    const listing = await readReleases(remote);
    const release = chooseRelease(version.replace(/^v(?=\d)/i, ''), listing, options);
    const done = await withdrawRelease(remote, listing, release, { ...options, reason });
    const withdrawn = Array.isArray(done) ? null : { ...done, remote: shownAddress(address) };
    return { ...conclude(Array.isArray(done) ? done : []), name: release.name, version: release.version, withdrawn };
  });
}

function chooseRelease(
  version: string,
  { releases, branches }: RemoteReleases,
  options: WithdrawOptions,
): RemoteRelease {
  const onBranch = branches.find(({ name }) => name === options.branch)?.holds?.name;
  if (options.branch !== undefined && onBranch === undefined)
    throw new PackError('not-found', `the remote has no branch ${options.branch} that holds a release`);
  const pack = options.pack ?? onBranch;
  const candidates = releases.filter(({ name }) => pack === undefined || name === pack);
  const [release, ...others] = candidates.filter((each) => each.version === version);
  if (release && others.length === 0) return release;
  const names = (all: readonly RemoteRelease[]): string[] => [...new Set(all.map(({ name }) => name))].sort();
  if (release) {
    const hint = `Say which with --pack: ${names([release, ...others]).join(', ')}.`;
    throw new PackError('usage', `several packs on the remote have a version ${version}`, hint);
  }
  if (pack !== undefined && candidates.length === 0)
    throw new PackError('not-found', `the remote has no pack named ${pack}${didYouMean(pack, names(releases))}`);
  const newest = candidates.slice(0, 10).map((each) => `${each.name} ${each.version}`);
  const hint = newest.length > 0 ? `Its highest versions are: ${newest.join(', ')}.` : 'It holds no release at all.';
  throw new PackError('not-found', `the remote has no release with the version ${version}`, hint);
}

async function withdrawRelease(
  remote: Remote,
  listing: RemoteReleases,
  release: RemoteRelease,
  options: WithdrawOptions,
): Promise<Omit<Withdrawn, 'remote'> | RawFinding[]> {
  const { name, version, authors, withdrawal } = release;
  const reason = withdrawal?.reason ?? options.reason;
  const record = withdrawalFile(release, reason);
  const faults = withdrawal ? [] : await scrubReason(reason, release, options);
  const signing = withdrawal ?? (await signWithdrawal(record.bytes, release, listing, options));
  if (faults.length > 0 || Array.isArray(signing)) return [...faults, ...(Array.isArray(signing) ? signing : [])];

  const notice: PackFile[] = withBranchFiles([record], signing.signature);
  const draft = { files: notice, message: `Withdraw ${name} ${version}\n\n${reason}\n`, authors, parent: undefined };
  const moves = await rollBack(remote, listing, release, draft);
  const tag = withdrawalTag(release);
  const refspecs = moves.map(({ branch, commit }) => `${commit}:refs/heads/${branch}`);
  if (!withdrawal) refspecs.push(`${await writeCommit(remote.repository, draft)}:${await refName('tags', tag)}`);
  if (refspecs.length > 0) await push(remote.repository, refspecs, options.dryRun);
  const status = refspecs.length === 0 ? 'unchanged' : options.dryRun ? 'dry-run' : 'withdrawn';
  return { status, tag, reason, signed: signing.signature !== undefined, branches: moves };
}

/** The reason is published, so one such as "it names our client X" would leak the name a second time. */
async function scrubReason(reason: string, release: RemoteRelease, options: WithdrawOptions): Promise<RawFinding[]> {
  const { context, findings } = await publisherHygiene(release.name, {
    privateFile: options.privateFile,
    builder: true,
  });
  const scans = await scanTree(new FileTree([textFile('--reason', reason)]), {
    ...context,
    authors: [...release.authors],
  });
  const hint = 'The reason is published. Say what kind of thing went wrong, and leave the value itself out.';
  const leaks = scans.flatMap((scan) => scan.findings).map((found) => ({ ...found, topic: undefined, hint }));
  return [...findings, ...leaks].filter(({ severity }) => severity === 'error');
}
