import { isDeepStrictEqual as same } from 'node:util';
import { isMapping, type Mapping, valueAt } from '../../core/shape.js';
import { type Edit, isMappingOrEmpty, keysOf, singleEdits, withEdits } from './edits.js';
import { DEFAULT_SETTINGS } from './hermes-defaults.js';
import { type Sides, sidesAt } from './merge.js';
import { RENAMES, withUsualKeys } from './renamed-settings.js';

// Hermes rewrites config.yaml by itself. This file tells those changes from the operator's, so they cause no conflict.

/** Hermes raises this number as it migrates the file, so it is never merged: the profile's own value stays. */
export const VERSION_KEY = '_config_version';

export function versionOf(config: Mapping): number | undefined {
  const version = Number.parseInt(String(config[VERSION_KEY]), 10);
  return Number.isNaN(version) ? undefined : version;
}

/** The settings of the earlier release (`base`), the profile (`mine`) and the new release (`theirs`). */
export type ConfigSides = Record<keyof Sides, Mapping>;

/** Makes the three configs comparable: each setting gets the same key in all of them, and the version is removed. */
export function comparable(given: ConfigSides): ConfigSides {
  const usual = (config: Mapping): Mapping =>
    withUsualKeys(withEdits(config, [{ keys: [VERSION_KEY], value: undefined }]));
  const mine = usual(given.mine);
  let [base, theirs] = [usual(given.base), usual(given.theirs)];
  for (const { version, edits } of RENAMES) {
    // If Hermes has moved a setting in the profile, it is moved in both releases too, so that the three still match.
    const wasRun = version <= (versionOf(given.mine) ?? 0) && edits(base).length > 0 && edits(mine).length === 0;
    if (wasRun) [base, theirs] = [withEdits(base, edits(base)), withEdits(theirs, edits(theirs))];
  }
  return { base, mine, theirs };
}

/**
 * The steps of `migrate_config` (hermes_cli/config.py) that replace a value: the config version, the key, the new
 * value, and the old values that it replaces (any value, if none is listed). The steps after version 33 were read from
 * a fork of Hermes, and have not been run.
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

/** Hermes reads false as "off" in these settings, since YAML 1.1 parses `off` as false (tools/approval.py, cli.py). */
const OFF_AS_FALSE = ['approvals.mode', 'display.tool_progress'];

/** The migrations that may have run on the profile: those after version `from`, up to and including `to`. */
export type Migrated = readonly [from: number, to: number];

/** The profile's config as it would be if only the operator had edited it. */
export function withoutHermesEdits(sides: Sides, migrated: Migrated): Mapping {
  const undone = singleEdits(sides.base, sides.mine).flatMap(({ keys }): Edit[] => {
    const { base, mine, theirs } = sidesAt(sides, ...keys);
    const respelled = [base, theirs].find((other) => isRespelling(keys, mine, other));
    if (respelled !== undefined) return [{ keys, value: respelled }];
    // If the new release adds this same value, leave it. It is no conflict, and it is recorded as the operator's.
    if (base === undefined && same(mine, theirs)) return [];
    const isHermes = same(orDefault(keys, base), orDefault(keys, mine)) || isReset(keys, base, mine, migrated);
    return isHermes ? [{ keys, value: base }] : [];
  });
  return withEdits(sides.mine, undone);
}

function isRespelling(keys: readonly string[], ...values: unknown[]): boolean {
  return OFF_AS_FALSE.includes(keys.join('.')) && values.every((value) => value === 'off' || value === false);
}

/** The value, or Hermes's default if there is none. Some releases of Hermes write defaults, and others remove them. */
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
