import increment from 'semver/functions/inc.js';
import { compareVersions, isPrerelease } from '../../core/versions.js';
import type { Target } from '../../pack/open/target.js';
import { compareSubjects } from '../diff/compare.js';
import { type EarlierReleases, goodReleases, openFirst, releasesOfVersion } from '../earlier-releases.js';

export const LEVELS = ['major', 'minor', 'patch'] as const;
export type Level = (typeof LEVELS)[number];

export interface NextVersion {
  /**
   * - `raised`: the version was raised.
   * - `unchanged`: the pack has the same content as its release.
   * - `withdrawn`: the pack has the same content as a withdrawn release, which must not go out under a new number.
   * - `kept`: the version is high enough already.
   * - `new`: the pack has no release yet.
   * - `behind`: there is a release with a higher version than the source has.
   */
  status: 'raised' | 'unchanged' | 'withdrawn' | 'kept' | 'new' | 'behind';
  /** Undefined if the version is not of the form major.minor.patch, and so cannot be raised. */
  to: string | undefined;
  /** The version of the release that the pack was compared with. */
  previous?: string;
  level?: Level | 'prerelease';
  /** Why the changes suggest that level. */
  reasons?: string[];
}

/** The next version at this level, taking "1.2" as 1.2.0. Undefined for a date or a version of four numbers. */
export function raised(version: string, level: Level | 'prerelease'): string | undefined {
  const whole = version.replace(/^\d+$/, '$&.0').replace(/^\d+\.\d+(?=$|[-+])/, '$&.0');
  return increment(whole, level) ?? undefined;
}

/**
 * Chooses a pack's next version. It is counted from the last release, not from the version in the source, so running
 * `bump` twice does not raise it twice. `source` opens the pack with a given set of optional vendored references.
 */
export async function nextVersion(
  source: (chosen: string[]) => Promise<Target>,
  current: string,
  releases: EarlierReleases,
  requested: Level | undefined,
): Promise<NextVersion> {
  const stay = (status: NextVersion['status'], previous?: string): NextVersion => ({ status, to: current, previous });
  const own = releasesOfVersion(releases, current);
  const same = await openFirst(own);
  const endsPrerelease = requested !== undefined && isPrerelease(current);
  if (same && !endsPrerelease && !compareSubjects(same, await source(same.record.with)).authoredContentChanged)
    return stay(own.some(({ withdrawn }) => withdrawn) ? 'withdrawn' : 'unchanged', current);
  const stable = isPrerelease(current) ? await stableAbove(current, releases, endsPrerelease) : undefined;
  if (stable !== undefined) return stay('behind', stable);
  if (endsPrerelease)
    return { status: 'raised', to: firstUnused(raised(current, requested), releases), level: requested };
  if (isPrerelease(current)) {
    if (own.length === 0) return stay('kept');
    return { status: 'raised', to: firstUnused(current, releases), previous: current, level: 'prerelease' };
  }

  const last = releases.named ?? (await openFirst(goodReleases(releases.all, current)));
  if (last === undefined && own.length === 0) return stay('new');
  const previous = last?.record.version ?? current;
  if (compareVersions(current, previous) < 0) return stay('behind', previous);
  const changes = last && compareSubjects(last, await source(last.record.with));
  const suggested = LEVELS.find((level) => level === changes?.suggestedBump);
  const level = requested ?? suggested ?? 'patch';
  const minimum = raised(previous, level);
  const to = firstUnused(minimum && compareVersions(current, minimum) > 0 ? current : minimum, releases);
  if (to === current) return stay('kept', previous);
  return { status: 'raised', to, previous, level, reasons: requested ? [] : changes?.bumpReasons };
}

/**
 * The stable release that has overtaken a prerelease. A further prerelease would sort below it, so nobody would get it
 * as an upgrade. A withdrawn release counts only against its own prereleases, and `firstUnused` can step over it when
 * the prerelease is to become stable.
 */
async function stableAbove(
  current: string,
  { all }: EarlierReleases,
  endsPrerelease: boolean,
): Promise<string | undefined> {
  const above = all.filter(({ version }) => !isPrerelease(version) && compareVersions(version, current) > 0);
  const good = await openFirst(above.filter(({ withdrawn }) => !withdrawn));
  if (good || endsPrerelease) return good?.record.version;
  return above.find(({ version, withdrawn }) => withdrawn && version === raised(current, 'patch'))?.version;
}

/**
 * Raises a version until no release has it. It must also be above every withdrawn release, so that operators who
 * installed one of those see the new release as an upgrade.
 */
function firstUnused(version: string | undefined, { all }: EarlierReleases): string | undefined {
  if (version === undefined) return undefined;
  const isPreview = isPrerelease(version);
  // The prereleases 1.0.0-rc.1 and 1.0.0-rc.2 are one series, and all stable versions are another.
  const series = (each: string): string => (isPrerelease(each) ? each.replace(/\d+$/, '') : '');
  const highest = all.find(
    (each) =>
      series(each.version) === series(version) &&
      compareVersions(each.version, version) >= 0 &&
      (isPreview || each.withdrawn || each.version === version),
  );
  return highest ? firstUnused(raised(highest.version, isPreview ? 'prerelease' : 'patch'), { all }) : version;
}
