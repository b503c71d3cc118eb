import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PackError } from '../core/errors.js';
import { MANIFEST_PATH, type PackRecord } from '../core/record.js';
import { compareVersions, isPrerelease, newestFirst } from '../core/versions.js';
import { kindOf, listFolder } from '../host/files.js';
import { step } from '../host/run.js';
import { isDistribution, isPack } from '../pack/locate.js';
import { readCommit, remoteRelease } from '../pack/open/git.js';
import { openTarget } from '../pack/open/open.js';
import { openRelease } from '../pack/open/release.js';
import { loadHygiene, type Target } from '../pack/open/target.js';
import { addressOfPack, isBareRepository, isGitUrl, namedRemote, splitUrl, urlIfBare } from '../pack/remote/address.js';
import { type RemoteRelease, type RemoteReleases, readReleases } from '../pack/remote/releases.js';
import { Remote } from '../pack/remote/remote.js';
import { compareSubjects } from './diff/compare.js';

export type Release = Target & { record: PackRecord };

export interface EarlierRelease {
  version: string;
  withdrawn?: boolean;
  /**
   * Gives undefined if the archive turns out to belong to another pack, or if the release was withdrawn and deleted.
   */
  open(): Promise<Release | undefined>;
}

export interface EarlierReleases {
  /** Sorted with the highest version first. */
  all: EarlierRelease[];
  /** Set if `--previous` named a single release. The pack is then compared with it, whatever its version. */
  named?: Release;
}

/** Calls `work` with the earlier releases of one pack. They can be opened only until `work` has finished. */
export type Previous = <T>(pack: string, work: (releases: EarlierReleases) => Promise<T>) => Promise<T>;

/**
 * Opens what the user gave to `--previous` (one release, a folder of archives or a git remote) while `work` runs. A
 * remote is fetched once for all packs, unless its address contains `{name}` and so differs for each pack.
 */
export async function withPrevious<T>(
  typed: string | undefined,
  work: (previous?: Previous) => Promise<T>,
): Promise<T> {
  if (typed === undefined) return work();
  if (addressOfPack(typed, '') === typed) return withReleasesAt(typed, work);
  return work((pack, use) => withReleasesAt(addressOfPack(typed, pack), (previous) => previous(pack, use)));
}

async function withReleasesAt<T>(typed: string, work: (previous: Previous) => Promise<T>): Promise<T> {
  const url = await remoteUrl(typed);
  if (url === undefined)
    return work(async (pack, use) => use(holdsArchives(typed) ? inFolder(typed, pack) : await oneRelease(typed, pack)));
  await step('reading the remote');
  return Remote.use(splitUrl(url).address, async (remote) => {
    const listing = await readReleases(remote);
    return work((pack, use) => use(onRemote(remote, url, listing, pack)));
  });
}

/** Whether `--previous` names a folder or remote with many releases, rather than one release. */
export async function holdsReleases(typed: string): Promise<boolean> {
  return addressOfPack(typed, '') !== typed || holdsArchives(typed) || (await remoteUrl(typed)) !== undefined;
}

/**
 * The URL of the remote that `--previous` names, in any form that `--to` takes. A URL with "#" is not a remote here,
 * because it names one release.
 */
async function remoteUrl(typed: string): Promise<string | undefined> {
  const url = urlIfBare(typed);
  if (isGitUrl(url)) return splitUrl(url).ref === undefined ? url : undefined;
  const address = kindOf(typed) === 'missing' ? await namedRemote(typed) : undefined;
  return address !== undefined && isAbsolute(address) ? pathToFileURL(address).href : address;
}

function onRemote(remote: Remote, url: string, listing: RemoteReleases, pack: string): EarlierReleases {
  const present = listing.releases.filter(({ name }) => name === pack);
  const deleted = listing.withdrawals.filter(
    (each) => each.name === pack && !present.some(({ withdrawal }) => withdrawal === each),
  );
  const all = [
    ...present.map((release) => ({
      version: release.version,
      withdrawn: release.withdrawal !== undefined,
      open: once(() => openOnRemote(remote, url, release)),
    })),
    ...deleted.map(({ version }) => ({ version, withdrawn: true, open: async () => undefined })),
  ];
  return { all: newestFirst(all) };
}

export async function openOnRemote(remote: Remote, url: string, { commit, tag }: RemoteRelease): Promise<Release> {
  const place = `${splitUrl(url).address}#${tag ?? commit}`;
  return asRelease(remoteRelease(place, await readCommit(remote, commit), await loadHygiene({})));
}

function holdsArchives(path: string): boolean {
  if (kindOf(path) !== 'folder') return false;
  if (kindOf(join(path, MANIFEST_PATH)) === 'file') return false;
  return !(isPack(path) || isDistribution(path)) || listFolder(path).some((file) => file.endsWith('.tgz'));
}

function inFolder(folder: string, pack: string): EarlierReleases {
  const all = listFolder(folder)
    .filter((file) => file.startsWith(`${pack}-`) && file.endsWith('.tgz'))
    .map((file) => ({
      version: file.slice(pack.length + 1, -'.tgz'.length),
      // Another pack's name may start with this one's, as "demo-2" starts with "demo", so check the manifest.
      open: once(async () => {
        const release = asRelease(await openRelease(join(folder, file)));
        return release.record.name === pack ? release : undefined;
      }),
    }));
  return { all: newestFirst(all.filter(({ version }) => /^\d/.test(version))) };
}

async function oneRelease(path: string, pack: string): Promise<EarlierReleases> {
  if (!isGitUrl(path) && kindOf(path) === 'missing') {
    const hint = 'Give the archive of the last release, a folder of archives, or the git remote that you publish to.';
    throw new PackError('not-found', `--previous names no file, folder or git remote: ${path}`, hint);
  }
  const named = asRelease(await (isGitUrl(path) || isPack(path) ? openTarget(path) : openRelease(path)));
  const { name, version } = named.record;
  if (name !== pack) throw new PackError('invalid-input', `${named.root} is a release of ${name}, not of ${pack}`);
  return { all: [{ version, open: async () => named }], named };
}

function asRelease(target: Target): Release {
  if (target.readable && target.record) return { ...target, record: target.record };
  const cause = target.findings[0]?.message ?? 'it has no manifest';
  throw new PackError('invalid-input', `cannot compare with ${target.root}: ${cause}`);
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

/** The first of these releases that can be opened. */
export async function openFirst(releases: readonly EarlierRelease[]): Promise<Release | undefined> {
  for (const { open } of releases) {
    const release = await open();
    if (release) return release;
  }
  return undefined;
}

/** The releases worth comparing `version` with: not withdrawn, and not a prerelease unless `version` is one too. */
export function goodReleases(all: readonly EarlierRelease[], version: string): EarlierRelease[] {
  return all.filter((each) => !each.withdrawn && (isPrerelease(version) || !isPrerelease(each.version)));
}

/** The release that the user named, or else the highest good release below `version`. */
export async function releaseBefore({ all, named }: EarlierReleases, version: string): Promise<Release | undefined> {
  return named ?? openFirst(goodReleases(all, version).filter((each) => compareVersions(each.version, version) < 0));
}

export function releasesOfVersion({ all }: EarlierReleases, version: string): EarlierRelease[] {
  return all.filter((each) => compareVersions(each.version, version) === 0);
}

/**
 * The release that a review compares `next` with. If `next` differs from the published release of its own version, that
 * release is used. Otherwise it is the release before.
 */
export async function lastRelease(typed: string, next: Target, privateFile?: string): Promise<Release | undefined> {
  const { record } = next;
  if (record === undefined) return undefined;
  const choose = async (releases: EarlierReleases): Promise<Release | undefined> => {
    if (releases.all.length === 0 && holdsArchives(typed) && !isBareRepository(typed))
      throw new PackError('usage', `${typed} holds no archive of ${record.name}`, 'Give --previous the earlier .tgz.');
    const same = await openFirst(releasesOfVersion(releases, record.version));
    if (same && compareSubjects(same, next).authoredContentChanged) return same;
    return (await releaseBefore(releases, record.version)) ?? same;
  };
  const last = await withPrevious(typed, async (previous) => previous?.(record.name, choose));
  const { local } = (await loadHygiene({ privateFile })).context;
  return last && { ...last, context: { ...last.context, local } };
}
