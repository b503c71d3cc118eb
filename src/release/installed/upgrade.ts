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
  /** Also upgrades to a prerelease, if that is the highest version. */
  prerelease?: boolean;
}

export interface UpgradedPack {
  name: string;
  profile: string;
  from: string | null;
  /**
   * The version that was installed or tried. It equals `from` if nothing is newer, and is null if that is not known.
   */
  to: string | null;
  /**
   * - `available`: a dry run found that the pack can be upgraded.
   * - `withdrawn`: the installed release is withdrawn, and there is no newer one.
   * - `refused`: the new release did not pass; the findings say why.
   * - `failed`: the source or the profile could not be read or written.
   */
  status: 'upgraded' | 'available' | 'current' | 'withdrawn' | 'no-source' | 'refused' | 'failed';
  source: string | null;
  /** The publisher's reason, if `from` is withdrawn. */
  withdrawn: string | null;
  /** The result of installing `to`, which includes its changeNote and the changes in behaviour. */
  install: InstallResult | null;
}

export interface UpgradeResult extends Outcome {
  packs: UpgradedPack[];
}

type Upgraded = [pack: UpgradedPack, outcome: Outcome];

/**
 * Upgrades the named profiles or packs, or all of them. Each uses the source and signing key that its profile
 * remembers.
 */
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

/**
 * A name is matched against profiles first, then packs. If two profiles hold one pack, each can then be named alone.
 */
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
    throw new PackError(
      'not-found',
      `no such pack is installed: ${typed}${suggestion}`,
      'Run `pack list` to see the installed packs.',
    );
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
  let atSource: SourceStatus = { withdrawn: null, findings: [] };
  const ended = (status: UpgradedPack['status'], to: string | null, ...more: RawFinding[]): Upgraded => [
    { ...unchanged(pack), to, status, withdrawn: atSource.withdrawn },
    conclude([...atSource.findings, ...more], options),
  ];
  try {
    atSource = await checkSource(pack, options);
    const { newer, withdrawn, whyUnknown } = atSource;
    if (whyUnknown)
      return ended('no-source', null, { ...noSource(pack, whyUnknown), severity: isNamed ? 'error' : 'warning' });
    if (!newer) return ended(withdrawn === null ? 'current' : 'withdrawn', pack.version);
    const install = await installOffer(pack, newer, options);
    const status = install.installed ? 'upgraded' : install.ok ? 'available' : 'refused';
    // `options` is not passed, so that under `--strict` the warning about a withdrawn release does not fail the upgrade
    // away from it.
    return [
      { ...unchanged(pack), to: newer.version, status, withdrawn, install },
      withFindings(install, atSource.findings),
    ];
  } catch (error) {
    return ended('failed', atSource.newer?.version ?? null, await failureOf(error));
  }
}

/** What was found at a pack's source: a newer release, or a withdrawal of the installed one. */
interface SourceStatus {
  newer?: Offer | undefined;
  withdrawn: string | null;
  /** Why the source cannot tell whether there is a newer release. */
  whyUnknown?: string | undefined;
  findings: RawFinding[];
}

async function checkSource(pack: InstalledPack, { prerelease, dryRun }: UpgradeOptions): Promise<SourceStatus> {
  const { source, signer } = pack.origin;
  const unknown = (whyUnknown: string): SourceStatus => ({ withdrawn: null, whyUnknown, findings: [] });
  if (source === null) return unknown('no source is recorded, so there is nowhere to look for a newer release');
  const { offers, withdrawals } = await offersFor(pack, source);
  // Someone who installed a prerelease from a branch such as `next` wants the later prereleases on that branch too.
  const isTester = isPrerelease(pack.version ?? '');
  const highest = offers.find(
    ({ version, isOnNamedBranch }) => prerelease || !isPrerelease(version) || (isTester && isOnNamedBranch),
  );
  const newer = highest && compareVersions(highest.version, pack.version ?? '0') > 0 ? highest : undefined;
  // A path that offers nothing, or a lone unsigned archive, cannot show that the pack is up to date.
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
