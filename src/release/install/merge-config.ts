import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../core/errors.js';
import { isMapping, type Mapping, valueAt } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import { readIfPresent } from '../../host/files.js';
import { hasOwnProvider, withConflictsAcrossBlocks } from './across-blocks.js';
import { CONFIG_RULES } from './config-rules.js';
import { decide } from './decide.js';
import { type Edit, editsBetween, singleEdits, withEdits } from './edits.js';
import { currentVersion, freshConfig, keepingPluginsOff } from './fresh-config.js';
import { comparable, type Migrated, VERSION_KEY, versionOf, withoutHermesEdits } from './hermes-edits.js';
import { actionOf, type Difference, differences } from './merge.js';
import { recallValues, recordValues, type ValueChange } from './operator-changes.js';
import { type Base, CONFIG_PATH, LOST } from './payload.js';
import { readConfig } from './read-config.js';
import { usualKeysFor } from './renamed-settings.js';
import type { InstallOptions, Merged, ProfileChange } from './result.js';
import { keepSafeguards } from './safeguards.js';

export interface ConfigInput {
  /** The earlier release's config, or `LOST` if no copy of it is left. */
  base: Base;
  /** The new release's config. */
  next: Buffer | undefined;
  recorded: readonly ValueChange[];
  /** The `_config_version` from which Hermes may have migrated the file. By default, that of the earlier release. */
  since: number | undefined;
  /** The safeguards that the earlier release has, but that the operator may have set first. See safeguards.ts. */
  shared: readonly string[];
  hasPlugins: boolean;
  /** The versions of Hermes that the release asks for. */
  requirement: string;
}

export interface MergedConfig extends Merged {
  /** The profile's settings before and after. */
  before: Mapping;
  after: Mapping;
  recorded: ValueChange[];
  shared: string[];
  since: number;
  ownProvider: boolean;
}

/**
 * Merges the pack's changes to its settings into the operator's config.yaml. It plans the write, and does not make it.
 */
export async function mergeConfig(root: string, input: ConfigInput, options: InstallOptions): Promise<MergedConfig> {
  const path = join(root, CONFIG_PATH);
  const bytes = readIfPresent(path);
  const known = input.base === LOST || !bytes ? undefined : input.base;
  const releaseChangesConfig =
    input.base === LOST || !(known && input.next ? known.equals(input.next) : known === input.next);
  // A broken file stops the upgrade only if the release has something to change in it.
  const mine = releaseChangesConfig ? readConfig(bytes, path) : attempt(() => readConfig(bytes, path));
  const [base, theirs] = [
    readConfig(known, "the earlier release's config"),
    readConfig(input.next, "the release's config"),
  ];
  const since = input.since ?? versionOf(base.data) ?? 0;
  const nothing = { writes: [], changes: [], findings: [], before: {}, after: {}, ownProvider: false };
  if (!mine) return { ...nothing, recorded: [...input.recorded], shared: [...input.shared], since };

  const configs = comparable({ base: base.data, mine: mine.data, theirs: theirs.data });
  const recalled = recallValues(configs, bytes ? input.recorded : [], CONFIG_RULES);
  const own = { ...recalled.sides, mine: withoutHermesEdits(recalled.sides, [since, versionOf(mine.data) ?? 0]) };
  const safeguards = keepSafeguards(own, configs.mine, bytes ? input.shared : []);
  const sides = { ...own, theirs: safeguards.theirs };
  const ownProvider = hasOwnProvider(sides, recalled.carried);
  const decision = decide(
    withConflictsAcrossBlocks(differences(sides, CONFIG_RULES), sides, ownProvider),
    {
      path: CONFIG_PATH,
      label: (keys) => keys.join('.'),
      line: (keys) => mine.yaml.lineOf(keys),
      unknown: input.base === LOST ? 'everywhere' : input.recorded.filter(({ unknown }) => unknown),
    },
    options,
  );
  const recorded = recordValues(sides, decision, CONFIG_RULES).filter(({ unknown }) => unknown || input.base !== LOST);

  // The whole file may be replaced only if no value in it is, or may be, the operator's.
  const isAllPacks = input.recorded.length === 0 && safeguards.findings.length === 0;
  const isReplaced = releaseChangesConfig && isAllPacks && (await isUntouched(bytes, known, mine.data));
  const written = await (isReplaced || !bytes
    ? replaced(mine.data, input)
    : edited(bytes, mine.data, decision.taken, input));
  const after = written === bytes ? mine.data : readConfig(written, path).data;
  const isSame = written && bytes ? written.equals(bytes) : written === bytes;
  const write = { path: CONFIG_PATH, before: bytes, after: written, mode: 0o600, followLink: true, keepOriginal: true };
  return {
    writes: isSame ? [] : [write],
    changes: changesOf(
      decision.taken.flatMap((each) => exactEdits(each, configs.mine)),
      sides.mine,
    ),
    findings: [...decision.findings, ...safeguards.findings],
    shared: safeguards.shared,
    before: mine.data,
    after,
    recorded: [...recalled.carried, ...recorded],
    since: (versionOf(after) !== versionOf(mine.data) && versionOf(after)) || since,
    ownProvider,
  };
}

/**
 * Whether config.yaml is still as it was installed. It is then replaced whole, so that it gets the pack's new comments.
 */
async function isUntouched(bytes: Buffer | undefined, shipped: Buffer | undefined, config: Mapping): Promise<boolean> {
  if (!bytes || shipped?.equals(bytes)) return true;
  const version = versionOf(config);
  return version !== undefined && (await freshConfig(shipped, version)).equals(bytes);
}

async function replaced(config: Mapping, { next, hasPlugins, requirement }: ConfigInput): Promise<Buffer | undefined> {
  return next || hasPlugins ? freshConfig(next, versionOf(config) ?? currentVersion(requirement)) : undefined;
}

async function edited(
  bytes: Buffer,
  config: Mapping,
  taken: readonly Difference[],
  input: ConfigInput,
): Promise<Buffer> {
  // Edit value by value, so that a default which the operator or Hermes wrote into the same block is kept.
  const changing = taken.flatMap(({ keys, mine, value }) => singleEdits(mine, value, keys));
  const merged = withEdits(config, [...usualKeysFor(config, changing), ...changing]);
  const guard = input.hasPlugins ? keepingPluginsOff(merged, () => currentVersion(input.requirement)) : [];
  const edits = editsBetween(config, withEdits(merged, guard));
  if (edits.length === 0) return bytes;
  const { editConfig } = await import('./edit-config.js');
  const [next = '', earlier = ''] = [input.next, input.base].map((side) => (Buffer.isBuffer(side) ? textOf(side) : ''));
  return Buffer.from(editConfig(bytes.toString(), next, edits, earlier));
}

/** A block is not reported as added or removed whole if Hermes has written its defaults into it. */
function exactEdits({ keys, mine, value }: Difference, config: Mapping): Edit[] {
  return isDeepStrictEqual(valueAt(config, ...keys), mine) ? [{ keys, value }] : singleEdits(mine, value, keys);
}

function changesOf(edits: readonly Edit[], config: unknown): ProfileChange[] {
  return edits.flatMap(({ keys, value }) => {
    const before = valueAt(config, ...keys);
    const isServers = keys.join() === 'mcp_servers' && isMapping(value ?? before);
    const names = isServers ? Object.keys((value ?? before) as Mapping).map((name) => [...keys, name]) : [keys];
    return names.map((name) => ({ action: actionOf(before, value), kind: 'setting', name: name.join('.') }));
  });
}

/** The keys of the settings that the operator has changed from the pack's. */
export function changedSettings(root: string, shipped: Buffer | undefined, since: number | undefined): string[] {
  const path = join(root, CONFIG_PATH);
  const [base, mine] = [readConfig(shipped, "the release's config").data, readConfig(readIfPresent(path), path).data];
  const migrated: Migrated = [since ?? versionOf(base) ?? 0, versionOf(mine) ?? 0];
  const sides = comparable({ base, mine, theirs: base });
  return settingChanges(sides.base, withoutHermesEdits(sides, migrated)).map(({ name }) => name);
}

export function settingChanges(from: Mapping, to: Mapping): ProfileChange[] {
  const edits = editsBetween(from, to).filter(({ keys }) => keys[0] !== VERSION_KEY);
  return changesOf(edits, from);
}
