import { isAbsolute } from 'node:path';
import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { combine, conclude, type Outcome, withFindings } from '../../core/outcome.js';
import { didYouMean } from '../../core/suggest.js';
import { compareVersions, isPrerelease } from '../../core/versions.js';
import { kindOf } from '../../host/files.js';
import { expectValidOptions, installRelease } from '../install/install.js';
import type { InstallOptions, InstallResult } from '../install/result.js';
import { type Offer, offersFor } from './offers.js';
import { failureOf, type InstalledPack, noSource, readProfiles, type UnreadableProfile } from './profiles.js';
import { showSource } from './source.js';
import { rememberWithdrawals, reportWithdrawal } from './withdrawn.js';

/** The options of `install` that make sense for several packs. */
export type SharedOptions = Omit<InstallOptions, 'name' | 'sha256' | 'changeNote' | 'source' | 'restore'>;

export interface UpgradeOptions extends SharedOptions {
  /** Takes a prerelease too, if that is the highest version. */
  prerelease?: boolean;
}

export interface UpgradedPack {
  name: string;
  profile: string;
  from: string | null;
  /** The release that was installed or tried. It equals `from` when there is nothing newer, and is null when that is not known. */
  to: string | null;
  /**
   * "available" is an upgrade in a dry run. "withdrawn" means that the installed release is, and that none is newer.
   * "refused" has findings about the release, and "failed" one about why it could not be read or written.
   */
  status: 'upgraded' | 'available' | 'current' | 'withdrawn' | 'no-source' | 'refused' | 'failed';
  source: string | null;
  /** The publisher's reason, if `from` is withdrawn. */
  withdrawn: string | null;
  /** What `install` gave for `to`, with its changeNote and the changes in behaviour. */
  install: InstallResult | null;
}

export interface UpgradeResult extends Outcome {
  packs: UpgradedPack[];
}

type Upgraded = [pack: UpgradedPack, outcome: Outcome];

/** Upgrades the named profiles or packs, or all of them, each from its own source and under its own key. */
export async function upgrade(
  names: string | readonly string[] = [],
  options: UpgradeOptions = {},
): Promise<UpgradeResult> {
  const typed = [names].flat();
  expectValidOptions(options);
  if (typed.length === 0 && (options.acceptKey !== undefined || options.acceptUnsigned))
    throw new PackError('usage', '--accept-key and --accept-unsigned need the name of the pack that they are for');
  const all: Upgraded[] = [];
  for (const pack of chosen(await readProfiles(), typed)) {
    if ('failure' in pack) all.push([{ ...unchanged(pack), status: 'failed' }, conclude([pack.failure])]);
    else all.push(await upgradeOne(pack, typed.length > 0, options));
  }
  return { ...combine(all.map(([{ profile }, outcome]) => [profile, outcome])), packs: all.map(([pack]) => pack) };
}

type Profile = InstalledPack | UnreadableProfile;

/** A profile's name comes before a pack's, so that each of two profiles of one pack can be named alone. */
function chosen(profiles: readonly Profile[], names: readonly string[]): readonly Profile[] {
  const picked = names.flatMap((typed) => {
    const name = typed.trim().toLowerCase();
    const own = profiles.filter(({ profile }) => profile === name);
    const found = own.length > 0 ? own : profiles.filter((each) => 'name' in each && each.name.toLowerCase() === name);
    if (found.length > 0) return found;
    const suggestion = didYouMean(
      name,
      profiles.map(({ profile }) => profile),
    );
    throw new PackError('not-found', `no such pack is installed: ${typed}${suggestion}`, '`pack list` shows them.');
  });
  return names.length === 0 ? profiles : [...new Set(picked)];
}

function unchanged(pack: Profile): UpgradedPack {
  const { name = pack.profile, version = null, origin }: Partial<InstalledPack> = pack;
  const source = showSource(origin?.source);
  return {
    name,
    profile: pack.profile,
    from: version,
    to: null,
    status: 'current',
    source,
    withdrawn: null,
    install: null,
  };
}

async function upgradeOne(pack: InstalledPack, isNamed: boolean, options: UpgradeOptions): Promise<Upgraded> {
  let news: News = { withdrawn: null, findings: [] };
  const ended = (status: UpgradedPack['status'], to: string | null, ...more: RawFinding[]): Upgraded => [
    { ...unchanged(pack), to, status, withdrawn: news.withdrawn },
    conclude([...news.findings, ...more], options),
  ];
  try {
    news = await lookForNews(pack, options);
    const { newer, withdrawn, whyUnknown } = news;
    if (whyUnknown)
      return ended('no-source', null, { ...noSource(pack, whyUnknown), severity: isNamed ? 'error' : 'warning' });
    if (!newer) return ended(withdrawn === null ? 'current' : 'withdrawn', pack.version);
    const install = await installOffer(pack, newer, options);
    const status = install.installed ? 'upgraded' : install.ok ? 'available' : 'refused';
    // Without the options, so that `--strict` does not fail the upgrade that leaves a withdrawn release.
    return [
      { ...unchanged(pack), to: newer.version, status, withdrawn, install },
      withFindings(install, news.findings),
    ];
  } catch (error) {
    return ended('failed', news.newer?.version ?? null, await failureOf(error));
  }
}

/** What a pack's source says. */
interface News {
  newer?: Offer | undefined;
  withdrawn: string | null;
  /** Why the source cannot tell whether there is a newer release. */
  whyUnknown?: string | undefined;
  findings: RawFinding[];
}

async function lookForNews(pack: InstalledPack, { prerelease, dryRun }: UpgradeOptions): Promise<News> {
  const { source, signer } = pack.origin;
  const unknown = (whyUnknown: string): News => ({ withdrawn: null, whyUnknown, findings: [] });
  if (source === null) return unknown('no source is recorded, so there is nowhere to look for a newer release');
  const { offers, withdrawals } = await offersFor(pack, source);
  // A tester who installed a prerelease from a branch such as `next` has asked for the ones that follow it there.
  const isTester = isPrerelease(pack.version ?? '');
  const highest = offers.find(
    ({ version, isOnNamedBranch }) => prerelease || !isPrerelease(version) || (isTester && isOnNamedBranch),
  );
  const newer = highest && compareVersions(highest.version, pack.version ?? '0') > 0 ? highest : undefined;
  if (!newer && isAbsolute(source) && (offers.length === 0 || (kindOf(source) === 'file' && !signer)))
    return unknown('it was installed from a file, which does not say where newer releases appear');

  if (withdrawals && !dryRun) await rememberWithdrawals(pack, withdrawals);
  const withdrawal = withdrawals?.find(({ version }) => version === pack.version);
  const findings = withdrawal ? [await reportWithdrawal(pack, withdrawal, newer, highest)] : [];
  return { newer, withdrawn: withdrawal?.reason ?? null, findings };
}

function installOffer(
  { profile, origin }: InstalledPack,
  offer: Offer,
  options: UpgradeOptions,
): Promise<InstallResult> {
  const { reviews = origin.reviews, policy = origin.policy } = options;
  const source = isAbsolute(offer.target) ? { source: offer.target } : { source: origin.source, branch: origin.branch };
  return installRelease(
    offer.target,
    { ...options, name: profile, reviews, policy },
    { version: offer.version, source },
  );
}
