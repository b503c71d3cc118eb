import { compareVersions } from '../../core/versions.js';
import { type Decision, isOnPart, placeOf } from './decision.js';

/** What a pack consisted of when it was last approved. */
export interface Baseline {
  /** The last decision at each place. */
  parts: Map<string, Decision>;
  /** The release is older than every approved one, so the oldest of those is used. */
  isFromLater: boolean;
}

/**
 * Pass one pack's decisions in the order of the file. Those on later versions are left out, so that an approved release
 * stays approved after a later one adds a skill.
 */
export function baselineOf(decisions: readonly Decision[], version: string | undefined): Baseline {
  const onParts = decisions.filter(isOnPart);
  const lastAtEachPlace = (some: Decision[]): Baseline['parts'] => new Map(some.map((each) => [placeOf(each), each]));
  if (version === undefined) return { parts: lastAtEachPlace(onParts), isFromLater: false };
  const versionOf = (decision: Decision | undefined): string => decision?.version ?? '0.0.0-0';
  const sorted = onParts.toSorted((a, b) => compareVersions(versionOf(a), versionOf(b)));
  const isFromLater = compareVersions(versionOf(sorted[0]), version) > 0;
  const limit = isFromLater ? versionOf(sorted[0]) : version;
  return { parts: lastAtEachPlace(sorted.filter((each) => compareVersions(versionOf(each), limit) <= 0)), isFromLater };
}
