import { dirname, isAbsolute, join } from 'node:path';
import { PackError } from '../../core/errors.js';
import { archiveName } from '../../core/release-names.js';
import { compareVersions, isPrerelease, newestFirst } from '../../core/versions.js';
import { kindOf, listFolder, sha256OfFile } from '../../host/files.js';
import { step } from '../../host/run.js';
import { openArchive } from '../../pack/open/archive.js';
import {
  branchOf,
  isSameRelease,
  listReleases,
  type RemoteBranch,
  type RemoteReleases,
} from '../../pack/remote/releases.js';
import type { Withdrawal } from '../../pack/remote/withdrawal.js';
import { publicAddress } from '../../vendor/sources.js';
import { manifestIn } from '../install/payload.js';
import type { InstalledPack } from './profiles.js';

/** A release that a source offers for install. Nothing about it is verified yet. */
export interface Offer {
  version: string;
  /** The URL or path to pass to `install`. */
  target: string;
  /** Whether this release is the current one on the branch that the operator installed from, as in `URL#next`. */
  isOnNamedBranch?: boolean;
}

export interface Offers {
  /** The highest version first. None of them is withdrawn. */
  offers: Offer[];
  /** Undefined for an archive or a folder, because only a git remote records withdrawals. */
  withdrawals: Withdrawal[] | undefined;
}

/** The releases that a profile could be upgraded to. */
export async function offersFor(pack: InstalledPack, source: string): Promise<Offers> {
  if (isAbsolute(source)) return { offers: newestFirst(await offersOnDisk(pack, source)), withdrawals: undefined };
  await step(`looking for releases of ${pack.profile}`);
  const listed = await listReleases(source);
  const tip = followedBranch(listed, pack, source)?.holds?.version ?? '0';
  // A version above the one at the branch's tip belongs to another branch. A prerelease may be on no branch at all.
  const offers = listed.releases
    .filter(({ name, withdrawal }) => name === pack.name && !withdrawal)
    .filter(({ version }) => isPrerelease(version) || compareVersions(version, tip) <= 0)
    .map(({ version, tag, commit }) => ({
      version,
      target: `${source}#${tag ?? commit}`,
      isOnNamedBranch: pack.origin.branch !== undefined && version === tip,
    }));
  return { offers, withdrawals: listed.withdrawals.filter(({ name }) => name === pack.name) };
}

/** The branch that upgrades come from: the one that the operator named, or else the usual one for the pack. */
function followedBranch(
  listed: RemoteReleases,
  { name, origin }: InstalledPack,
  source: string,
): RemoteBranch | undefined {
  const own = listed.branches.filter(({ holds }) => holds?.name === name);
  const typed = origin.branch?.replace(/^refs\/heads\//, '');
  const followed = typed === undefined ? branchOf(name, listed) : own.find((branch) => branch.name === typed);
  if (followed) return followed;
  // A pack needs no branch while all its releases are prereleases or withdrawn.
  const releases = listed.releases.filter((release) => release.name === name);
  const isKnown = releases.length > 0 || listed.withdrawals.some((withdrawal) => withdrawal.name === name);
  if (isKnown && releases.every(({ version, withdrawal }) => withdrawal || isPrerelease(version))) return undefined;
  const choices = own.map((branch) => branch.name).join(', ');
  if (choices === '')
    throw new PackError(
      'not-found',
      `no branch of ${source} holds ${name}`,
      'If the pack has moved, run `pack install` with its new URL.',
    );
  const cause =
    typed === undefined
      ? `several branches of ${source} hold ${name}`
      : `${source} has no branch ${typed} that holds ${name}`;
  throw new PackError('not-found', cause, `Run \`pack install URL#BRANCH\` once, with the one to follow: ${choices}.`);
}

async function offersOnDisk(pack: InstalledPack, source: string): Promise<Offer[]> {
  const version = await versionAt(source, pack);
  const own = version === undefined ? [] : [{ version, target: source }];
  // Anyone may put a file into a downloads folder, so other archives beside the source count only if the profile
  // remembers a key to check them with.
  return pack.origin.signer && kindOf(source) !== 'folder' ? [...own, ...archivesIn(dirname(source), pack.name)] : own;
}

/** The version that is at the path now. The archive may have been replaced since the install, or the clone updated. */
async function versionAt(path: string, { name, version, sha256 }: InstalledPack): Promise<string | undefined> {
  const kind = kindOf(path);
  if (kind !== 'file' && kind !== 'folder') return undefined;
  if (kind === 'file' && sha256OfFile(path) === sha256) return version ?? undefined;
  const manifest = kind === 'file' ? (await openArchive(path)).manifest : manifestIn(path);
  return manifest?.name === name ? manifest.version : undefined;
}

function archivesIn(folder: string, name: string): Offer[] {
  return listFolder(folder).flatMap((file) => {
    const version = file.slice(name.length + 1, -'.tgz'.length);
    // Browsers save a second download as "demo-1.0.0 (1).tgz", and another pack may be named "demo-2".
    const isRelease = /^\d+(?:\.\d+)+[\w.+-]*$/.test(version) && file === archiveName({ name, version });
    return isRelease ? [{ version, target: join(folder, file) }] : [];
  });
}

/** The URL or path of one version at a source. The caller checks by its sha256 that it is the right release. */
export async function targetOf(source: string, release: { name: string; version: string | null }): Promise<string> {
  const { name, version } = release;
  if (version === null) return source;
  if (isAbsolute(source)) {
    const beside = join(dirname(source), archiveName({ name, version }));
    // After a downgrade, the recorded source is still the archive of the later version.
    const isOtherVersion = archivesIn(dirname(source), name).some(
      ({ target }) => target === source && target !== beside,
    );
    return (isOtherVersion || kindOf(source) === 'missing') && kindOf(beside) === 'file' ? beside : source;
  }
  const { releases, withdrawals } = await listReleases(source);
  const found = releases.find((each) => isSameRelease(each, { name, version }));
  if (found) return `${source}#${found.tag ?? found.commit}`;
  const reason = withdrawals.find((each) => isSameRelease(each, { name, version }))?.reason;
  const message = reason
    ? `${name} ${version} was withdrawn: ${reason}`
    : `${publicAddress(source)} has no release ${name} ${version}`;
  throw new PackError('not-found', message, 'Install another release, then save the lock file again.');
}
