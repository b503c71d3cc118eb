import { isMapping, readYaml } from '../../core/yaml.js';
import { type Document, isMap, isScalar, isSeq, parseDocument, type Scalar, visit } from '../../core/yaml-edit.js';
import { holdsRandomPart } from '../secrets/urls.js';
import { isPlaceholder, isSecretKey } from './credentials.js';

/** One value in a YAML or JSON settings file, with the keys that lead to it. */
export interface Setting {
  /**
   * The mapping keys from the root to the value. For a value in a list of arguments, the flag before it is added last.
   */
  keys: string[];
  node: Scalar<string>;
  /** For an argument of a server, the command line up to that argument. */
  commandLine?: string;
}

/**
 * Parses settings, keeping each value as the text that was typed. Comments are dropped, because they often contain old
 * keys and private notes.
 */
export function parseConfig(text: string): Document | undefined {
  if (!isMapping(readYaml(text, { lastKeyWins: true }).value)) return undefined;
  const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' });
  if (document.errors.length > 0) return undefined;
  const bare = { comment: null, commentBefore: null };
  visit(document, { Node: (_, node) => void Object.assign(node, bare) });
  return Object.assign(document, bare);
}

export function textIn(node: unknown): string {
  return isScalar(node) ? String(node.value ?? '') : '';
}

/**
 * Flattens a parsed settings file into its non-empty values, so that each can be tested for being secret or personal.
 */
export function settingsOf(node: unknown, keys: string[] = []): Setting[] {
  if (isMap(node)) {
    return node.items.flatMap(({ key, value }) => {
      const settings = settingsOf(value, [...keys, textIn(key)]);
      return textIn(key) === 'args' ? asArguments(textIn(node.get('command', true)), settings) : settings;
    });
  }
  if (!isSeq(node)) return textIn(node) === '' ? [] : [{ keys, node: node as Scalar<string> }];
  return node.items.flatMap((item, index) => {
    const flag = /^--?([\w-]+)$/.exec(textIn(node.items[index - 1]))?.[1];
    return settingsOf(item, flag && !textIn(item).startsWith('-') ? [...keys, flag] : keys);
  });
}

/** Only this many arguments are used as the context of a value. */
const MOST_ARGUMENTS = 40;

function asArguments(command: string, settings: readonly Setting[]): Setting[] {
  const words = [command, ...settings.slice(0, MOST_ARGUMENTS).map(({ node }) => node.value)];
  return settings.map((setting, index) => ({ ...setting, commandLine: `${words.slice(0, index + 1).join(' ')} ` }));
}

const SWITCH = /^(?:true|false|yes|no|on|off|null|none|~|auto|oauth2?|basic|bearer|\*|\d{1,5}(?:\.\d+)?)$/i;
const PERSONAL_KEY =
  /(?:^|_)(?:home_channel(?:_name)?|allow_from|(?:allowed|admin|free_response|ignored)_(?:users|channels|chats|rooms|roles)|(?:chat|channel|user|guild|team|owner|account|project|tenant|room|thread)_ids?|ssh_host|username|user|email|phone|account)$/i;
const PUBLIC_HEADER = /^(?:accept|content-type|user-agent|mcp-protocol-version)$/i;

/**
 * Whether the setting is passed to a server in its environment or headers. Such a value may be secret whatever its
 * name.
 */
export function isServerInput({ keys }: Setting): boolean {
  return /^(?:\w+_)?(?:env|headers)$/.test(keys.at(-2) ?? '') && !PUBLIC_HEADER.test(keys.at(-1) ?? '');
}

/** Whether a setting's key names a secret. A keyboard shortcut or a `sort_key` is a "key" too, but not a secret. */
export function holdsSecret({ keys, node: { value } }: Setting): boolean {
  const key = keys.at(-1) ?? '';
  const isShortcut = /^(?:ctrl|alt|cmd|shift)\+/i.test(value);
  const isName = /^(?:session|record|sort|primary|cache)_key$/.test(key) && !/\d/.test(value);
  return isSecretKey(key) && !isShortcut && !isName;
}

/** Whether an MCP server's URL has a random part. On any host, such a part is a key or an account. */
export function hasKeyInAddress({ keys, node: { value } }: Setting): boolean {
  return keys[0] === 'mcp_servers' && /^(?:https?|wss?):\/\/[^\s$]+$/.test(value) && holdsRandomPart(value);
}

/** Whether each user must supply their own value for this setting, as with a secret or a chat id. */
export function isUsersOwn(setting: Setting): boolean {
  const { value } = setting.node;
  if (SWITCH.test(value) || /^(?:\w+ )?\$\{[^}]*\}$/.test(value)) return false;
  if (holdsSecret(setting) || PERSONAL_KEY.test(setting.keys.at(-1) ?? ''))
    return !/^(?:ollama|lm-?studio)$/.test(value);
  if (hasKeyInAddress(setting)) return true;
  return isServerInput(setting) && !isPlaceholder(value) && !/^[a-z]{1,11}$|\$\{/.test(value);
}
