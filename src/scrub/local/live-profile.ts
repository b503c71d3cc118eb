import { basename, dirname, join } from 'node:path';
import { RECIPE_FILE } from '../../core/recipe.js';
import { kindOf, realPath } from '../../host/files.js';
import { type SettingsFile, settingsFilesIn } from './settings-files.js';
import { credentialStoresIn, readCredentials } from './stores.js';

/** Files and folders that a Hermes profile has only once it is in use. */
const SIGNS_OF_USE = ['.env', 'auth.json', 'state.db', 'sessions', 'memories'];

function hasAny(folder: string, names: readonly string[]): boolean {
  return names.some((name) => kindOf(join(folder, name)) !== 'missing');
}

/** Whether a folder is a Hermes profile that has been used, and so may hold real credentials. */
export function isLiveProfile(folder: string): boolean {
  return hasAny(folder, ['SOUL.md', 'config.yaml']) && hasAny(folder, SIGNS_OF_USE);
}

/**
 * Like `isLiveProfile`, but also true for a profile that was never run, which may still have been given keys. An unused
 * pack or distribution does not count, because its settings are published.
 */
export function mayBeProfile(folder: string): boolean {
  const isPublished = hasAny(folder, [RECIPE_FILE, 'distribution.yaml']);
  return hasAny(folder, SIGNS_OF_USE) || (!isPublished && hasAny(folder, ['SOUL.md', 'config.yaml']));
}

/** The profile in whose skills/ folder this folder lies, also when the folder is reached through a link. */
export function profileAround(folder: string, isProfile: (folder: string) => boolean): string | undefined {
  if (kindOf(folder) !== 'folder') return undefined;
  for (let each = realPath(folder); dirname(each) !== each; each = dirname(each))
    if (basename(each) === 'skills' && isProfile(dirname(each))) return dirname(each);
  return undefined;
}

/**
 * The values in a profile's credential stores, and the secrets in its settings files. Settings files inside skills are
 * left out, because it takes a full reading of the profile to tell whether they are a third party's samples.
 */
export async function readProfileCredentials(root: string, isSkipped?: (path: string) => boolean): Promise<string[]> {
  const files = settingsFilesIn(root, isSkipped).filter(({ path, isStore }) => isStore || !path.startsWith('skills/'));
  return [...readCredentials(credentialStoresIn(root)), ...(await settingsSecrets(files))];
}

/** The secrets in settings files. The parser is imported only here, because most runs involve no profile. */
export async function settingsSecrets(files: readonly SettingsFile[]): Promise<string[]> {
  if (files.length === 0) return [];
  const { settingsCredentials } = await import('./settings-credentials.js');
  return files.flatMap(settingsCredentials);
}
