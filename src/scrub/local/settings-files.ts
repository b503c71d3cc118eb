import { join } from 'node:path';
import { attempt } from '../../core/errors.js';
import { isManual, isPlaceholderCopy, isTemplate, isTestOrExample, isToolOutput } from '../../core/file-roles.js';
import { baseName, folderOf, joinPath, lineage } from '../../core/paths.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { fileSource, kindOf, listFolder, realLocation, realPath } from '../../host/files.js';
import { isSecretKey } from './credentials.js';
import { storeText, storeTexts } from './stores.js';

/** A file that may hold a credential among its other settings. Its path is from the profile's root. */
export interface SettingsFile {
  path: string;
  text: string;
  /** It is a credential store, such as a plugin's own .env, so every value counts. */
  isStore?: boolean;
}

/** A backup keeps the extension somewhere in its name, as in config.json.bak. */
const SETTINGS_FORMAT = /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|cnf|config|properties|xml)(?:$|[.~_-])|^\.\w+rc$/i;
const SETTINGS_NAME =
  /(?:^|[._-])(?:config(?:uration)?|conf|cfg|settings?|secrets?|cred(?:ential)?s|auth|local)(?:$|[._-])/i;
const WITHOUT_FORMAT = /^\.?[\w-]+(?:\.(?:txt|key|token|secret))?$/i;
/** These describe or translate settings, so "password" is followed by a label. */
const DESCRIPTIONS =
  /(?:^|[/._-])(?:schemas?|locales?|i18n|l10n|lang|translations?|openapi|swagger|lock|cache)(?:$|[/._-])/i;
/** Folders of Hermes's state in which programs keep settings too. The rest hold chats, logs, source or other profiles. */
const STATE_WITH_SETTINGS = ['home', 'backups', 'workspace'];

/** Jobs are copied and scanned like any text. The others hold a plugin's CI and build output. */
const NO_SETTINGS = /^cron$|(?:^|\/)\.(?:github|gitlab|next)$/;

function maySettingsLieIn(folder: string): boolean {
  if (STATE_WITH_SETTINGS.includes(folder)) return true;
  const isUnwanted = unwantedEntry(baseName(folder), true, !folder.includes('/')) !== undefined;
  return !isUnwanted && !NO_SETTINGS.test(folder);
}

/** Judged by its form and not by a list of names, since any plugin or memory provider may bring a file of its own. */
export function isSettingsFile(path: string): boolean {
  const name = baseName(path);
  const isNamedSo = SETTINGS_NAME.test(name);
  const hasFormat = SETTINGS_FORMAT.test(name);
  if (!hasFormat && !(WITHOUT_FORMAT.test(name) && (isNamedSo || isSecretFile(path)))) return false;
  if (!lineage(folderOf(path)).every(maySettingsLieIn)) return false;
  // Most files of a skill are data or samples.
  if (`/${path}`.includes('/skills/') && hasFormat && !isNamedSo) return false;
  return !isSample(path);
}

function isSample(path: string): boolean {
  // A plugin may have any name, so only what lies inside it tells a file's role.
  const inner = path.replace(/^(?:plugins\/)?[^/]+\//, '');
  const roles = [isTestOrExample, isTemplate, isPlaceholderCopy, isManual, isToolOutput];
  return roles.some((hasRole) => hasRole(inner)) || DESCRIPTIONS.test(inner);
}

/** A file such as `api_key.txt`, which holds the value alone. */
export function isSecretFile(path: string): boolean {
  return WITHOUT_FORMAT.test(baseName(path)) && isSecretKey(baseName(path).replace(/\.txt$/i, ''));
}

/** The settings files of a profile. Links are followed, since people keep their settings in a repository elsewhere. */
export function settingsFilesIn(root: string, isSkipped: (path: string) => boolean = () => false): SettingsFile[] {
  const isNew = firstVisits(root);
  // A container may have written a folder that this user cannot read. The author cannot have copied from that either.
  const filesIn = (folder: string): SettingsFile[] =>
    listFolder(join(root, folder)).flatMap((name) => attempt(() => filesAt(joinPath(folder, name))) ?? []);
  const filesAt = (path: string): SettingsFile[] => {
    const location = join(root, path);
    const kind = isSkipped(path) ? 'missing' : kindOf(location);
    if (kind !== 'missing' && isInnerStore(path, kind === 'folder'))
      return storeTexts(location).map((text) => ({ path, text, isStore: true }));
    if (kind === 'folder')
      return maySettingsLieIn(path) && !isClonedProject(root, path) && isNew(path) ? filesIn(path) : [];
    return kind === 'file' && isSettingsFile(path) ? [{ path, text: storeText(fileSource(location)) }] : [];
  };
  return filesIn('');
}

/** Tells whether to walk a folder. A link is followed only to a folder that has not been walked, so that a loop ends. */
function firstVisits(root: string): (folder: string) => boolean {
  const top = realLocation(root);
  const seen = new Set([top]);
  return (folder) => {
    const real = realPath(join(root, folder));
    return seen.size < seen.add(real).size || real === join(top, folder);
  };
}

/** Those at the top are known to `credentialStoresIn`. */
function isInnerStore(path: string, isFolder: boolean): boolean {
  return path.includes('/') && unwantedEntry(baseName(path), isFolder, false) === 'credential-store' && !isSample(path);
}

/** The agent works on it, and it is not the agent's own. */
function isClonedProject(root: string, folder: string): boolean {
  return /^(?:home|workspace)\//.test(folder) && kindOf(join(root, folder, '.git')) !== 'missing';
}
