import { CATALOGUE } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import type { EnvRequirement } from '../../core/record.js';
import type { LeftOut } from '../../core/subject.js';
import { type Document, isMap, type Pair, visit } from '../../core/yaml-edit.js';
import {
  holdsSecret,
  isServerInput,
  isUsersOwn,
  type Setting,
  settingsOf,
  textIn,
} from '../../scrub/local/config-settings.js';
import { isSecretKey } from '../../scrub/local/credentials.js';
import type { Scanner, Span } from '../../scrub/scanner.js';
import { applyEdits } from '../fix/edits.js';
import { CONFIG } from './read-profile.js';

export const TEMPLATE_PATH = 'config/config.template.yaml';

export interface ConfigTemplate {
  text: string;
  /** Every variable that it uses. */
  variables: EnvRequirement[];
  leftOut: LeftOut[];
}

const HEADING = '# Copy this file to config.yaml in your profile, and set each variable in the .env beside it.\n\n';
// What the owner has seen or approved is no setting for anyone else.
const STATE_KEYS = ['onboarding', 'command_allowlist', 'hooks_auto_accept'];
const HOME_FOLDER = /(?<![^\s"'=:])(?:\/home\/[\w.-]+|\/Users\/[\w.-]+|[A-Za-z]:\\Users\\[\w. -]+)(?=[\\/]|$)/g;
const SET_BY_THE_SYSTEM = /^(?:HOME|USER|PATH|PWD|SHELL|LANG|TMPDIR|TEMP|USERPROFILE|(?:LOCAL)?APPDATA|HERMES_HOME)$/;

/**
 * Turns the profile's config into a template. `envNames` gives the name that its .env has for a value.
 * A variable of the `earlier` template keeps its place, or one server would be handed the secret set for another.
 */
export function configTemplate(
  config: Document,
  scanner: Scanner,
  envNames: ReadonlyMap<string, string>,
  earlier?: Document,
): ConfigTemplate {
  const leftOut = dropEntries(config, scanner);
  const settings = settingsOf(config.contents);
  const variables = new Variables(envNames, scanner, settingsOf(earlier?.contents));
  for (const setting of settings) variables.noteUses(setting);
  for (const setting of settings) {
    const value = generalised(setting, scanner, variables);
    if (value !== setting.node.value) Object.assign(setting.node, { value, type: undefined });
  }
  return {
    text: HEADING + config.toString({ lineWidth: 0, verifyAliasOrder: false }),
    variables: variables.list,
    leftOut,
  };
}

function blockingSpans(text: string, scanner: Scanner): Span[] {
  return scanner
    .findSpans(text, TEMPLATE_PATH)
    .filter(({ code, severity }) => severity === 'error' && CATALOGUE[code].leak);
}

function spansAfter(context: string, value: string, scanner: Scanner): Span[] {
  return blockingSpans(context + value, scanner)
    .map((span) => ({ ...span, start: span.start - context.length, end: span.end - context.length }))
    .filter(({ start }) => start >= 0);
}

/** Hermes expands no variables in keys, so an entry whose key is an id or an address has to go. */
function dropEntries(config: Document, scanner: Scanner): LeftOut[] {
  const leftOut: LeftOut[] = [];
  const isId = (key: string): boolean =>
    /^-?\d{7,}|^[CDGU]0[A-Z\d]{7,}$/.test(key) ||
    blockingSpans(key, scanner).some(({ code }) => code !== 'identity/private-term' && code !== 'identity/builder');
  visit(config, {
    Pair(_, { key }, ancestors) {
      const above = ancestors.flatMap((node) => ('key' in node ? textIn((node as Pair).key) : []));
      const isState = above.length === 0 && STATE_KEYS.includes(textIn(key));
      if (!isState && !isId(textIn(key))) return undefined;
      const path = `${CONFIG}: ${[...above, isState ? textIn(key) : '***'].join('.')}`;
      leftOut.push({ path, reason: isState ? 'your own approvals or state' : 'an entry named by a private id' });
      return visit.REMOVE;
    },
  });
  if (isMap(config.contents)) config.contents.flow = false;
  return leftOut;
}

function generalised(setting: Setting, scanner: Scanner, variables: Variables): string {
  const value = setting.node.value.replace(HOME_FOLDER, (home) =>
    home.startsWith('/') ? '${HOME}' : '${USERPROFILE}',
  );
  if (isUsersOwn({ ...setting, node: Object.assign(setting.node.clone(), { value }) as Setting['node'] })) {
    const scheme = /^(?:Bearer|Basic|Token) /.exec(value)?.[0] ?? '';
    return scheme + variables.reference(setting, value.slice(scheme.length));
  }
  // The key, or the command that an argument belongs to, helps the scanner to judge the value.
  const byKey = spansAfter(`${setting.keys.at(-1)}: `, value, scanner);
  const spans = byKey.length === 0 && setting.commandLine ? spansAfter(setting.commandLine, value, scanner) : byKey;
  if (spans.length > 0 && !/\s|\$\{|^-|^\w+=/.test(value)) return variables.reference(setting, value);
  // In prose, who is named is for the author to reword; it stays among the findings.
  const secrets = spans.filter(({ code }) => CATALOGUE[code].leak === 'secret' || !/\s/.test(value));
  return applyEdits(
    value,
    secrets.map(({ start, end }) => {
      const text = variables.reference(namedInline(setting, value.slice(0, start)), value.slice(start, end));
      return { start, end, text };
    }),
  );
}

/** In "--token=x" or "PGPASSWORD=x", the word before the value says more than the setting's own key. */
function namedInline(setting: Setting, before: string): Setting {
  const name = /(\w[\w-]*)(?:=|: (?:\w+ )?)$/.exec(before.slice(-80))?.[1] ?? '';
  return isSecretKey(name) ? { ...setting, keys: [...setting.keys.slice(0, -1), name] } : setting;
}

/** Those that a user must set. */
export function variablesIn(text: string): string[] {
  const names = Array.from(text.matchAll(/\$\{(?:env:)?([A-Za-z_]\w*)\}/g), ([, name = '']) => name);
  return names.filter((name) => !SET_BY_THE_SYSTEM.test(name));
}

function placeOf({ keys }: Setting): string {
  return JSON.stringify(keys);
}

/** Names a variable after its place, or as the profile's .env does. */
class Variables {
  readonly #byName = new Map<string, EnvRequirement>();
  readonly #byValue: Map<string, string>;
  readonly #scanner: Scanner;
  readonly #earlier: Map<string, string[]>;
  readonly #reserved: Set<string>;

  constructor(envNames: ReadonlyMap<string, string>, scanner: Scanner, earlier: readonly Setting[]) {
    const places = [...groupBy(earlier, placeOf)];
    this.#earlier = new Map(
      places.map(([place, some]) => [place, some.flatMap(({ node }) => variablesIn(node.value))]),
    );
    this.#reserved = new Set([...this.#earlier.values()].flat());
    this.#byValue = new Map(envNames);
    this.#scanner = scanner;
  }

  get list(): EnvRequirement[] {
    return [...this.#byName.values()];
  }

  noteUses(setting: Setting): void {
    const { keys, node } = setting;
    const named = /key_env$/.test(keys.at(-1) ?? '') && /^[A-Z_][A-Z\d_]*$/.test(node.value) ? [node.value] : [];
    for (const name of [...named.filter((each) => !SET_BY_THE_SYSTEM.test(each)), ...variablesIn(node.value)])
      this.#declare(name, setting);
  }

  reference(setting: Setting, value: string): string {
    // Two settings may hold one id or host by chance; one secret, never.
    const known = holdsSecret(setting) ? this.#byValue.get(value) : undefined;
    const name = known ?? this.#unusedName(setting);
    this.#byValue.set(value, name);
    this.#declare(name, setting);
    return `\${${name}}`;
  }

  #declare(name: string, setting: Setting): void {
    const description = `${holdsSecret(setting) ? 'The secret' : 'The value'} for ${this.#publicKeys(setting).join('.')} in the config`;
    if (!this.#byName.has(name)) this.#byName.set(name, { name, description });
  }

  #publicKeys({ keys }: Setting): string[] {
    return keys.filter((key) => this.#scanner.isClean(key));
  }

  #unusedName(setting: Setting): string {
    const earlier = this.#earlier.get(placeOf(setting))?.find((name) => !this.#byName.has(name));
    if (earlier) return earlier;
    const keys = this.#publicKeys(setting).filter(
      (key) => !/^(?:mcp_servers|env|headers|args|extra|platforms)$/.test(key),
    );
    const ownName = isServerInput(setting) && /^[A-Z]+_[A-Z\d_]+$/.test(keys.at(-1) ?? '');
    const words = (ownName ? keys.slice(-1) : keys.slice(-3)).join('_').toUpperCase();
    const stem = words.replace(/[^A-Z\d]+/g, '_').replace(/^(?![A-Z])_?/, 'SETTING_');
    let name = SET_BY_THE_SYSTEM.test(stem) ? `CONFIG_${stem}` : stem;
    for (let number = 2; this.#byName.has(name) || this.#reserved.has(name); number++) name = `${stem}_${number}`;
    return name;
  }
}
