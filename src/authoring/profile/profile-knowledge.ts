import type { Code } from '../../core/finding.js';
import { CATALOGUE } from '../../core/finding.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { NO_CONTEXT, withCredentials } from '../../scrub/context.js';
import { isDistinctiveName } from '../../scrub/local/builder-identity.js';
import { credentialsIn, credentialValues, isSecretKey, type Pair, storePairs } from '../../scrub/local/credentials.js';
import { redactor } from '../../scrub/redactor.js';
import { generalScanner } from '../../scrub/scanner.js';
import { isEditableText } from '../fix/fix-file.js';
import {
  hasKeyInAddress,
  holdsSecret,
  isServerInput,
  parseConfig,
  type Setting,
  settingsOf,
} from './config-settings.js';
import { CONFIG, MEMORIES, type Profile } from './read-profile.js';

// "--token=x", "PGPASSWORD=x" or "Authorization: Bearer x", within an argument or a command.
const INLINE_PAIR = /(?<![\w-])([\w-]{1,64})(?:=|: (?:(?:Bearer|Basic|Token) )?)([^\s'"&]+)/g;

/** Every secret of the profile, from its credential stores and its config. The run's redactor learns them. */
export function profileCredentials({ stores, tree }: Profile): string[] {
  const config = tree.text(CONFIG) ?? '';
  const pairs = [
    ...settingsOf(parseConfig(config)?.contents).flatMap(secretPairs),
    // Lines too, for keys in comments and for a config that does not parse.
    ...storePairs(config).filter(([key, value]) => isSecretKey(key) && /\d/.test(value)),
    ...valuesFound(config, CONFIG, (code) => CATALOGUE[code].leak === 'secret').flatMap(withPathParts),
  ];
  const credentials = [...new Set([...stores.flatMap(credentialValues), ...pairs.flatMap(credentialsIn)])];
  redactor().know(withCredentials(NO_CONTEXT, credentials));
  return credentials;
}

function secretPairs(setting: Setting): Pair[] {
  const { keys, node } = setting;
  const inline = Array.from(node.value.matchAll(INLINE_PAIR), ([, key = '', value = '']): Pair => [key, value]);
  const whole: Pair[] = holdsSecret(setting) || isServerInput(setting) ? [[keys.at(-1) ?? '', node.value]] : [];
  const line = setting.commandLine === undefined ? '' : setting.commandLine + node.value;
  const passed = valuesFound(line, CONFIG, (code) => CATALOGUE[code].leak === 'secret').flatMap(withPathParts);
  const address: Pair[] = hasKeyInAddress(setting) ? [['url', node.value]] : [];
  return [...whole, ...passed, ...address, ...inline.filter(([key]) => isSecretKey(key))];
}

/** The secret of a webhook's address is one part of its path, and may be repeated alone. */
function withPathParts(secret: string): Pair[] {
  return [['secret', secret], ...secret.split('/').map((part): Pair => ['', part])];
}

/** The variables that the profile's stores set, as name and value. */
export function profileVariables({ stores }: Profile): Pair[] {
  return stores.flatMap(storePairs).filter(([name, value]) => /^[A-Z][A-Z\d_]+$/.test(name) && value !== '');
}

const WORD = String.raw`\p{Lu}[\p{L}'’-]{1,30}`;
const OWNERS_NAME = new RegExp(
  String.raw`(?:^[-* ]{0,4}(?:Full )?[Nn]ame\*{0,2}:\*{0,2}|\b(?:[Uu]ser(?:['’]s)?|[Mm]y) (?:full )?name is|\b[Uu]ser is(?: called| named)?|\b(?:[Gg]oes by|[Pp]refers to be called)) (${WORD}(?: ${WORD}){0,2})`,
  'gmu',
);

/** A start for the private list: the owner's name as the memories give it, and the logins in home paths. */
export function ownersNames({ tree }: Profile, copied: readonly PackFile[]): string[] {
  const memories = MEMORIES.flatMap((path) => tree.get(path) ?? []);
  const names = memories.flatMap(({ bytes }) =>
    Array.from(textOf(bytes).matchAll(OWNERS_NAME), ([, name = '']) => name),
  );
  const logins = [...memories, ...[tree.get(CONFIG) ?? []].flat(), ...copied].flatMap(loginsInHomePaths);
  const parts = [...new Set(names.flatMap((name) => name.split(' ')))];
  const texts = copied.flatMap(({ bytes }) => (isEditableText(bytes) ? textOf(bytes) : []));
  return [...[...names, ...parts, ...logins].filter(isDistinctiveName), ...parts.filter(isUsedAsName(texts))];
}

/** "Rose" or "Sarah" could be anyone, but not where the owner's files have it and never in lower case. */
function isUsedAsName(texts: readonly string[]): (word: string) => boolean {
  const words = new Set(texts.flatMap((text) => text.match(/\p{L}{3,}/gu) ?? []));
  return (word) => words.has(word) && !words.has(word.toLowerCase());
}

function loginsInHomePaths({ path, bytes }: PackFile): string[] {
  return isEditableText(bytes) ? valuesFound(textOf(bytes), path, (code) => code === 'identity/home-path') : [];
}

/** What the scrub finds by its shape alone. */
function valuesFound(text: string, path: string, wanted: (code: Code) => boolean): string[] {
  const spans = generalScanner.findSpans(text, path).filter(({ code }) => wanted(code));
  return spans.map(({ start, end }) => text.slice(start, end));
}
