import { isDeepStrictEqual } from 'node:util';
import { oldestRelease } from '../../core/hermes-facts.js';
import { type Mapping, valueAt } from '../../core/shape.js';
import { configVersionOf, installedHermes } from '../../host/hermes-version.js';
import { type Edit, editsBetween, withEdits } from './edits.js';
import { VERSION_KEY, versionOf } from './hermes-edits.js';
import { readConfig, readLikeHermes } from './read-config.js';
import { RENAMES } from './renamed-settings.js';

// Hermes treats a config with no `_config_version` as version 0. `hermes update` then runs every migration on it, which
// enables all plugins in the profile and changes other settings (`migrate_config` in hermes_cli/config.py).

/** The config version whose migration enables every plugin, unless the config has `plugins.enabled`. */
const PLUGINS_OPT_IN = 21;

/**
 * The config version at which the Hermes on this machine has nothing to migrate. It is at least that of the oldest
 * Hermes that meets the pack's `requirement`.
 */
export function currentVersion(requirement: string): number {
  const hermes = installedHermes();
  return Math.max((hermes && configVersionOf(hermes)) ?? 0, oldestRelease(requirement).configVersion);
}

/**
 * The pack's config as it is written to a new profile. If it has no `_config_version`, it gets `current`. A version
 * below that of the oldest Hermes release that `pack` knows is raised to that release's.
 */
export async function freshConfig(shipped: Buffer | undefined, current: number): Promise<Buffer> {
  const { data } = readConfig(shipped, "the release's config");
  const shippedVersion = versionOf(data);
  const version = shippedVersion === undefined ? current : Math.max(shippedVersion, oldestRelease().configVersion);
  // Raising an old config's version skips Hermes's migrations, so the settings that they would move are moved here.
  const renames = RENAMES.filter((rename) => rename.version > (shippedVersion ?? version));
  const renamed = renames.reduce((config, { edits }) => withEdits(config, edits(config)), data);
  const wanted = { ...renamed, [VERSION_KEY]: version };
  const text = shipped?.toString() ?? '';
  if (isDeepStrictEqual(data, wanted)) return Buffer.from(text);

  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const appended = `${text}${text === '' || text.endsWith('\n') ? '' : newline}${VERSION_KEY}: ${version}${newline}`;
  if (!(VERSION_KEY in data) && isDeepStrictEqual(readLikeHermes(appended).value, wanted)) return Buffer.from(appended);
  const { editConfig } = await import('./edit-config.js');
  // `editConfig` takes the text to edit and then the pack's text. In a new profile, the two are the same.
  return Buffer.from(editConfig(text, text, editsBetween(data, wanted)));
}

/** The edits that an existing config needs, so that Hermes's migration does not enable the pack's plugins. */
export function keepingPluginsOff(config: Mapping, current: () => number): Edit[] {
  const version = versionOf(config);
  if ((version ?? 0) >= PLUGINS_OPT_IN || valueAt(config, 'plugins', 'enabled') !== undefined) return [];
  // A config with an old version still needs its other migrations, so it keeps that version and gets an empty
  // `plugins.enabled`.
  return [
    version === undefined ? { keys: [VERSION_KEY], value: current() } : { keys: ['plugins', 'enabled'], value: [] },
  ];
}
