import { hermesNames } from '../../core/hermes-facts.js';
import { baseName, folderOf } from '../../core/paths.js';
import { valueAt } from '../../core/shape.js';
import { didYouMean } from '../../core/suggest.js';
import type { FileTree } from '../../core/tree.js';
import { settingsYaml } from '../settings-yaml.js';
import type { SettingsFile } from './settings-file.js';

const ENABLED = ['plugins', 'enabled'];
/** Finding a similar name is slow, so only the first entries of a very long list get a suggestion. */
const MOST_SUGGESTIONS = 20;

/** Finds the names in `plugins.enabled` that match no plugin. Hermes skips them silently (hermes_cli/plugins.py). */
export function checkEnabledPlugins(config: SettingsFile, tree: FileTree): void {
  const enabled = valueAt(config.data, ...ENABLED);
  if (!Array.isArray(enabled) || enabled.length === 0) return;
  const known = new Set([...shippedPlugins(tree), ...hermesNames('bundledPlugins').keys()]);
  for (const [index, name] of enabled.entries()) {
    if (typeof name !== 'string' || known.has(name)) continue;
    const suggestion = index < MOST_SUGGESTIONS ? didYouMean(name, [...known]) : '';
    const message = `the plugin "${name}" is enabled, but neither ships nor comes with Hermes${suggestion}`;
    config.report('config/missing-plugin', [...ENABLED, index], message, { value: name });
  }
}

function shippedPlugins(tree: FileTree): string[] {
  return tree.under('plugins').flatMap(({ path, bytes }) => {
    if (baseName(path) === '__init__.py') return folderOf(path).slice('plugins/'.length);
    return /\/plugin\.ya?ml$/.test(path) ? pluginNames(path, bytes) : [];
  });
}

/** The names that can enable a plugin: the one in its manifest, then its folder below plugins/. */
export function pluginNames(path: string, manifest: Buffer): string[] {
  const name = valueAt(settingsYaml(manifest).value, 'name');
  return [typeof name === 'string' ? name : baseName(folderOf(path)), folderOf(path).slice('plugins/'.length)];
}
