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
   * - `unchanged`: the content is that of a release.
   * - `withdrawn`: the content is that of a withdrawn release, which must not go out again under a new number.
   * - `kept`: the version is high enough already.
   * - `new`: the pack has no release yet.
   * - `behind`: there is a release with a higher version than the source has.
   */
  status: 'raised' | 'unchanged' | 'withdrawn' | 'kept' | 'new' | 'behind';
  /** Undefined where the version is not one that can be raised. */
  to: string | undefined;
  /** The version of the release that the pack was compared with. */
  previous?: string;
  level?: Level | 'prerelease';
  /** Why the changes suggest that level. */
  reasons?: string[];
}

/** "1.2" counts as 1.2.0. A date or a version of four numbers has no next version that could be known. */
export function raised(version: string, level: Level | 'prerelease'): string | undefined {
  const whole = version.replace(/^\d+$/, '$&.0').replace(/^\d+\.\d+(?=$|[-+])/, '$&.0');
  return increment(whole, level) ?? undefined;
}

/** The version follows from the last release, not from the source's own, so a second run changes nothing. */
export async function nextVersion(
  source: (chosen: string[]) => Promise<Target>,
  current: string,
  releases: EarlierReleases,
  asked: Level | undefined,
): Promise<NextVersion> {
  const stay = (status: NextVersion['status'], previous?: string): NextVersion => ({ status, to: current, previous });
  const own = releasesOfVersion(releases, current);
  const same = await openFirst(own);
  const endsPrerelease = asked !== undefined && isPrerelease(current);
  if (same && !endsPrerelease && !compareSubjects(same, await source(same.record.with)).authoredContentChanged)
    return stay(own.some(({ withdrawn }) => withdrawn) ? 'withdrawn' : 'unchanged', current);
  if (endsPrerelease) return { status: 'raised', to: unused(raised(current, asked), releases), level: asked };
  if (isPrerelease(current)) {
    if (own.length === 0) return stay('kept');
    return { status: 'raised', to: unused(current, releases), previous: current, level: 'prerelease' };
  }

  const last = releases.named ?? (await openFirst(goodReleases(releases.all, current)));
  if (last === undefined && own.length === 0) return stay('new');
  const previous = last?.record.version ?? current;
  if (compareVersions(current, previous) < 0) return stay('behind', previous);
  const changes = last && compareSubjects(last, await source(last.record.with));
  const suggested = LEVELS.find((level) => level === changes?.suggestedBump);
  const level = asked ?? suggested ?? 'patch';
  const least = raised(previous, level);
  const to = unused(least && compareVersions(current, least) > 0 ? current : least, releases);
  if (to === current) return stay('kept', previous);
  return { status: 'raised', to, previous, level, reasons: asked ? [] : changes?.bumpReasons };
}

/** Operators who have a withdrawn release must see its successor as an upgrade, so the version goes above that too. */
function unused(version: string | undefined, { all }: EarlierReleases): string | undefined {
  if (version === undefined) return undefined;
  const isPreview = isPrerelease(version);
  const series = (each: string): string => (isPrerelease(each) ? each.replace(/\d+$/, '') : '');
  const highest = all.find(
    (each) =>
      series(each.version) === series(version) &&
      compareVersions(each.version, version) >= 0 &&
      (isPreview || each.withdrawn || each.version === version),
  );
  return highest ? unused(raised(highest.version, isPreview ? 'prerelease' : 'patch'), { all }) : version;
}
