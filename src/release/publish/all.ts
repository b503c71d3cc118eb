import { join } from 'node:path';
import { asPackError, PackError } from '../../core/errors.js';
import type { Finding } from '../../core/finding.js';
import { type Outcome, withFindings } from '../../core/outcome.js';
import { archiveName, DEFAULT_OUTPUT } from '../../core/release-names.js';
import { kindOf } from '../../host/files.js';
import { addressOfPack } from '../../pack/remote/address.js';
import { type RemoteReleases, readReleases } from '../../pack/remote/releases.js';
import type { Remote } from '../../pack/remote/remote.js';
import { listWorkspace, type WorkspacePack, workspaceOutcome } from '../workspace.js';
import { type Delivery, unsignedWarnings } from './deliver.js';
import { type CheckedRelease, checkRelease, delivered, type PublishOptions, type PublishResult } from './publish.js';
import { destinationOf, push, useDestination } from './push.js';
import { prepareOrSkip } from './unchanged.js';

export interface PublishAllOptions extends Omit<PublishOptions, 'sha256' | 'changeNote' | 'source'> {
  /** The folder that `build --all` wrote to; `dist` by default. */
  from?: string;
}

export interface PublishAllResult extends Outcome {
  packs: (PublishResult & { folder: string })[];
}

interface PackToPublish extends CheckedRelease {
  folder: string;
  address: string;
  delivery?: Delivery;
}

type Destinations = ReadonlyMap<string, { remote: Remote; listing: RemoteReleases }>;

/**
 * Publishes the built archive of every pack under `packs/`, and skips those that the remote has already. Publishing
 * cannot be undone, so nothing is pushed unless every pack passes. Each remote gets one push.
 */
export async function publishAll(options: PublishAllOptions): Promise<PublishAllResult> {
  const items: PackToPublish[] = [];
  for (const pack of listWorkspace()) items.push(await checkPack(pack, options));
  const finish = (): PublishAllResult => {
    const packs = items.map(({ result, folder }) => ({ ...result, folder }));
    return { ...workspaceOutcome(packs, options), packs };
  };
  const addresses = [...new Set(items.map(({ address }) => address))];
  const shared = addresses.length < items.length;
  if (shared && options.branch !== undefined && !options.branch.includes('{name}'))
    throw new PackError('usage', 'several packs cannot share one branch', 'Put {name} in --branch, or leave it out.');
  if (!finish().ok) return finish();

  return useDestinations(addresses, new Map(), async (destinations) => {
    for (const item of items) await prepare(item, destinations, shared, options);
    if (!finish().ok) return finish();
    await pushEach(items, destinations, options);
    for (const item of items) if (item.delivery) item.result = delivered(item, item.delivery, item.address, options);
    return finish();
  });
}

async function pushEach(items: readonly PackToPublish[], destinations: Destinations, { dryRun }: PublishAllOptions) {
  const pushed: PackToPublish[] = [];
  for (const [address, { remote }] of destinations) {
    const due = items.filter((item) => item.address === address && item.delivery?.refspecs.length);
    const refspecs = due.flatMap(({ delivery }) => delivery?.refspecs ?? []);
    if (refspecs.length === 0) continue;
    await push(remote.repository, refspecs, dryRun).catch((error) => {
      throw withProgress(asPackError(error), due, pushed);
    });
    if (!dryRun) pushed.push(...due);
  }
}

/** If a push fails, earlier pushes to other remotes cannot be undone, so the error lists what was published. */
function withProgress(error: PackError, failed: readonly PackToPublish[], pushed: readonly PackToPublish[]): PackError {
  const names = (items: readonly PackToPublish[]): string =>
    items.map(({ result }) => `${result.name} ${result.version}`).join(', ');
  const out = pushed.length > 0 ? `\nPublished before that, to other remotes: ${names(pushed)}.` : '';
  return new PackError(error.code, `${names(failed)}: ${error.message}${out}`, error.hint, error);
}

/** Each archive is compared with its source, so that one left from an earlier build is never published by mistake. */
async function checkPack({ folder, name, recipe }: WorkspacePack, options: PublishAllOptions): Promise<PackToPublish> {
  const address = await destinationOf(options.to && addressOfPack(options.to, name));
  const path = recipe && join(options.from ?? DEFAULT_OUTPUT, archiveName(recipe));
  if (path === undefined || kindOf(path) !== 'file') {
    const hint =
      'Run `pack build --all` until this pack passes: an error or an open question stops its build. If you gave it --out, give that folder to --from.';
    throw new PackError('not-found', `${folder} is not built${path ? `: there is no ${path}` : ''}`, hint);
  }
  const { result, release } = await checkRelease(path, { ...options, source: folder });
  return { result: { ...result, findings: result.findings.map(withHintToRebuild) }, release, folder, address };
}

/** The usual hint is for someone who checks a published release. Here the source is right, and the archive is old. */
function withHintToRebuild(found: Finding): Finding {
  const hint =
    'The archive is out of date. Run `pack build --all` again, after `pack bump` if this version is published already.';
  return found.code === 'manifest/rebuild-differs' ? { ...found, hint } : found;
}

/** Opens each remote and lists its releases, and keeps all of them open while `work` runs. */
function useDestinations<T>(
  [address, ...rest]: readonly string[],
  opened: Destinations,
  work: (destinations: Destinations) => Promise<T>,
): Promise<T> {
  if (address === undefined) return work(opened);
  return useDestination(address, async (remote) =>
    useDestinations(rest, new Map(opened).set(address, { remote, listing: await readReleases(remote) }), work),
  );
}

async function prepare(item: PackToPublish, destinations: Destinations, shared: boolean, options: PublishAllOptions) {
  const [destination, { release }] = [destinations.get(item.address), item];
  if (!destination || !release) return;
  const { remote, listing } = destination;
  const branch = options.branch && addressOfPack(options.branch, release.manifest.name);
  const delivery = await prepareOrSkip(remote, listing, release, { branch, shared }, item.address);
  const findings = Array.isArray(delivery) ? delivery : unsignedWarnings(listing, release);
  item.result = withFindings(item.result, findings, options);
  if (!Array.isArray(delivery)) item.delivery = delivery;
}
