import { join } from 'node:path';
import { attempt } from '../../core/errors.js';
import { isManual, isPlaceholderCopy, isTemplate, isTestOrExample, isToolOutput } from '../../core/file-roles.js';
import { addIfNew } from '../../core/groups.js';
import { baseName, folderOf, joinPath, lineage } from '../../core/paths.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { fileSource, kindOf, listFolder, realLocation, realPath } from '../../host/files.js';
import { isSecretKey } from './credentials.js';
import { storeText, storeTexts } from './stores.js';

/** A file that may hold a credential among its other settings. Its path is relative to the profile. */
export interface SettingsFile {
  path: string;
  text: string;
  /** The file is a credential store, such as a plugin's own .env, so a value counts whatever its key is. */
  isStore?: boolean;
}

/** A backup keeps the extension somewhere in its name, as in config.json.bak. */
const SETTINGS_FORMAT = /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|cnf|config|properties|xml)(?:$|[.~_-])|^\.\w+rc$/i;
const SETTINGS_NAME =
  /(?:^|[._-])(?:config(?:uration)?|conf|cfg|settings?|secrets?|cred(?:ential)?s|auth|local)(?:$|[._-])/i;
const WITHOUT_FORMAT = /^\.?[\w-]+(?:\.(?:txt|key|token|secret))?$/i;
/** These files describe or translate settings, so what follows "password" in them is a label and not a secret. */
const DESCRIPTIONS =
  /(?:^|[/._-])(?:schemas?|locales?|i18n|l10n|lang|translations?|openapi|swagger|lock|cache)(?:$|[/._-])/i;
/**
 * Folders of Hermes's state that may also hold programs' settings. The others hold chats, logs, source or other
 * profiles.
 */
const STATE_WITH_SETTINGS = ['home', 'backups', 'workspace'];

/**
 * Cron jobs are copied into a pack and scanned like any text. The other folders hold a plugin's CI and build output.
 */
const NO_SETTINGS = /^cron$|(?:^|\/)\.(?:github|gitlab|next)$/;

function mayHoldSettings(folder: string): boolean {
  if (STATE_WITH_SETTINGS.includes(folder)) return true;
  const isUnwanted = unwantedEntry(baseName(folder), true, !folder.includes('/')) !== undefined;
  return !isUnwanted && !NO_SETTINGS.test(folder);
}

/**
 * Whether a path looks like a settings file. There is no fixed list, because any plugin or memory provider may add its
 * own.
 */
export function isSettingsFile(path: string): boolean {
  const name = baseName(path);
  const hasSettingsName = SETTINGS_NAME.test(name);
  const hasFormat = SETTINGS_FORMAT.test(name);
  if (!hasFormat && !(WITHOUT_FORMAT.test(name) && (hasSettingsName || isSecretFile(path)))) return false;
  if (!lineage(folderOf(path)).every(mayHoldSettings)) return false;
  // Most JSON and YAML files in a skill are data or samples, so there the name must suggest settings.
  if (`/${path}`.includes('/skills/') && hasFormat && !hasSettingsName) return false;
  return !isSample(path);
}

function isSample(path: string): boolean {
  // A plugin may have any name, such as "examples", so only the path inside it decides a file's role.
  const inner = path.replace(/^(?:plugins\/)?[^/]+\//, '');
  const roles = [isTestOrExample, isTemplate, isPlaceholderCopy, isManual, isToolOutput];
  return roles.some((hasRole) => hasRole(inner)) || DESCRIPTIONS.test(inner);
}

/** Whether a file is named like `api_key.txt`, and so holds nothing but the secret. */
export function isSecretFile(path: string): boolean {
  return WITHOUT_FORMAT.test(baseName(path)) && isSecretKey(baseName(path).replace(/\.txt$/i, ''));
}

/**
 * Reads the settings files of a Hermes profile, so that the credentials in them can be kept out of a pack. Links are
 * followed, since people keep their settings in a repository elsewhere.
 */
export function settingsFilesIn(root: string, isSkipped: (path: string) => boolean = () => false): SettingsFile[] {
  const isNew = firstVisits(root);
  // A folder that this user cannot read, such as one that a container wrote, is skipped. The author cannot have copied
  // a secret from it either.
  const filesIn = (folder: string): SettingsFile[] =>
    listFolder(join(root, folder)).flatMap((name) => attempt(() => filesAt(joinPath(folder, name))) ?? []);
  const filesAt = (path: string): SettingsFile[] => {
    const location = join(root, path);
    const kind = isSkipped(path) ? 'missing' : kindOf(location);
    if (kind !== 'missing' && isInnerStore(path, kind === 'folder'))
      return storeTexts(location).map((text) => ({ path, text, isStore: true }));
    if (kind === 'folder')
      return mayHoldSettings(path) && !isClonedProject(root, path) && isNew(path) ? filesIn(path) : [];
    return kind === 'file' && isSettingsFile(path) ? [{ path, text: storeText(fileSource(location)) }] : [];
  };
  return filesIn('');
}

/**
 * Makes a test for whether to enter a folder. A link is followed only to a folder not yet visited, so that cycles end.
 */
function firstVisits(root: string): (folder: string) => boolean {
  const top = realLocation(root);
  const seen = new Set([top]);
  return (folder) => {
    const real = realPath(join(root, folder));
    return addIfNew(seen, real) || real === join(top, folder);
  };
}

/** Whether this is a credential store below the top level. `credentialStoresIn` finds those at the top. */
function isInnerStore(path: string, isFolder: boolean): boolean {
  return path.includes('/') && unwantedEntry(baseName(path), isFolder, false) === 'credential-store' && !isSample(path);
}

/** A cloned repository is something that the agent works on, so its settings are not the agent's own. */
function isClonedProject(root: string, folder: string): boolean {
  return /^(?:home|workspace)\//.test(folder) && kindOf(join(root, folder, '.git')) !== 'missing';
}
