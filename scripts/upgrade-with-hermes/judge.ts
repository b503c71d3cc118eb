import { isDeepStrictEqual as same } from 'node:util';
import { SETS } from './scenario.js';

/** A profile as Hermes resolves it. It has each setting, job field and file under the name that a scenario gives it. */
export type Resolved = Map<string, unknown>;

/** Places that must be as one side had them, since a mix of two sides means something else. */
const WHOLE = [
  ['endpoint'],
  ['model.provider', 'model.default', 'model.base_url'],
  ['terminal.backend', 'terminal.docker_image', 'terminal.docker_extra_args'],
];

export interface Upgrade {
  /** Fresh installs of the two releases. */
  from: Resolved;
  to: Resolved;
  before: Resolved;
  after: Resolved;
  /** The places that the operator has edited. */
  edited: ReadonlySet<string>;
}

/** The places at which an upgrade gave something that one of the two sides did not intend. */
export function faultsOf({ from, to, before, after, edited }: Upgrade): string[] {
  const isRight = (place: string): boolean => {
    const [base, theirs, mine, result] = [from, to, before, after].map((side) => side.get(place));
    if (isMigrated(place, edited) && same(result, theirs)) return true;
    if (same(base, theirs)) return same(result, mine);
    // The job's other fields go or stay with it.
    if (!edited.has(place)) return same(result, theirs) || (isJobOfOperator(place, edited) && same(result, mine));
    if (SETS.includes(place)) return same(result, mine) || isSetMerged(base, mine, theirs, result);
    // The operator's value may have been the pack's own, or Hermes's default.
    return same(result, mine) || (same(base, mine) && same(result, theirs));
  };
  const isWhole = (group: string[]): boolean =>
    [before, to].some((side) => group.every((place) => same(side.get(place), after.get(place))));
  const places = new Set([from, to, before, after].flatMap((side) => [...side.keys()]));
  places.delete('endpoint');
  return [...[...places].filter((place) => !isRight(place)), ...WHOLE.filter((group) => !isWhole(group)).map(String)];
}

/** Hermes's migration turns this off in a profile that 0.2.0 made. A release that states or drops it may undo that. */
export function isMigrated(place: string, edited: ReadonlySet<string>): boolean {
  return place === 'agent.verify_on_stop' && !edited.has(place);
}

function isJobOfOperator(place: string, edited: ReadonlySet<string>): boolean {
  return place.startsWith('weekly.') && [...edited].some((other) => other.startsWith('weekly.'));
}

/** An item that the operator had first may outlast a release that drops it. */
function isSetMerged(...sides: unknown[]): boolean {
  const [base, mine, theirs, result] = sides.map((list) => new Set(list as string[])) as Set<string>[] as [
    Set<string>,
    Set<string>,
    Set<string>,
    Set<string>,
  ];
  return [...base, ...mine, ...theirs, ...result].every((item) => {
    const decides = mine.has(item) === base.has(item) ? theirs : mine;
    return result.has(item) === decides.has(item) || (mine.has(item) && result.has(item));
  });
}

export function differing(one: Resolved, other: Resolved): string[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter((place) => !same(one.get(place), other.get(place)));
}
