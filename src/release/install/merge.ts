import { isDeepStrictEqual as same } from 'node:util';
import { finding, type RawFinding } from '../../core/finding.js';
import { isMapping, valueAt } from '../../core/shape.js';
import type { InstallOptions } from './result.js';

/** One place in the earlier release, the profile and the new release. Undefined is absent. */
export interface Sides {
  base: unknown;
  mine: unknown;
  theirs: unknown;
}

/** A place that the pack changed, and where the profile does not yet have that change. */
export interface Difference extends Sides {
  keys: string[];
  /** "removed": the operator took out what the pack now changes. */
  outcome: 'take' | 'conflict' | 'removed';
  /** What the place holds once the pack's change is taken. */
  value: unknown;
}

export interface MergeRules {
  /** An entry, such as a server, comes and goes whole: half of one would not run. */
  isEntry(keys: readonly string[]): boolean;
  /** A list whose order does not matter, so that both sides' additions and removals can apply. */
  isSet(keys: readonly string[]): boolean;
}

/** A three-way comparison of plain data, key by key. */
export function differences(sides: Sides, rules: MergeRules, keys: string[] = []): Difference[] {
  const { base, mine, theirs } = sides;
  if (same(base, theirs) || same(mine, theirs)) return [];
  const one = (outcome: Difference['outcome'], value = theirs): Difference[] => [{ ...sides, keys, outcome, value }];
  const all = [base, mine, theirs];
  const isUntouched = same(base, mine);
  const isSection = all.every(isMapping) || (!isUntouched && !rules.isEntry(keys) && all.every(isMappingOrEmpty));
  if (isSection && all.some(isMapping)) {
    const names = new Set([theirs, base].flatMap((side) => Object.keys(side ?? {})));
    return [...names].flatMap((name) => {
      const inner = { base: valueAt(base, name), mine: valueAt(mine, name), theirs: valueAt(theirs, name) };
      return differences(inner, rules, [...keys, name]);
    });
  }
  if (isUntouched) return one('take');
  if (mine === undefined) return one('removed');
  const [was, kept, next] = [base ?? [], mine, theirs ?? []];
  if (rules.isSet(keys) && isNames(was) && isNames(kept) && isNames(next)) {
    const merged = mergeSets(new Set(was), kept, new Set(next));
    return same(merged, mine) ? [] : one('take', merged);
  }
  // A setting that the operator chose is still theirs when the pack stops giving one.
  return theirs === undefined && !rules.isEntry(keys) ? [] : one('conflict');
}

function isMappingOrEmpty(value: unknown): boolean {
  return value === undefined || value === null || isMapping(value);
}

function isNames(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

function mergeSets(base: ReadonlySet<string>, mine: readonly string[], theirs: ReadonlySet<string>): string[] {
  const staying = mine.filter((item) => theirs.has(item) || !base.has(item));
  return [...new Set([...staying, ...[...theirs].filter((item) => !base.has(item))])];
}

export interface Place {
  path: string;
  /** Names the place in a message. No value is ever quoted, since the operator's may be a secret. */
  label(keys: readonly string[]): string;
  line?(keys: readonly string[]): number | null;
  /** Without the base, any difference may be either side's work. */
  baseLost: boolean;
}

/** Which differences are applied, and what is said of the others. */
export function decide(
  found: readonly Difference[],
  place: Place,
  { onConflict = 'stop' }: InstallOptions,
): { taken: Difference[]; findings: RawFinding[] } {
  const isTaken = ({ outcome }: Difference): boolean =>
    outcome === 'take' || (outcome === 'conflict' && onConflict === 'pack');
  const report = ({ keys, outcome, theirs }: Difference): RawFinding => {
    const say = (code: RawFinding['code'], what: string): RawFinding =>
      finding(code, place.path, { line: place.line?.(keys), message: `${place.label(keys)}: ${what}` });
    if (outcome === 'removed') return say('install/kept', 'the pack changed it, but you removed it, so it stays out');
    if (place.baseLost) return say('install/unknown-origin', "the profile's value stays, and the pack's differs");
    const clash = `you changed it, and the release ${theirs === undefined ? 'withdraws it' : 'gives another value'}`;
    return onConflict === 'mine' ? say('install/kept', `${clash}; yours stays`) : say('install/conflict', clash);
  };
  return { taken: found.filter(isTaken), findings: found.filter((each) => !isTaken(each)).map(report) };
}

export function actionOf({ mine, value }: Difference): 'add' | 'update' | 'remove' {
  return value === undefined ? 'remove' : mine === undefined ? 'add' : 'update';
}
