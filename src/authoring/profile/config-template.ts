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
  /** Every environment variable that the template refers to. */
  variables: EnvRequirement[];
  leftOut: LeftOut[];
}

const HEADING = '# Copy this file to config.yaml in your profile, and set each variable in the .env beside it.\n\n';
// These keys record what the profile's owner has already seen or approved, so they must not reach other users.
const STATE_KEYS = ['onboarding', 'command_allowlist', 'hooks_auto_accept'];
const HOME_FOLDER = /(?<![^\s"'=:])(?:\/home\/[\w.-]+|\/Users\/[\w.-]+|[A-Za-z]:\\Users\\[\w. -]+)(?=[\\/]|$)/g;
const SET_BY_THE_SYSTEM = /^(?:HOME|USER|PATH|PWD|SHELL|LANG|TMPDIR|TEMP|USERPROFILE|(?:LOCAL)?APPDATA|HERMES_HOME)$/;

/**
 * Turns the profile's config.yaml into a template that can be shared, with a `${VARIABLE}` for each private value.
 *
 * `envNames` maps a value to the variable that holds it in the profile's .env. `earlier` is the template that the pack
 * has now. Each of its variables stays with the same setting, because otherwise one server could be sent the secret
 * that a user had set for another.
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
    const value = withVariables(setting, scanner, variables);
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

/** The leaks in `value` when it is scanned with `context` in front of it. Offsets are relative to `value`. */
function spansAfter(context: string, value: string, scanner: Scanner): Span[] {
  return blockingSpans(context + value, scanner)
    .map((span) => ({ ...span, start: span.start - context.length, end: span.end - context.length }))
    .filter(({ start }) => start >= 0);
}

/**
 * Removes the owner's state, and each entry whose key is a private id or address. Such a key cannot become a variable,
 * because Hermes only expands variables in values (`_expand_env_vars` in hermes_cli/config.py).
 */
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

/** Returns a setting's value with a `${VARIABLE}` in place of each private part, or of the whole value. */
function withVariables(setting: Setting, scanner: Scanner, variables: Variables): string {
  const value = setting.node.value.replace(HOME_FOLDER, (home) =>
    home.startsWith('/') ? '${HOME}' : '${USERPROFILE}',
  );
  if (isUsersOwn({ ...setting, node: Object.assign(setting.node.clone(), { value }) as Setting['node'] })) {
    const scheme = /^(?:Bearer|Basic|Token) /.exec(value)?.[0] ?? '';
    return scheme + variables.reference(setting, value.slice(scheme.length));
  }
  // The scanner judges a value better if it also sees the key, or the command line that the argument is part of.
  const byKey = spansAfter(`${setting.keys.at(-1)}: `, value, scanner);
  const spans = byKey.length === 0 && setting.commandLine ? spansAfter(setting.commandLine, value, scanner) : byKey;
  if (spans.length > 0 && !/\s|\$\{|^-|^\w+=/.test(value)) return variables.reference(setting, value);
  // In a sentence, only secrets become variables. A person's name stays a finding, for the author to reword.
  const secrets = spans.filter(({ code }) => CATALOGUE[code].leak === 'secret' || !/\s/.test(value));
  return applyEdits(
    value,
    secrets.map(({ start, end }) => {
      const text = variables.reference(namedInline(setting, value.slice(0, start)), value.slice(start, end));
      return { start, end, text };
    }),
  );
}

/** In "--token=x" or "PGPASSWORD=x", the word before the value makes a better variable name than the setting's key. */
function namedInline(setting: Setting, before: string): Setting {
  const name = /(\w[\w-]*)(?:=|: (?:\w+ )?)$/.exec(before.slice(-80))?.[1] ?? '';
  return isSecretKey(name) ? { ...setting, keys: [...setting.keys.slice(0, -1), name] } : setting;
}

/** The `${VARIABLES}` in a text that a user has to set. Those that the system sets, such as HOME, are left out. */
export function variablesIn(text: string): string[] {
  const names = Array.from(text.matchAll(/\$\{(?:env:)?([A-Za-z_]\w*)\}/g), ([, name = '']) => name);
  return names.filter((name) => !SET_BY_THE_SYSTEM.test(name));
}

function keyPathOf({ keys }: Setting): string {
  return JSON.stringify(keys);
}

/**
 * Names and collects a template's variables. A secret keeps the name that it has in the profile's .env. Any other name
 * is made from the setting's keys.
 */
class Variables {
  readonly #byName = new Map<string, EnvRequirement>();
  readonly #byValue: Map<string, string>;
  readonly #scanner: Scanner;
  readonly #earlier: Map<string, string[]>;
  readonly #reserved: Set<string>;

  constructor(envNames: ReadonlyMap<string, string>, scanner: Scanner, earlier: readonly Setting[]) {
    const places = [...groupBy(earlier, keyPathOf)];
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
    // Only secrets share a variable. Two settings may hold the same id or host by chance, but not the same secret.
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
    const earlier = this.#earlier.get(keyPathOf(setting))?.find((name) => !this.#byName.has(name));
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
