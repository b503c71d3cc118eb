import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { PackError } from '../../core/errors.js';
import { isMapping, type Mapping } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import { readYaml, type YamlDocument } from '../../core/yaml.js';
import { readIfPresent } from '../../host/files.js';
import { actionOf, type Difference, decide, differences, type MergeRules } from './merge.js';
import { type Base, CONFIG_PATH, LOST, VERSION_KEY } from './payload.js';
import type { InstallOptions, Merged, ProfileChange } from './result.js';

const CONFIG_RULES: MergeRules = {
  isEntry: (keys) => keys.length === 2 && keys[0] === 'mcp_servers',
  isSet: (keys) => !['args', 'command'].includes(keys.at(-1) ?? ''),
};

function read(bytes: Buffer | undefined, path: string): { yaml: YamlDocument; data: Mapping } {
  const yaml = readYaml(bytes ? textOf(bytes) : '', { lastKeyWins: true });
  const data = yaml.value ?? {};
  const hint = 'Mend the file, then run this again.';
  if (bytes && !isUtf8(bytes)) throw new PackError('invalid-input', `${path} is not UTF-8`, hint);
  if (yaml.fault)
    throw new PackError('invalid-input', `${path}:${yaml.fault.line} is not valid YAML: ${yaml.fault.reason}`, hint);
  if (!isMapping(data)) throw new PackError('invalid-input', `${path} is not a mapping of keys`, hint);
  return { yaml, data };
}

function changesOf(found: readonly Difference[]): ProfileChange[] {
  return found.flatMap((each) => {
    const { keys, mine, value } = each;
    const isServers = keys.join() === 'mcp_servers' && isMapping(value ?? mine);
    const names = isServers ? Object.keys((value ?? mine) as Mapping).map((name) => [...keys, name]) : [keys];
    return names.map((name) => ({ action: actionOf(each), kind: 'setting', name: name.join('.') }));
  });
}

function compare(base: Mapping, mine: Mapping, theirs: Mapping): Difference[] {
  return differences({ base, mine, theirs }, CONFIG_RULES).filter(({ keys }) => keys[0] !== VERSION_KEY);
}

/** Brings the pack's changes to its settings into the operator's config.yaml. */
export async function mergeConfig(
  root: string,
  base: Base,
  next: Buffer | undefined,
  options: InstallOptions,
): Promise<Merged> {
  const path = join(root, CONFIG_PATH);
  const before = readIfPresent(path);
  const known = base === LOST ? undefined : base;
  if (before ? base !== LOST && (known && next ? known.equals(next) : known === next) : !next)
    return { writes: [], changes: [], findings: [] };

  const mine = read(before, path);
  const earlier = before ? read(known, "the earlier release's config").data : {};
  const found = compare(earlier, mine.data, read(next, "the release's config").data);
  const place = {
    path: CONFIG_PATH,
    label: (keys: readonly string[]) => keys.join('.'),
    line: (keys: readonly string[]) => mine.yaml.lineOf(keys),
    baseLost: base === LOST,
  };
  const { taken, findings } = decide(found, place, options);
  const isUntouched = !before || known?.equals(before) === true;
  let after = isUntouched ? next : before;
  if (!isUntouched && taken.length > 0) {
    const { editConfig } = await import('./edit-config.js');
    after = Buffer.from(editConfig(before.toString(), next ? textOf(next) : '', taken));
  }
  const keepOriginal = taken.some(({ outcome }) => outcome === 'conflict');
  const write = { path: CONFIG_PATH, before, after, mode: 0o600, followLink: true, keepOriginal };
  return { writes: after === before ? [] : [write], changes: changesOf(taken), findings };
}

/** The keys at which the profile's settings are not the pack's. */
export function changedSettings(root: string, shipped: Buffer | undefined): string[] {
  const path = join(root, CONFIG_PATH);
  const base = read(shipped, "the release's config").data;
  return settingChanges(base, read(readIfPresent(path), path).data).map(({ name }) => name);
}

export function settingChanges(from: Mapping, to: Mapping): ProfileChange[] {
  return changesOf(compare(from, from, to));
}
