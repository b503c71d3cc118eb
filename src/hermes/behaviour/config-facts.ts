import type { Subject } from '../../core/subject.js';
import type { FileTree } from '../../core/tree.js';
import { isMapping } from '../../core/yaml.js';
import { kindOfKey } from '../../scrub/secrets/key-names.js';
import { SETTINGS_PATHS } from '../settings-paths.js';
import { withoutCosmetics } from './cosmetic-settings.js';
import type { Effect, Fact, Mention } from './fact.js';
import { hostOf } from './hosts.js';
import { packagesIn } from './packages.js';
import { type Classified, classifiedSettings, type Setting, settingsOf } from './settings.js';
import { configsOf, filesNamedIn, mappingOf, Source, textFrom } from './source.js';

/** These are listed as hooks and as MCP servers. */
const LISTED_ELSEWHERE = /^(?:hooks\.|mcp_servers\.[^.]+\.(?:command|args|url|enabled)$)/;
const NAMES_HEADER = /(?:_pat|authorization|cookie)$/i;
const LONGEST_TEXT = 200;

/**
 * The settings of a config that a reviewer is shown: those that let the agent do more, and those that this tool does
 * not know. The result also has the hosts, packages and variables that any setting names.
 */
export function listedSettings(file: Source, tree: FileTree): Fact[] {
  const mentions = settingsOf(file.data).flatMap((setting) =>
    mentionsIn(setting).map((mention) => file.fact(setting.keyPath, mention)),
  );
  return [...settingFacts(file, tree, true), ...mentions];
}

/** The remaining settings, apart from cosmetic ones. They are shown only when they change between releases. */
export function unlistedSettings(subject: Subject): Fact[] {
  return configsOf(subject).flatMap((file) => settingFacts(file, subject.tree, false));
}

export function isListed({ effect }: Pick<Fact, 'effect'>): boolean {
  return effect === 'widens' || effect === 'unknown';
}

function settingFacts(file: Source, tree: FileTree, listed: boolean): Fact[] {
  return classifiedSettings(withoutCosmetics(file.data))
    .filter((setting) => isListed(setting) === listed)
    .filter(({ keyPath }) => !LISTED_ELSEWHERE.test(keyPath.join('.')))
    .map((setting) => file.fact(setting.keyPath, settingFact(setting, tree)));
}

function settingFact({ keyPath, value, effect, note }: Classified, tree: FileTree): Omit<Fact, 'path' | 'line'> {
  const [name, text] = [keyPath.join('.'), textFrom(value)];
  // A setting with a note, such as BASH_ENV, may run the file that it names.
  const files = effect === 'widens' && (note || /_(?:files?|path)$/.test(name)) ? filesNamedIn(text, tree) : [];
  return {
    kind: 'setting',
    name,
    automatic: true,
    detail: shownValue(name, value, effect),
    effect,
    ...(note && { note }),
    entry: value,
    files,
  };
}

/**
 * The value to show for a setting. A secret is shown as "set". A long text, such as a prompt, is shown only by its
 * length, because shortening it could leave half of a secret, which no mask would recognise.
 */
function shownValue(name: string, value: unknown, effect: Effect): string {
  const text = Array.isArray(value) ? value.map((item) => textFrom(item)).join(', ') : textFrom(value);
  if (text === '') return 'empty';
  const isLiteral = typeof value !== 'boolean' && !/^\$\{[\w:]+\}$/.test(text);
  const kind = kindOfKey(name);
  if (isLiteral && (kind === 'password' || kind === 'secret' || NAMES_HEADER.test(name))) return 'set';
  return text.length > LONGEST_TEXT && effect !== 'widens' ? `a text of ${text.length} characters` : text;
}

/** The hosts, container images and environment variables that one setting names. */
function mentionsIn({ keyPath, value }: Setting): Omit<Fact, 'path' | 'line'>[] {
  const [key, text] = [String(keyPath.at(-1)), isMapping(value) ? '' : textFrom(value)];
  const variables = /^(?:api_)?key_env$/.test(key)
    ? /^[A-Z_][A-Z\d_]*$/.exec(text)
    : text.match(/(?<=\$\{(?:env:)?)[A-Za-z_]\w*(?=\})/g);
  const namesHost =
    /(?:url|endpoint|proxy|^custom_providers|^fallback_\w+)$/i.test(key) && keyPath[0] !== 'mcp_servers';
  const hosts = namesHost ? (text.match(/\w+:\/\/[^\s"]+/g) ?? []).flatMap((url) => hostOf(url) ?? []) : [];
  const ofTerminal = keyPath[0] === 'terminal' ? terminalMentions(key, text) : [];
  return [
    ...hosts.map((name) => ({ kind: 'host', name, automatic: true }) as const),
    ...ofTerminal.map(({ offset, ...rest }) => ({ ...rest, automatic: true })),
    ...[...(variables ?? [])].map((name) => ({ kind: 'variable', name, automatic: false }) as const),
  ];
}

/** The sandboxes that the pack's configs select with `terminal.backend`, joined by commas. "local" is not a sandbox. */
export function sandboxesOf({ tree }: Subject): string {
  const configs = SETTINGS_PATHS.configs.flatMap((path) => tree.get(path) ?? []);
  const backends = configs.map((file) => textFrom(mappingOf(new Source(file).data.terminal).backend ?? 'local'));
  return backends.filter((backend) => backend !== 'local').join();
}

/** The SSH host or the container image in which the agent's commands will run. */
function terminalMentions(key: string, text: string): Mention[] {
  if (key === 'ssh_host' && text !== '') return [{ kind: 'host', name: text.toLowerCase(), offset: 0 }];
  return key.endsWith('_image') ? packagesIn({ language: 'shell', text: `docker pull ${text}`, start: 0 }) : [];
}
