import { isPlaceholderCopy } from './file-roles.js';
import { hermesNames } from './hermes-facts.js';
import { memoized } from './memoized.js';
import { baseName, lineage } from './paths.js';
import { ANSWERS_FILE, LOCK_FILE, PRIVATE_FILE, RECIPE_FILE, SHARED_SKILL_FILE, SYNC_FILE } from './recipe.js';
import { words } from './text.js';

/** The kinds of file that never ship, whatever pack.yaml says. This file recognises them by their names. */
export type UnwantedKind = 'credential-store' | 'private-list' | 'junk' | 'runtime-state' | 'recipe';

export const UNWANTED_REASONS: Readonly<Record<UnwantedKind, string>> = {
  'credential-store': 'credential store',
  'private-list': 'private list',
  junk: 'cache or tool state',
  'runtime-state': 'Hermes runtime state',
  recipe: 'build input',
};

/** The lock that a command creates inside a folder while it edits that folder. */
export const LOCK_FOLDER = '.pack-lock';

/** The name of a file or folder that is being written, or that a killed run left behind. */
export function isTemporary(name: string): boolean {
  return name.endsWith('.tmp') && /^\..+\.\d+-[0-9a-f]{1,8}\.tmp$/s.test(name);
}

/** Whether a name is one of pack's own locks or temporary files. Version 0.1.0 named an archive's lock `*.tgz.turn`. */
export function isLockOrTemporary(name: string): boolean {
  return name.startsWith('.') && (name === LOCK_FOLDER || name.endsWith('.tgz.turn') || isTemporary(name));
}

function nameSet(list: string): Set<string> {
  return new Set(words(list));
}

const JUNK_FOLDERS = nameSet(`.git .hg .svn __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .venv venv .env
  node_modules site-packages .ipynb_checkpoints .idea __macosx .hub .archive .curator_backups .locks .cache
  .hypothesis .pytype .eggs .turbo .parcel-cache .nyc_output .terraform`);
const JUNK_FILE =
  /^(?:\._.*|\.ds_store|thumbs\.db|desktop\.ini|\.git|\.coverage|\.eslintcache|\.\w+_history|\.#.*|#.*#|~\$.*|\.bundled_manifest|\.usage\.json(?:\.lock)?|\.curator_state|icon\r)$|(?:\.py[co]|\.orig|\.rej|\.sw[op]|~|:zone\.identifier)$/;

const CREDENTIAL_FOLDERS = nameSet('.ssh .aws .gnupg .kube .azure .envs .secrets mcp-tokens');
/** Credential stores that can be recognised only together with their parent folder. They count at any depth. */
export const NESTED_STORES = ['.config/gh', '.config/gcloud', '.docker/config.json'];
/** Hermes backs up its config, API keys included, before it migrates or repairs it (hermes_cli/config.py). */
const CONFIG_COPY = /^config\.yaml\.(?:bak|corrupt)/;
const PRIVATE_LIST = /^\.?pack[._ -]private(?:(?:\.ya?ml){1,2}(?:\.txt)?|\.txt)$|^pack\.private$/i;
const JSON_STORE = String.raw`(?:auth|\.?credentials|token|honcho|\.anthropic_oauth|google_(?:token|oauth|client_secret)|client_secret[\w.-]*)\.json`;
const CREDENTIAL_FILE = new RegExp(
  `^(?:${[
    String.raw`\.env(?:[._ -].*)?|.+\.env|\.envrc|[._]netrc|\.pgpass|\.npmrc|\.pypirc|\.git-credentials|\.htpasswd`,
    String.raw`\.dev\.vars|\.secrets|.+\.tfstate`,
    // A backup can have any suffix, such as auth.json.pre-update or auth.json.bak, and still holds the credentials.
    `${JSON_STORE}(?:[._ -](?!md$|schema|j2$|jinja2?$).*)?`,
    String.raw`auth\.lock|id_(?:rsa|dsa|ecdsa|ed25519)|.+\.(?:p12|pfx|jks|kdbx)`,
  ].join('|')})$`,
);
const BACKUP_WORDS = String.raw`bak|backup|old|orig|save|tmp|copy|corrupt|\(\d+\)|\d[\dtz]*`;
const BACKUP_MARK = new RegExp(`^(?:${BACKUP_WORDS})?$`);
const ANY_BACKUP_MARK = new RegExp(`~|[._ -](?:${BACKUP_WORDS})?(?![^._ -])`);

// Hermes keeps its state under these names at a profile's root (see USER_OWNED_EXCLUDE in
// hermes_cli/profile_distribution.py for most of them). Deeper in a pack they are ordinary names.
const ROOT_STATE = nameSet(`.hermes_history .update_check .worktrees .hermes-runtime active_profile audio_cache backups
  browser_screenshots cache checkpoints document_cache errors.log gateway.pid gateway_state.json hermes-agent
  hermes_state.db home image_cache installs locks logs memories plans processes.json profiles response_store.db
  response_store.db-shm response_store.db-wal sandboxes sessions source-checks state.db state.db-shm state.db-wal
  workspace`);
const RECIPE_FILES = new Set([RECIPE_FILE, LOCK_FILE, SHARED_SKILL_FILE, SYNC_FILE]);

/**
 * Turns "auth.json.2027-01-01.bak" into "auth.json". It drops one word at a time, because a single pattern would
 * backtrack.
 */
function withoutFinalMarks(name: string): string {
  const parts = name.replaceAll('~', '').split(/(?=[._ -])/);
  while (parts.length > 1 && BACKUP_MARK.test(parts.at(-1)?.slice(1) ?? '')) parts.pop();
  return parts.join('');
}

/** Also removes marks before the extension, so that "auth copy 2.json" becomes "auth.json". */
function withoutBackupMarks(name: string): string {
  if (!ANY_BACKUP_MARK.test(name)) return name;
  const plain = withoutFinalMarks(name);
  const dot = plain.lastIndexOf('.');
  return dot > 0 ? withoutFinalMarks(plain.slice(0, dot)) + plain.slice(dot) : plain;
}

/** Recognises the private list even if a file manager or an editor changed its letter case or added .txt. */
export function isPrivateListName(name: string): boolean {
  return PRIVATE_LIST.test(name);
}

let storeNames: Set<string> | undefined;

/**
 * A distinctive name such as slack_tokens.json counts in any folder. A common one such as "proxy" counts only at the
 * root.
 */
function isHermesStore(name: string, atRoot: boolean): boolean {
  const stores = hermesNames('credentialStores');
  storeNames ??= new Set([...stores.keys()].map(baseName).filter((each) => each.includes('_') && each.includes('.')));
  if (!atRoot && !name.includes('_')) return false;
  const plain = withoutBackupMarks(name);
  return storeNames.has(plain) || (atRoot && (stores.has(plain) || CONFIG_COPY.test(name)));
}

/** Whether a path, relative to a profile's root, is a known credential store such as `matrix/store` or `.config/gh`. */
export function isStorePath(typed: string): boolean {
  const path = typed.toLowerCase();
  if (!path.includes('/')) return false;
  if (hermesNames('credentialStores').has(path)) return true;
  return NESTED_STORES.some((store) => path.endsWith(store) && `/${path}`.endsWith(`/${store}`));
}

function isCredentialFile(name: string): boolean {
  return !isPlaceholderCopy(name) && (CREDENTIAL_FILE.test(name) || CREDENTIAL_FILE.test(withoutBackupMarks(name)));
}

/** Why one file or folder must never ship, judged by its own name alone. */
export function unwantedEntry(typedName: string, isFolder: boolean, atRoot: boolean): UnwantedKind | undefined {
  const name = typedName.toLowerCase();
  if (atRoot && ROOT_STATE.has(name)) return 'runtime-state';
  if (isFolder) {
    if (isLockOrTemporary(name)) return 'junk';
    const plain = withoutBackupMarks(name);
    if (CREDENTIAL_FOLDERS.has(plain) || (atRoot && name !== '.env' && isHermesStore(name, true)))
      return 'credential-store';
    return JUNK_FOLDERS.has(name) ? 'junk' : undefined;
  }
  if (name.startsWith('._')) return 'junk';
  if (name.includes(PRIVATE_FILE.replace('yaml', '')) || isPrivateListName(name)) return 'private-list';
  if (isCredentialFile(name) || isHermesStore(name, atRoot)) return 'credential-store';
  if (JUNK_FILE.test(name) || isLockOrTemporary(name)) return 'junk';
  return name === ANSWERS_FILE || (atRoot && RECIPE_FILES.has(name)) ? 'recipe' : undefined;
}

const unwantedInnerFolder = memoized((name) => unwantedEntry(name, true, false));

/** The outermost part of a file's path that must never ship. */
export function unwantedPart(path: string): { path: string; kind: UnwantedKind } | undefined {
  const names = path.split('/');
  let end = -1;
  for (const [index, name] of names.entries()) {
    end += name.length + 1;
    const part = path.slice(0, end);
    const [isFolder, atRoot] = [index < names.length - 1, index === 0];
    const byName = isFolder && !atRoot ? unwantedInnerFolder(name) : unwantedEntry(name, isFolder, atRoot);
    const kind = byName ?? (isStorePath(part) ? 'credential-store' : undefined);
    if (kind) return { path: part, kind };
  }
  return undefined;
}

/**
 * Whether a path is in a credential store, even one inside a folder that is left out for another reason, such as
 * cache/.
 */
export function isInStore(path: string): boolean {
  return lineage(path).some(
    (part) =>
      isStorePath(part) || unwantedEntry(baseName(part), part !== path, !part.includes('/')) === 'credential-store',
  );
}
