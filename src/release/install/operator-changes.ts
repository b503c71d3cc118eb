import { isDeepStrictEqual as same } from 'node:util';
import type { ManifestFile } from '../../core/record.js';
import {
  complete,
  filledListOf,
  flag,
  listOf,
  type Mapping,
  mapping,
  problemsIn,
  text,
  valueAt,
} from '../../core/shape.js';
import type { Listing } from '../unpack/upgrade-plan.js';
import type { Decision } from './decide.js';
import { type Edit, insideAny, keysOf, singleEdits, withEdits } from './edits.js';
import { type MergeRules, type Sides, setsAt, sidesAt } from './merge.js';

// A merge finds the operator's changes by comparing the profile with the installed release. That fails once a release
// makes the same change: the operator's sandbox would look like the pack's, and going back would remove it.
// So for each place where the profile did not follow a release, the install record holds what the pack had there before.
// It never holds a value of the operator's, which may be a secret.

/** A setting, or a field of a job, that the operator changed. */
export interface ValueChange {
  keys: string[];
  /** What the pack had when the operator made the change. Absent if it had nothing. */
  base?: unknown;
  /** What the pack had at that time in all the keys of this one's group (see `MergeRules.groupOf`). */
  group?: Mapping | undefined;
  /** The profile differed here when it was taken over, and nothing shows which side had made the change. */
  unknown?: true;
}

/** A file that the operator added, changed or removed. */
export interface FileOwner {
  path: string;
  base?: ManifestFile | undefined;
  /** The operator had made the file executable before a release removed it. */
  executable?: true;
}

export interface OperatorChanges {
  files: FileOwner[];
  settings: ValueChange[];
  jobs: ValueChange[];
}

const VALUE_CHANGES = listOf(complete({ keys: filledListOf(text) }));
const FILE_OWNERS = listOf(
  mapping({ path: text, base: complete({ path: text, sha256: text, mode: text }), executable: flag }, ['path']),
);

export function isOperatorChanges(value: unknown): boolean {
  return problemsIn(value, complete({ files: FILE_OWNERS, settings: VALUE_CHANGES, jobs: VALUE_CHANGES })).length === 0;
}

/**
 * Applies the record to a merge. Wherever the new release changes a recorded place, the recorded value replaces the
 * base, so that the operator's change shows as a change again. The other records are `carried` to the next upgrade.
 */
export function recallValues(
  sides: Sides,
  recorded: readonly ValueChange[],
  rules: MergeRules,
): { sides: Sides; carried: ValueChange[] } {
  const [inBase, inTheirs, carried]: [Edit[], Edit[], ValueChange[]] = [[], [], []];
  for (const change of recorded) {
    const { keys, unknown, group } = change;
    const here = sidesAt(sides, ...keys);
    const isAsInstalled = same(here.mine, here.base);
    if (!unknown && same(here.base, here.theirs)) carried.push(change);
    // The new release has the same values that the operator started from. So their value stays, and the rest of the
    // group follows the release without a conflict.
    else if (isAsInstalled && group && same(group, groupAround(sides.theirs, keys, rules)))
      inTheirs.push({ keys, value: here.base });
    else if (unknown ? !isAsInstalled : !isUndone(here, change.base))
      inBase.push({ keys, value: recalledSet(here, change, rules) ?? change.base });
  }
  return {
    sides: { ...sides, base: withEdits(sides.base, inBase), theirs: withEdits(sides.theirs, inTheirs) },
    carried,
  };
}

/** The keys in the same group as a place, with their values. Undefined for an independent key. */
function groupAround(data: unknown, keys: readonly string[], rules: MergeRules): Mapping | undefined {
  const depth = keys.findIndex((_, index) => rules.groupOf(keys.slice(0, index + 1)) !== undefined);
  if (depth === -1) return undefined;
  const [above, group] = [keys.slice(0, depth), rules.groupOf(keys.slice(0, depth + 1))];
  const names = keysOf(valueAt(data, ...above)).filter((name) => rules.groupOf([...above, name]) === group);
  return Object.fromEntries(names.map((name) => [name, valueAt(data, ...above, name)]));
}

/**
 * Whether the operator has gone back to the recorded value. With that value as the base, the profile would look
 * unedited, although it differs from the installed release.
 */
function isUndone({ mine, theirs }: Sides, recorded: unknown): boolean {
  return same(mine, recorded) && !same(theirs, recorded);
}

/** The base of a set, item by item. The record is ignored for an item that the operator has added or removed since. */
function recalledSet({ base, mine }: Sides, change: ValueChange, rules: MergeRules): string[] | undefined {
  const sets = change.base ? setsAt({ base, mine, theirs: change.base }, rules, change.keys) : undefined;
  if (!sets) return undefined;
  const isCounted = (item: string): boolean =>
    sets.mine.has(item) === sets.base.has(item) ? sets.theirs.has(item) : sets.base.has(item);
  return [...new Set([...sets.base, ...sets.theirs])].filter(isCounted);
}

/**
 * What to record after a merge: each place that the release changes, but where the profile keeps the operator's value.
 */
export function recordValues(sides: Sides, { taken, undecided }: Decision, rules: MergeRules): ValueChange[] {
  const [isTaken, isUndecided] = [insideAny(taken), insideAny(undecided)];
  const isReplaced = insideAny(taken.filter(({ outcome }) => outcome === 'conflict'));
  return singleEdits(sides.base, sides.theirs).flatMap(({ keys }): ValueChange[] => {
    if (isUndecided(keys)) return [{ keys, unknown: true }];
    const here = sidesAt(sides, ...keys);
    const sets = isReplaced(keys) ? undefined : setsAt(here, rules, keys);
    if (!sets) {
      const group = same(here.mine, here.theirs) ? groupAround(sides.base, keys, rules) : undefined;
      return isTaken(keys) ? [] : [{ keys, base: here.base, group }];
    }
    // The recorded set leaves out an item that the operator added first, and keeps one that they removed first.
    const packs = [...sets.theirs].filter((item) => sets.base.has(item) || !sets.mine.has(item));
    const base = new Set([...packs, ...[...sets.base].filter((item) => !sets.mine.has(item))]);
    return same(base, sets.theirs) ? [] : [{ keys, base: [...base] }];
  });
}

/** The earlier release, the profile and the new release, file by file. */
export type FileSides = Record<keyof Sides, Listing>;

function identity(file: ManifestFile | undefined): string | undefined {
  return file && `${file.sha256} ${file.mode}`;
}

/** Like `recallValues`, for files. */
export function recallFiles(sides: FileSides, recorded: readonly FileOwner[]): { base: Listing; carried: FileOwner[] } {
  const [recalled, carried]: [Map<string, ManifestFile>, FileOwner[]] = [new Map(sides.base), []];
  for (const change of recorded) {
    const [base, mine, theirs] = [sides.base, sides.mine, sides.theirs].map((side) => identity(side.get(change.path)));
    if (base === theirs) carried.push(change);
    else if (isUndone({ base, mine, theirs }, identity(change.base))) continue;
    else if (change.base) recalled.set(change.path, change.base);
    else recalled.delete(change.path);
  }
  return { base: recalled, carried };
}

/**
 * Like `recordValues`, for files. If a file is overwritten, only its execute bit can still be the operator's change.
 */
export function recordFiles({ base, mine, theirs }: FileSides, written: ReadonlySet<string>): FileOwner[] {
  return [...new Set([...base.keys(), ...theirs.keys()])].flatMap((path): FileOwner[] => {
    const [was, next] = [base.get(path), theirs.get(path)];
    if (!written.has(path)) return identity(was) === identity(next) ? [] : [{ path, base: was }];
    if (!next) return was?.mode === '644' && mine.get(path)?.mode === '755' ? [{ path, executable: true }] : [];
    const hadMode = was && was.mode !== next.mode && mine.get(path)?.mode === next.mode;
    return hadMode ? [{ path, base: { ...next, mode: was.mode } }] : [];
  });
}
