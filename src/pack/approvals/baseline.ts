import { compareVersions } from '../../core/versions.js';
import { type Decision, isOnPart, placeOf } from './decision.js';

/**
 * The parts, such as skills and settings, that a pack had when a reviewer last approved it. A new release is compared
 * with this to find what changed or was removed.
 */
export interface Baseline {
  /** The last decision on each part, by the key that `placeOf` gives. */
  parts: Map<string, Decision>;
  /** True if the release is older than every approved one. The oldest approved release is then the baseline. */
  isFromLater: boolean;
}

/**
 * The baseline for a version, from one pack's decisions in the order of the file. Decisions on later versions are
 * ignored, so that an approved release stays approved after a later one adds a skill.
 */
export function baselineOf(decisions: readonly Decision[], version: string | undefined): Baseline {
  const onParts = decisions.filter(isOnPart);
  const lastAtEachPlace = (some: Decision[]): Baseline['parts'] => new Map(some.map((each) => [placeOf(each), each]));
  if (version === undefined) return { parts: lastAtEachPlace(onParts), isFromLater: false };
  const sorted = onParts.toSorted(compareReleases);
  const isFromLater = compareVersions(versionOf(sorted[0]), version) > 0;
  const limit = isFromLater ? versionOf(sorted[0]) : version;
  return { parts: lastAtEachPlace(sorted.filter((each) => compareVersions(versionOf(each), limit) <= 0)), isFromLater };
}

/** Orders decisions by the version that they were made on. */
export function compareReleases(a: Decision, b: Decision): number {
  return compareVersions(versionOf(a), versionOf(b));
}

function versionOf(decision: Decision | undefined): string {
  return decision?.version ?? '0.0.0-0';
}
