import { CATALOGUE } from '../../core/finding.js';
import { baseName } from '../../core/paths.js';
import { generalScanner } from '../scanner.js';
import {
  hasKeyInAddress,
  holdsSecret,
  isServerInput,
  parseConfig,
  type Setting,
  settingsOf,
} from './config-settings.js';
import {
  credentialsIn,
  credentialValues,
  isSecretKey,
  looksRandom,
  namesSecretOnly,
  type Pair,
  snakeCase,
  storePairs,
  withoutScheme,
} from './credentials.js';
import { isSecretFile, type SettingsFile } from './settings-files.js';

const CONFIG = 'config.yaml';
// Matches "--token=x", "PGPASSWORD=x" or "Authorization: Bearer x" within an argument or a command.
const INLINE_PAIR = /(?<![\w-])([\w-]{1,64})(?:=|: (?:(?:Bearer|Basic|Token) )?)([^\s'"&]+)/g;
/** Matches `password = "x"` in a TOML inline table or JSON5, and `password="x"` or `<password>x<` in XML. */
const QUOTED_PAIR = /(?<![\w-])([\w-]{1,64})["']?(?:[ ]?[:=][ ]?(?:"([^"\n]+)"|'([^'\n]+)')|>([^<\n]+)<\/)/g;
/**
 * Values that are not the secret itself: a variable's name, an expression, ciphertext from sops, a version range or a
 * path.
 */
const NOT_THE_VALUE =
  /^[A-Z]+(?:_[A-Z\d]+)+$|^[${\\]|^process\.env\.|^ENC\[|^[<>=~^]=?\d+\.\d|\/[\w.-]{1,99}\.[a-z]{2,4}$/;
/** Keys that name a public key, an id, a switch, or something about a secret, such as the header that carries it. */
const NOT_A_SECRETS_NAME =
  /(?:^|_)(?:public|publishable|site|cache|idempotency|project|folder|job|partition|sort|primary|object)_?key$|^(?:show|hide|require|reset|forgot|confirm|remember)_|_(?:ids?|address|store|header|field|selector|hint|placeholder)$/;
/**
 * Harmless values: a label such as "Database password", a name such as X-Auth-Token, a version, or a blockchain
 * address.
 */
const NAMES_SOMETHING =
  /^[A-Z][a-z ]* password:?$|^[A-Za-z-]{1,24}(?:Token|Credentials?|Key)$|^v\d+\.\d+\.\d|^0x[\da-fA-F]{40}$/;
const SHORTEST_UNDER_VAGUE_NAME = 20;
/** The YAML parser is slow, so a larger file is only read line by line. */
const LARGEST_PARSED = 64 * 1024;

/**
 * The secrets in a settings file. Unlike in a credential store, a value counts only if its key or its format suggests a
 * secret.
 */
export function settingsCredentials(file: SettingsFile): string[] {
  if (file.isStore) return credentialValues(file.text);
  return (file.path === CONFIG ? configPairs(file.text) : otherPairs(file)).flatMap(credentialsIn);
}

function configPairs(text: string): Pair[] {
  return [
    ...settingsOf(parseConfig(text)?.contents).flatMap(secretPairs),
    // The file is also read line by line, to find keys in comments and in a config that does not parse.
    ...storePairs(text).filter(([key, value]) => isSecretKey(key) && /\d/.test(value)),
    ...foundPairs(text, CONFIG),
  ];
}

/**
 * Reads the settings of an unknown program. The test is stricter, so that `"key": "bank_id"` is not taken for a secret.
 */
function otherPairs({ path, text }: SettingsFile): Pair[] {
  const settings = text.length <= LARGEST_PARSED ? settingsOf(parseConfig(text)?.contents) : [];
  const quoted = Array.from(text.matchAll(QUOTED_PAIR), ([, key = '', ...values]): Pair => [key, values.join('')]);
  const whole: Pair[] =
    isSecretFile(path) && /^\S+\s*$/.test(text) ? [[baseName(path).replace(/\.txt$/i, ''), text.trim()]] : [];
  const underSecretKey = [...storePairs(text), ...quoted, ...whole].filter(([key]) => isSecretKey(key));
  const found = foundPairs(text, path).filter(([, value]) => /\d/.test(value));
  return [...settings.flatMap(secretPairs), ...underSecretKey, ...found].filter(isPlainlySecret);
}

function isPlainlySecret([key, value]: Pair): boolean {
  const bare = withoutScheme(value);
  if (NOT_THE_VALUE.test(bare) || NAMES_SOMETHING.test(bare) || NOT_A_SECRETS_NAME.test(snakeCase(key))) return false;
  if (/pass(?:word|wd|phrase)$/i.test(key) || bare.includes('PRIVATE KEY-----')) return true;
  if (/\s/.test(bare)) return false;
  // A "token" may also be a name in a grammar or a design system, such as "rounded_box".
  if (namesSecretOnly(key)) return !/^[a-z_-]{1,19}$/.test(bare);
  const isToken = bare.length >= SHORTEST_UNDER_VAGUE_NAME && (key === 'url' || /^[\w+/.-]+=*$/.test(bare));
  // Digits suggest a secret, unless they are a year or a date.
  return isToken && (looksRandom(bare) || /\d{3}/.test(bare.replace(/(?<!\d)20\d\d(?:\d{4})?(?!\d)/g, '')));
}

function secretPairs(setting: Setting): Pair[] {
  const { keys, node } = setting;
  const inline = Array.from(node.value.matchAll(INLINE_PAIR), ([, key = '', value = '']): Pair => [key, value]);
  const whole: Pair[] = holdsSecret(setting) || isServerInput(setting) ? [[keys.at(-1) ?? '', node.value]] : [];
  const passed = setting.commandLine === undefined ? [] : foundPairs(setting.commandLine + node.value, CONFIG);
  const address: Pair[] = hasKeyInAddress(setting) ? [['url', node.value]] : [];
  return [...whole, ...passed, ...address, ...inline.filter(([key]) => isSecretKey(key))];
}

/**
 * The secrets that the scrub's own rules find. Each part of a path is added too, because a webhook's secret may be
 * copied without the rest of its URL.
 */
function foundPairs(text: string, path: string): Pair[] {
  const spans = generalScanner.findSpans(text, path).filter(({ code }) => CATALOGUE[code].leak === 'secret');
  return spans.flatMap(({ start, end }): Pair[] => {
    const secret = text.slice(start, end);
    return [['secret', secret], ...secret.split('/').map((part): Pair => ['', part])];
  });
}
