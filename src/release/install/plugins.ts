import { baseName, folderOf } from '../../core/paths.js';
import { listAt, type Mapping, valueAt } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import type { FileTree } from '../../core/tree.js';
import { readYaml } from '../../core/yaml.js';

export const PLUGIN_MANIFEST: RegExp = /^plugins(?:\/[^/]+){1,2}\/plugin\.ya?ml$/;

/** `plugins.enabled` may give the name in a plugin's manifest, or its folder below plugins/ (hermes_cli/plugins.py). */
export function pluginNames(path: string, manifest: Buffer | undefined): string[] {
  const name = valueAt(readYaml(manifest ? textOf(manifest) : '', { lastKeyWins: true }).value, 'name');
  return [typeof name === 'string' ? name : baseName(folderOf(path)), folderOf(path).slice('plugins/'.length)];
}

/** The release's plugins that do nothing yet, since the config neither enables nor disables them. */
export function pluginsToEnable(shipped: FileTree, config: Mapping): string[] {
  const lists = ['enabled', 'disabled'].flatMap((key) => listAt(config, 'plugins', key));
  const decided = new Set([...lists, valueAt(config, 'memory', 'provider'), valueAt(config, 'context', 'engine')]);
  return shipped
    .under('plugins')
    .filter(({ path }) => PLUGIN_MANIFEST.test(path))
    .map(({ path, bytes }) => pluginNames(path, bytes))
    .flatMap((names) => (names.some((name) => decided.has(name)) ? [] : names.slice(0, 1)));
}
