import { listAt, type Mapping, valueAt } from '../../core/shape.js';
import type { FileTree } from '../../core/tree.js';
import { pluginNames } from '../../hermes/config/plugins.js';

export const PLUGIN_MANIFEST: RegExp = /^plugins(?:\/[^/]+){1,2}\/plugin\.ya?ml$/;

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
