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
} from './credentials.js';
import { isSecretFile, type SettingsFile } from './settings-files.js';

const CONFIG = 'config.yaml';
// "--token=x", "PGPASSWORD=x" or "Authorization: Bearer x", within an argument or a command.
const INLINE_PAIR = /(?<![\w-])([\w-]{1,64})(?:=|: (?:(?:Bearer|Basic|Token) )?)([^\s'"&]+)/g;
/** `password = "x"` in a TOML inline table or JSON5, `password="x"` or `<password>x<` in XML. */
const QUOTED_PAIR = /(?<![\w-])([\w-]{1,64})["']?(?:[ ]?[:=][ ]?(?:"([^"\n]+)"|'([^'\n]+)')|>([^<\n]+)<\/)/g;
/** The name of a variable, an expression, what sops has encrypted, a range of versions, or a file's path. */
const NOT_THE_VALUE =
  /^[A-Z]+(?:_[A-Z\d]+)+$|^[${\\]|^process\.env\.|^ENC\[|^[<>=~^]=?\d+\.\d|\/[\w.-]{1,99}\.[a-z]{2,4}$/;
/** The name of a public key, of an id, of a switch, or of something about a secret, such as the header that carries it. */
const NOT_A_SECRETS_NAME =
  /(?:^|_)(?:public|publishable|site|cache|idempotency|project|folder|job|partition|sort|primary|object)_?key$|^(?:show|hide|require|reset|forgot|confirm|remember)_|_(?:ids?|address|store|header|field|selector|hint|placeholder)$/;
/** A label such as "Database password", a name such as X-Auth-Token, a version, or the address of a coin's contract. */
const NAMES_SOMETHING =
  /^[A-Z][a-z ]* password:?$|^[A-Za-z-]{1,24}(?:Token|Credentials?|Key)$|^v\d+\.\d+\.\d|^0x[\da-fA-F]{40}$/;
const SHORTEST_UNDER_VAGUE_NAME = 20;
/** The parser that keeps the nesting is slow, and a larger file is still read by its lines. */
const LARGEST_PARSED = 64 * 1024;

/** The secrets among a file's settings. Unlike in a credential store, a value counts only where its place says so. */
export function settingsCredentials(file: SettingsFile): string[] {
  if (file.isStore) return credentialValues(file.text);
  return (file.path === CONFIG ? configPairs(file.text) : otherPairs(file)).flatMap(credentialsIn);
}

function configPairs(text: string): Pair[] {
  return [
    ...settingsOf(parseConfig(text)?.contents).flatMap(secretPairs),
    // Lines too, for keys in comments and for a config that does not parse.
    ...storePairs(text).filter(([key, value]) => isSecretKey(key) && /\d/.test(value)),
    ...foundPairs(text, CONFIG),
  ];
}

/** Nothing is known of the program that reads this file, so `"key": "bank_id"` must not pass for a secret. */
function otherPairs({ path, text }: SettingsFile): Pair[] {
  const settings = text.length <= LARGEST_PARSED ? settingsOf(parseConfig(text)?.contents) : [];
  const quoted = Array.from(text.matchAll(QUOTED_PAIR), ([, key = '', ...values]): Pair => [key, values.join('')]);
  const whole: Pair[] =
    isSecretFile(path) && /^\S+\s*$/.test(text) ? [[baseName(path).replace(/\.txt$/i, ''), text.trim()]] : [];
  const stated = [...storePairs(text), ...quoted, ...whole].filter(([key]) => isSecretKey(key));
  const found = foundPairs(text, path).filter(([, value]) => /\d/.test(value));
  return [...settings.flatMap(secretPairs), ...stated, ...found].filter(isPlainlySecret);
}

function isPlainlySecret([key, value]: Pair): boolean {
  const bare = value.replace(/^(?:Bearer|Basic|Token) +/i, '');
  if (NOT_THE_VALUE.test(bare) || NAMES_SOMETHING.test(bare) || NOT_A_SECRETS_NAME.test(snakeCase(key))) return false;
  if (/pass(?:word|wd|phrase)$/i.test(key) || bare.includes('PRIVATE KEY-----')) return true;
  if (/\s/.test(bare)) return false;
  // A token may also be a word of a grammar or a design, such as "rounded_box".
  if (namesSecretOnly(key)) return !/^[a-z_-]{1,19}$/.test(bare);
  const isToken = bare.length >= SHORTEST_UNDER_VAGUE_NAME && (key === 'url' || /^[\w+/.-]+=*$/.test(bare));
  // Words with a year in them are a name.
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

/** What the scrub finds by its shape alone. The secret of a webhook is one part of its path, and may be repeated alone. */
function foundPairs(text: string, path: string): Pair[] {
  const spans = generalScanner.findSpans(text, path).filter(({ code }) => CATALOGUE[code].leak === 'secret');
  return spans.flatMap(({ start, end }): Pair[] => {
    const secret = text.slice(start, end);
    return [['secret', secret], ...secret.split('/').map((part): Pair => ['', part])];
  });
}
