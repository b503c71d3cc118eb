import { finding, type RawFinding } from '../../core/finding.js';
import { insideAny } from './edits.js';
import type { Difference } from './merge.js';
import type { InstallOptions } from './result.js';

/** The file that is being merged, and how a finding refers to a path of keys in it. */
export interface Place {
  path: string;
  /** Names a setting or job in a message. No value is ever quoted, since the operator's may be a secret. */
  label(keys: readonly string[]): string;
  line?(keys: readonly string[]): number | null;
  /** The places for which it is not known which side made a change, because there is no copy of the earlier release. */
  unknown: 'everywhere' | readonly { keys: readonly string[] }[];
}

export interface Decision {
  taken: Difference[];
  /** Differences where it is not known which side made the change, and the operator has not chosen a side. */
  undecided: Difference[];
  findings: RawFinding[];
}

/**
 * Chooses which of a release's changes to settings or jobs to apply to the profile, and makes a finding for each of the
 * others. `onConflict` says who wins where the operator changed the same thing.
 */
export function decide(found: readonly Difference[], place: Place, { onConflict = 'stop' }: InstallOptions): Decision {
  const isTaken = ({ outcome }: Difference): boolean =>
    outcome === 'take' || (outcome === 'conflict' && onConflict === 'pack');
  const left = found.filter((each) => !isTaken(each));
  const isUnknown = place.unknown === 'everywhere' ? () => true : insideAny(place.unknown);
  const unknown = new Set(left.filter(({ outcome, keys }) => outcome === 'conflict' && isUnknown(keys)).map(subjectOf));
  const undecided = onConflict === 'stop' ? left.filter((each) => unknown.has(subjectOf(each))) : [];

  const report = (each: Difference): RawFinding => {
    const { keys } = subjectOf(each);
    const say = (code: RawFinding['code'], what: string): RawFinding =>
      finding(code, place.path, { line: place.line?.(keys), message: `${place.label(keys)}: ${what}` });
    if (each.outcome === 'removed')
      return say('install/kept', 'the pack changed it, but you removed it, so it stays out');
    if (onConflict === 'mine') return say('install/kept', `${reasonFor(each)}; yours stays`);
    if (!unknown.has(subjectOf(each))) return say('install/conflict', reasonFor(each));
    return say(
      'install/unknown-origin',
      "the pack has another value, and it is not known whether you changed yours, so the profile's value stays",
    );
  };
  const findings = [...new Map(left.map((each) => [subjectOf(each), each])).values()].map(report);
  return { taken: found.filter(isTaken), undecided, findings };
}

/** What a finding is reported on: the difference itself, or the block of related keys that it belongs to. */
function subjectOf(difference: Difference): { keys: string[] } {
  return difference.block ?? difference;
}

function reasonFor({ block, theirs }: Difference): string {
  return (
    block?.reason ?? `you changed it, and the release ${theirs === undefined ? 'removes it' : 'gives another value'}`
  );
}
