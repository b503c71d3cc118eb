import { isDeepStrictEqual as same } from 'node:util';
import { isMapping, type Mapping, valueAt } from '../../core/shape.js';
import { type Edit, isMappingOrEmpty, keysOf, singleEdits, withEdits } from './edits.js';
import { DEFAULT_SETTINGS } from './hermes-defaults.js';
import { type Sides, sidesAt } from './merge.js';
import { RENAMES, withUsualKeys } from './renamed-settings.js';

// What Hermes itself wrote into config.yaml is not the operator's edit.

/** Hermes raises this as it migrates the file, so only the profile's own number is true of it. */
export const VERSION_KEY = '_config_version';

export function versionOf(config: Mapping): number | undefined {
  const version = Number.parseInt(String(config[VERSION_KEY]), 10);
  return Number.isNaN(version) ? undefined : version;
}

export type ConfigSides = Record<keyof Sides, Mapping>;

/** The three configs with the same key for the same setting, and without the version. */
export function inSameTerms(given: ConfigSides): ConfigSides {
  const usual = (config: Mapping): Mapping =>
    withUsualKeys(withEdits(config, [{ keys: [VERSION_KEY], value: undefined }]));
  const mine = usual(given.mine);
  let [base, theirs] = [usual(given.base), usual(given.theirs)];
  for (const { version, edits } of RENAMES) {
    const wasRun = version <= (versionOf(given.mine) ?? 0) && edits(base).length > 0 && edits(mine).length === 0;
    if (wasRun) [base, theirs] = [withEdits(base, edits(base)), withEdits(theirs, edits(theirs))];
  }
  return { base, mine, theirs };
}

/**
 * The steps of `migrate_config` that replace a value: the config version, the key, the new value, and the values that it
 * replaces (any, if none is listed). Those after 33 were read in a fork's copy of the migrations, and not run.
 */
const RESETS: readonly (readonly [version: number, key: string, value: unknown, replaces?: unknown[]])[] = [
  [4, 'display.tool_progress', 'all', [undefined]],
  [25, 'model_catalog.ttl_hours', 1, [24]],
  [31, 'agent.verify_on_stop', false, [undefined, null, 'auto']],
  [32, 'agent.verify_on_stop', false, [true]],
  [34, 'display.personality', ''],
  [35, 'display.background_process_notifications', 'concise', ['all']],
  [36, 'delegation.max_iterations', 250, [50]],
  [37, 'delegation.max_concurrent_children', 10, [3]],
  [40, 'model_catalog.ttl_hours', undefined, [1, 24]],
];

/** Hermes takes false for "off" in these, since YAML 1.1 turns one into the other (tools/approval.py, cli.py). */
const OFF_AS_FALSE = ['approvals.mode', 'display.tool_progress'];

/** The migrations that may have run on the profile: those after the first version, up to the second. */
export type Migrated = readonly [from: number, to: number];

/** The profile's config as it would be if only the operator had edited it. */
export function withoutHermesEdits(sides: Sides, migrated: Migrated): Mapping {
  const undone = singleEdits(sides.base, sides.mine).flatMap(({ keys }): Edit[] => {
    const { base, mine, theirs } = sidesAt(sides, ...keys);
    const respelled = [base, theirs].find((other) => isRespelling(keys, mine, other));
    if (respelled !== undefined) return [{ keys, value: respelled }];
    // If the release brings this very value, it is no conflict, and the profile had it first.
    if (base === undefined && same(mine, theirs)) return [];
    const isHermes = same(orDefault(keys, base), orDefault(keys, mine)) || isReset(keys, base, mine, migrated);
    return isHermes ? [{ keys, value: base }] : [];
  });
  return withEdits(sides.mine, undone);
}

function isRespelling(keys: readonly string[], ...values: unknown[]): boolean {
  return OFF_AS_FALSE.includes(keys.join('.')) && values.every((value) => value === 'off' || value === false);
}

/** Some releases of Hermes write their defaults into the file, and others take them out. */
function orDefault(keys: string[], value: unknown): unknown {
  const standard = valueAt(DEFAULT_SETTINGS, ...keys);
  const isBlock = isMapping(standard) || (standard === undefined && keys.length === 1);
  const isEmptyBlock = isBlock && isMappingOrEmpty(value) && keysOf(value).length === 0;
  return value === undefined || isEmptyBlock ? standard : value;
}

function isReset(keys: readonly string[], base: unknown, mine: unknown, [from, to]: Migrated): boolean {
  return RESETS.some(
    ([version, key, value, replaces]) =>
      from < version && version <= to && key === keys.join('.') && mine === value && (replaces?.includes(base) ?? true),
  );
}
