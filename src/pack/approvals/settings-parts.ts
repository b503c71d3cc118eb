import { groupBy } from '../../core/groups.js';
import type { Subject } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { isMapping, type KeyPath, readYaml, type YamlDocument } from '../../core/yaml.js';
import { withoutCosmetics } from '../../hermes/behaviour/cosmetic-settings.js';
import { sortedJson } from '../../hermes/behaviour/fact.js';
import { hasOldLineBreak } from '../../hermes/python-yaml.js';
import { SETTINGS_PATHS, settingsIn } from '../../hermes/settings-paths.js';
import { settingsYaml } from '../../hermes/settings-yaml.js';
import type { Part, PartKind } from './part.js';

type Mapping = Record<string, unknown>;

/** A value in a settings file, and the part that it belongs to. */
interface Entry {
  kind: PartKind;
  name: string;
  keyPath: KeyPath;
  value: unknown;
}

export function isSettingsFile(path: string): boolean {
  return Object.values(SETTINGS_PATHS)
    .flat()
    .some((each) => each === path);
}

/**
 * Splits each settings file into groups that are approved separately. A file that Hermes might parse differently from
 * us is left out of the result, so that it is approved as one whole file.
 */
export function settingsParts(subject: Subject): Map<string, Part[]> {
  const paths = settingsIn(subject).filter((path) => path !== SETTINGS_PATHS.mcp);
  const configs = paths.filter((path) => SETTINGS_PATHS.configs.some((config) => config === path));
  const byFile = new Map<string, Part[]>();
  for (const path of paths) {
    const { bytes } = subject.tree.get(path) as PackFile;
    const [text, yaml] = [textOf(bytes), settingsYaml(bytes)];
    // Values are compared as Hermes reads them, in YAML 1.1. There `off` differs from `"off"`, and `010` from `10`.
    const inHermes = readYaml(text, { lastKeyWins: true, likePython: true }).value;
    if (yaml.fault || !isMapping(inHermes) || hasOldLineBreak(text)) continue;
    const entries = entriesIn(path, inHermes, subject);
    // Only one config is installed, so an empty one could switch off another's settings. It must get a decision as a
    // file.
    if (entries.length === 0 && configs.length > 1) continue;
    const groups = groupBy(entries, ({ kind, name }) => `${kind} ${name}`);
    byFile.set(
      path,
      [...groups.values()].map((group) => partOf(path, yaml, group)),
    );
  }
  return byFile;
}

function entriesIn(path: string, data: Mapping, { record }: Subject): Entry[] {
  if (path === SETTINGS_PATHS.jobs) return splitList(data, 'jobs', 'cron-job');
  if (path !== SETTINGS_PATHS.distribution) return configEntries(withoutCosmetics(data));
  // A pack's licence has a decision of its own.
  const { name, version, ...rest } = record ? ({ ...data, license: undefined } as Mapping) : data;
  return splitList(rest, 'env_requires', 'variable');
}

/** Each MCP server and each hook event is a group, and so is every other key at the top. */
function configEntries(config: Mapping): Entry[] {
  return Object.entries(config).flatMap(([key, value]): Entry[] => {
    const kind = key === 'mcp_servers' ? 'mcp-server' : key === 'hooks' ? 'hook' : undefined;
    if (kind === undefined || !isMapping(value) || Object.keys(value).length === 0)
      return [{ kind: 'setting', name: key, keyPath: [key], value }];
    return Object.entries(value).map(([name, entry]) => ({ kind, name, keyPath: [key, name], value: entry }));
  });
}

/** Each item of one list is a group, and all other keys together make one more, named "metadata". */
function splitList(data: Mapping, listKey: string, kind: PartKind): Entry[] {
  return Object.entries(data).flatMap(([key, value]): Entry[] => {
    if (value === undefined) return [];
    if (key !== listKey || !Array.isArray(value))
      return [{ kind: 'setting', name: 'metadata', keyPath: [key], value: { [key]: value } }];
    return value.map((item, index) => {
      const name = isMapping(item) ? item.name || item.id : item;
      return { kind, name: typeof name === 'string' ? name : 'unnamed', keyPath: [key, index], value: item };
    });
  });
}

function partOf(path: string, yaml: YamlDocument, group: readonly Entry[]): Part {
  const { kind, name, keyPath } = group[0] as Entry;
  const content = JSON.stringify([path, name, group.map(({ value }) => sortedJson(value)).sort()]);
  // Format 1 recorded the values as YAML 1.2 reads them.
  const values = group.map((entry) =>
    entry.keyPath.reduce((value, key) => (value as Mapping | null)?.[key], yaml.value),
  );
  const whole = group.length === 1 ? values[0] : values;
  return { kind, name, path, line: yaml.lineOf(keyPath), content, files: [], value: whole };
}
