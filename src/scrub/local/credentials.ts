import { unescape as percentDecoded } from 'node:querystring';
import { isDistinctiveName } from './builder-identity.js';

export type Pair = [key: string, value: string];

const SECRET_KEY =
  /(?:^|_)(?:(?:api|access|secret|private)?keys?|\w*token|\w*secret|\w*pass(?:word|wd|phrase)?|pwd?|pat|auth|authorization|bearer|credentials?|cookie|salt|jwt|pin)(?:_|$)/;
const SECRET_ONLY_KEY =
  /(?:(?:api|access|secret|private|licen[cs]e|app|auth|admin|master|signing|encryption)_?key|token|secret|pass(?:word|wd|phrase|code)|(?:^|_)(?:pass|pwd?|pin|authorization|bearer|cookie|credential))s?$/;
const SETTING_KEY =
  /(?:^|_)(?:models?|provider|ur[il]|endpoint|host(?:name)?|domain|port|dir|path|file|cwd|level|env|environment|region|zone|tz|timezone|lang|locale|image|version|name|label|type|mode|scopes?|source|backend|format|voice|options|flags|args|agent|timeout|ttl|ms|seconds|limit|max|size|bytes|at|expiry|expires|command|cmd|prompt|title|description|client_id)$/;
const REFERENCE = /^(?:\$[{(].*|\$[A-Z_][A-Z\d_]*|<.*>|\[.*\]|\{\{.*|%\w+%|(?:env|op|vault):.*)$/;
const DUMMY = /(?:^|[-_ ])(?:your|example|placeholder|dummy)[-_ a-z]*$|x{5}|\*{3}|\.{3}|^(.)\1*$/i;
const FILLER_WORD =
  /^(?:my|test|dev|fake|sample|change|changeme|replace|insert|me|it|this|here|todo|not?|none|needed|required|sk|api|access|secret|token|key|pass|password|value|ollama|lm|studio|lmstudio|1234?5?6?7?8?9?0?)$/i;
const LOCATION = /^(?:[a-z][a-z\d+.-]*:\/\/|~?\.{0,2}\/[\w .-]+\/[a-z.]|[a-z]:[\\/])/i;
const TIMESTAMP = /^\d{4}-\d\d-\d\d/;
const SAMPLE_NUMBER = /1234567|7654321|0000$/;
const SHORTEST_SECRET = 6;
const SHORTEST_UNNAMED = 12;
const LONGEST = 8192;

export function snakeCase(key: string): string {
  return key
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase();
}

/**
 * Whether a key names a secret itself, such as API_TOKEN, and not a fact about one, such as TOKEN_FILE or TOKEN_TTL.
 */
export function isSecretKey(key: string): boolean {
  const name = snakeCase(key.slice(-200));
  return SECRET_KEY.test(name) && !SETTING_KEY.test(name);
}

/** Whether a key can only name a secret. "password" can, whereas "key" and "auth" have other meanings too. */
export function namesSecretOnly(key: string): boolean {
  return SECRET_ONLY_KEY.test(snakeCase(key.slice(-200)));
}

/** Whether a value only stands in for a secret, such as `${TOKEN}`, "your-key" or "changeme". */
export function isPlaceholder(value: string): boolean {
  if (value.length > 100) return false;
  return REFERENCE.test(value) || DUMMY.test(value) || value.split(/[-_ ]/).every((word) => FILLER_WORD.test(word));
}

export function looksRandom(value: string): boolean {
  return value.length >= 16 && (value.match(/\d[A-Za-z]|[a-z][A-Z]/g)?.length ?? 0) >= 3 && !/\s/.test(value);
}

/** A credential store also holds ordinary settings, such as a model's name, which a skill is free to repeat. */
function isCredential(key: string, value: string): boolean {
  if (value.length < SHORTEST_SECRET || isPlaceholder(value) || LOCATION.test(value)) return false;
  if (isSecretKey(key)) return /\d/.test(value) || isDistinctiveName(value);
  if (SETTING_KEY.test(snakeCase(key.slice(-200))) || TIMESTAMP.test(value)) return false;
  if (/^[-+]?\d+$/.test(value)) return value.replace(/^[-+]/, '').length >= 9 && !SAMPLE_NUMBER.test(value);
  const isPassphrase = value.length >= SHORTEST_UNNAMED && /\d|-\w+-/.test(value) && !/[\s/]/.test(value);
  return looksRandom(value) || isPassphrase;
}

/** A URL's password, both encoded and decoded, and any random part of its login, path or query. */
function secretsInUrl(value: string): string[] {
  const url = /^[a-z][a-z\d+.:-]{0,30}:\/\/(?:([^/\s]*)@)?[^/?\s]*(\S*)/i.exec(value);
  if (!url) return [];
  const [, login = '', rest = ''] = url;
  const password = login.includes(':') ? login.slice(login.indexOf(':') + 1) : '';
  const named = [password, percentDecoded(password)].filter((spelling) => isCredential('password', spelling));
  return [...named, ...[login, ...rest.split(/[/?&=#]/)].filter(looksRandom)];
}

/** The value of an Authorization header without its scheme, or any other value as it is. */
export function withoutScheme(value: string): string {
  return value.replace(/^(?:Bearer|Basic|Token) +/i, '');
}

/** The parts of one setting's value that are credentials, and so must not appear in a pack. */
export function credentialsIn([key, whole]: Pair): string[] {
  const value = withoutScheme(whole).trim();
  if (value.includes('\n')) return value.split('\n').flatMap((line) => credentialsIn(['', line]));
  if (value.length > LONGEST) return [];
  const parts = value.includes(',') ? value.split(',').map((part) => part.trim()) : [];
  return [
    ...(isCredential(key, value) ? [value] : []),
    ...parts.filter((part) => isCredential('', part)),
    ...secretsInUrl(value),
  ];
}

function jsonPairs(text: string): Pair[] {
  // The strings are matched instead of parsing the JSON, because a truncated backup still holds credentials.
  const pairs: Pair[] = [];
  let key = '';
  for (const [, raw = '', colon] of text.matchAll(/"((?:[^"\\\n]|\\.)*)"?(\s*:)?/g)) {
    if (colon) key = raw;
    else pairs.push([key, raw.replace(/\\(.)/g, (_, escaped) => (escaped === 'n' ? '\n' : escaped))]);
  }
  return pairs;
}

function unquoted(value: string): string {
  const quoted = /^(?:"((?:[^"\\]|\\.)*)"|'([^']*)')/.exec(value);
  if (quoted) return quoted[2] ?? (quoted[1] ?? '').replace(/\\n/g, '\n').replace(/\\(["\\$])/g, '$1');
  return value.replace(/\s#.*/, '').trim();
}

/** Reads one line of dotenv, INI, TOML, YAML, .npmrc, .netrc, .pgpass, .git-credentials or PEM. */
function linePairs(typed: string): Pair[] {
  // A line that was commented out often holds the previous key, which may still work.
  const line = typed.trim().replace(/^(?:[#;]+\s*|- )?(?:(?:export|set)\s+)?/, '');
  if (/^[\w+/]{40,}={0,2}$/.test(line) || /^\w+:\/\//.test(line)) return [['', line]];
  const postgres = /^[^:\s=]+:(?:\d+|\*):[^:]+:[^:]+:(.+)$/.exec(line);
  if (postgres) return [['password', postgres[1] ?? '']];
  const assigned = /^([^\s=]+)\s*=(.*)$/.exec(line) ?? /^([\w.-]+):\s(.*)$/.exec(line);
  if (assigned) return [[assigned[1] ?? '', unquoted((assigned[2] ?? '').trim())]];
  const netrc = /^\s*(?:(?:machine|default|login|account)\s.*\s)?password\s+(\S+)/.exec(typed.replace(/#.*/, ''));
  return netrc ? [['password', unquoted(netrc[1] ?? '')]] : looksRandom(line) ? [['', line]] : [];
}

/** The keys and values of a credential store, whatever its syntax. */
export function storePairs(text: string): Pair[] {
  return /^\s*(?:\{|\[\s*[{"])/.test(text) ? jsonPairs(text) : text.split(/\r\n?|\n/).flatMap(linePairs);
}

/** The credentials in the text of a store such as .env. The scrub then searches a pack for these exact values. */
export function credentialValues(text: string): string[] {
  return storePairs(text).flatMap(credentialsIn);
}
