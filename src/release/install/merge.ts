import { isDeepStrictEqual as same } from 'node:util';
import { groupBy } from '../../core/groups.js';
import { isMapping, valueAt } from '../../core/shape.js';
import { type Edit, editsBetween, isMappingOrEmpty, keysOf } from './edits.js';

/**
 * One value in the earlier release (`base`), the profile (`mine`) and the new release (`theirs`). Undefined means
 * absent.
 */
export interface Sides {
  base: unknown;
  mine: unknown;
  theirs: unknown;
}

/**
 * A place where the profile does not have the pack's change yet. `value` is what it will hold if the change is applied.
 */
export interface Difference extends Sides, Edit {
  /** "take": the change can be applied. "removed": the operator removed what the pack now changes. */
  outcome: 'take' | 'conflict' | 'removed';
  /**
   * Set if the two sides changed different keys that depend on each other. Those keys share one `block`, and one
   * finding.
   */
  block?: { keys: string[]; reason: string };
}

export interface MergeRules {
  /** Whether the value is added or removed only as a whole, like an MCP server, of which half would not run. */
  isEntry(keys: readonly string[]): boolean;
  /** Keys of a block that may depend on each other have the same group. An independent key has none. */
  groupOf(keys: readonly string[]): string | undefined;
  /** For a list that is a set: what Hermes does if the list is missing. Any other list is merged as one value. */
  setKind(keys: readonly string[]): 'empty if absent' | 'has a default' | undefined;
}

export function sidesAt({ base, mine, theirs }: Sides, ...keys: string[]): Sides {
  return { base: valueAt(base, ...keys), mine: valueAt(mine, ...keys), theirs: valueAt(theirs, ...keys) };
}

/** A three-way comparison of plain data. Both sides' changes are combined only where the rules know that is safe. */
export function differences(sides: Sides, rules: MergeRules, keys: string[] = []): Difference[] {
  const { base, mine, theirs } = sides;
  if (same(base, theirs) || same(mine, theirs)) return [];
  if (same(base, mine)) return replacing(sides, keys, 'take');
  const one = (outcome: Difference['outcome'], value = theirs): Difference[] => [{ ...sides, keys, outcome, value }];
  const all = [base, mine, theirs];
  const isBlock = rules.isEntry(keys) ? all.every(isMapping) : all.every(isMappingOrEmpty) && all.some(isMapping);
  if (isBlock) return inBlock(sides, rules, keys);
  if (mine === undefined) return one('removed');
  const merged = mergedSet(sides, rules, keys);
  if (merged) return same(merged, mine) ? [] : one('take', merged);
  // If the pack drops a setting that the operator has changed, the operator's value stays.
  return theirs === undefined && !rules.isEntry(keys) ? [] : one('conflict');
}

/** The differences that put the pack's value in place of the operator's. */
function replacing(sides: Sides, keys: readonly string[], outcome: Difference['outcome']): Difference[] {
  return editsBetween(sides.mine, sides.theirs).map((edit) => ({
    ...sidesAt(sides, ...edit.keys),
    keys: [...keys, ...edit.keys],
    value: edit.value,
    outcome,
  }));
}

function inBlock(sides: Sides, rules: MergeRules, keys: string[]): Difference[] {
  const groups = groupBy(keysOf(sides.theirs, sides.base, sides.mine), (name) => rules.groupOf([...keys, name]));
  return [...groups].flatMap(([group, names]) => {
    const found = names.flatMap((name) => differences(sidesAt(sides, name), rules, [...keys, name]));
    return group === undefined ? found : asOneGroup(found, sides, keys, names);
  });
}

/**
 * Keys that depend on each other must all come from one side. A mix of the two would be something that nobody chose.
 */
function asOneGroup(found: Difference[], sides: Sides, keys: string[], names: readonly string[]): Difference[] {
  const where = (test: (inner: Sides) => boolean): string[] => names.filter((name) => test(sidesAt(sides, name)));
  const yours = where(({ base, mine, theirs }) => !same(mine, base) && !same(mine, theirs));
  const packs = where(({ base, mine, theirs }) => !same(theirs, base) && !same(theirs, mine));
  if (yours.length === 0 || found.every(({ outcome }) => outcome === 'removed')) return found;
  // If only one key differs, the comparison of that key has already decided.
  if (new Set([...yours, ...packs]).size === 1) return found;
  if (where(({ mine }) => mine !== undefined).length === 0)
    return found.map((each) => ({ ...each, outcome: 'removed' }));
  const reason = `you changed ${yours.join(', ')} and the release changes ${packs.join(', ')}, which may affect each other`;
  const block = { keys, reason };
  return names
    .flatMap((name) => replacing(sidesAt(sides, name), [...keys, name], 'conflict'))
    .map((each) => ({ ...each, block }));
}

/** The three lists, if the place holds a set on every side. */
export function setsAt(
  { base, mine, theirs }: Sides,
  rules: MergeRules,
  keys: readonly string[],
): Record<keyof Sides, Set<string>> | undefined {
  const kind = rules.setKind(keys);
  const absent = kind === 'empty if absent' ? [] : undefined;
  const [was, next] = [base ?? absent, theirs ?? absent];
  if (!kind || !isNames(was) || !isNames(mine) || !isNames(next)) return undefined;
  return { base: new Set(was), mine: new Set(mine), theirs: new Set(next) };
}

function isNames(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

function mergedSet(sides: Sides, rules: MergeRules, keys: readonly string[]): string[] | undefined {
  const sets = setsAt(sides, rules, keys);
  if (!sets) return undefined;
  const { base, mine, theirs } = sets;
  const staying = [...mine].filter((item) => theirs.has(item) || !base.has(item));
  const merged = [...new Set([...staying, ...[...theirs].filter((item) => !base.has(item))])];
  // Hermes reads an empty list of a server's tools as "all tools", which neither side asked for.
  return merged.length === 0 && rules.setKind(keys) === 'has a default' ? undefined : merged;
}

export function actionOf(before: unknown, after: unknown): 'add' | 'update' | 'remove' {
  return after === undefined ? 'remove' : before === undefined ? 'add' : 'update';
}
