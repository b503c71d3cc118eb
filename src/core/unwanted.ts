import { LOCK_FILE, PRIVATE_FILE, RECIPE_FILE, SHARED_SKILL_FILE, SYNC_FILE } from './recipe.js';
import { words } from './text.js';

export type UnwantedKind = 'credential-store' | 'private-list' | 'junk' | 'runtime-state' | 'recipe';

export const UNWANTED_REASONS: Readonly<Record<UnwantedKind, string>> = {
  'credential-store': 'credential store',
  'private-list': 'private list',
  junk: 'cache or tool state',
  'runtime-state': 'Hermes runtime state',
  recipe: 'build input',
};

/** Lies in a folder while a command edits it. */
export const LOCK_FOLDER = '.pack-lock';

/** The name of a file or folder that is being written, or that a killed run left behind. */
export function isTemporary(name: string): boolean {
  return name.endsWith('.tmp') && /^\..+\.\d+-[0-9a-f]{1,8}\.tmp$/s.test(name);
}

/** Also the lock that release 0.1.0 put beside an archive. */
export function isWritersOwn(name: string): boolean {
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
const ROOT_CREDENTIAL_FOLDERS = nameSet('vault pairing');
const JSON_STORE = String.raw`(?:auth|\.?credentials|token|honcho|\.anthropic_oauth|google_(?:token|oauth|client_secret)|client_secret[\w.-]*)\.json`;
const CREDENTIAL_FILE = new RegExp(
  `^(?:${[
    String.raw`\.env(?:[._ -].*)?|.+\.env|\.envrc|[._]netrc|\.pgpass|\.npmrc|\.pypirc|\.git-credentials|\.htpasswd`,
    String.raw`\.dev\.vars|\.secrets|.+\.tfstate`,
    // Backups are named freely: auth.json.pre-update is as much a store as auth.json.bak.
    `${JSON_STORE}(?:[._ -](?!md$|schema|j2$|jinja2?$).*)?`,
    String.raw`auth\.lock|id_(?:rsa|dsa|ecdsa|ed25519)|.+\.(?:p12|pfx|jks|kdbx)`,
  ].join('|')})$`,
);
const TEMPLATE_NAME = /[._-](?:example|sample|template|tmpl|dist)(?:\.|$)|^(?:example|sample|template)\.env$/;
const BACKUP_MARK = /^(?:bak|backup|old|orig|save|tmp|copy|corrupt|\(\d+\)|\d[\dtz]*)?$/;

// Hermes keeps its state under these names, at a profile's root only.
const ROOT_STATE = nameSet(`.hermes_history .update_check .worktrees .hermes-runtime active_profile audio_cache backups
  browser_screenshots cache checkpoints document_cache errors.log gateway.pid gateway_state.json hermes-agent
  hermes_state.db home image_cache installs locks logs memories plans processes.json profiles response_store.db
  response_store.db-shm response_store.db-wal sandboxes sessions source-checks state.db state.db-shm state.db-wal
  workspace`);
const RECIPE_FILES = new Set([RECIPE_FILE, LOCK_FILE, SHARED_SKILL_FILE, SYNC_FILE]);

/** "auth.json.2027-01-01.bak" is "auth.json". Words are dropped one by one, as a pattern for this would backtrack. */
function withoutFinalMarks(name: string): string {
  const parts = name.replaceAll('~', '').split(/(?=[._ -])/);
  while (parts.length > 1 && BACKUP_MARK.test(parts.at(-1)?.slice(1) ?? '')) parts.pop();
  return parts.join('');
}

/** Also "auth copy 2.json". */
function withoutBackupMarks(name: string): string {
  const plain = withoutFinalMarks(name);
  const dot = plain.lastIndexOf('.');
  return dot > 0 ? withoutFinalMarks(plain.slice(0, dot)) + plain.slice(dot) : plain;
}

function isCredentialFile(name: string): boolean {
  return !TEMPLATE_NAME.test(name) && (CREDENTIAL_FILE.test(name) || CREDENTIAL_FILE.test(withoutBackupMarks(name)));
}

/** Why one file or folder must never ship, judged by its own name alone. */
export function unwantedEntry(typedName: string, isFolder: boolean, atRoot: boolean): UnwantedKind | undefined {
  const name = typedName.toLowerCase();
  if (atRoot && ROOT_STATE.has(name)) return 'runtime-state';
  if (isFolder) {
    if (isWritersOwn(name)) return 'junk';
    const plain = withoutBackupMarks(name);
    if (CREDENTIAL_FOLDERS.has(plain) || (atRoot && ROOT_CREDENTIAL_FOLDERS.has(plain))) return 'credential-store';
    return JUNK_FOLDERS.has(name) ? 'junk' : undefined;
  }
  if (name.startsWith('._')) return 'junk';
  if (name.includes(PRIVATE_FILE.replace('yaml', ''))) return 'private-list';
  if (isCredentialFile(name)) return 'credential-store';
  if (JUNK_FILE.test(name) || isWritersOwn(name)) return 'junk';
  return atRoot && RECIPE_FILES.has(name) ? 'recipe' : undefined;
}

/** The outermost part of a file's path that must never ship. */
export function unwantedPart(path: string): { path: string; kind: UnwantedKind } | undefined {
  const names = path.split('/');
  for (const [index, name] of names.entries()) {
    const kind = unwantedEntry(name, index < names.length - 1, index === 0);
    if (kind) return { path: names.slice(0, index + 1).join('/'), kind };
  }
  return undefined;
}
