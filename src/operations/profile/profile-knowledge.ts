import { NO_LOCAL_KNOWLEDGE } from '../../model/hygiene.js';
import { textOf } from '../../model/text.js';
import type { PackFile } from '../../model/tree.js';
import { isEditableText } from '../../scrub/fix.js';
import { createScanner } from '../../scrub/scanner.js';
import { isDistinctiveName } from '../../source/builder-identity.js';
import { credentialsIn, credentialValues, isSecretKey, storePairs } from '../../source/credential-values.js';
import { holdsSecret, isServerInput, parseConfig, settingsOf } from './config-settings.js';
import { CONFIG, MEMORIES, type Profile } from './read-profile.js';

/** Every secret of the profile, from its credential stores and its config. */
export function profileCredentials({ stores, tree }: Profile): string[] {
  const config = tree.text(CONFIG) ?? '';
  const settings = settingsOf(parseConfig(config)?.contents).filter(
    (setting) => holdsSecret(setting) || isServerInput(setting),
  );
  // Lines too, for keys in comments and for a config that does not parse.
  const lines = storePairs(config).filter(([key, value]) => isSecretKey(key) && /\d/.test(value));
  const pairs = [...settings.map(({ keys, node }): [string, string] => [keys.at(-1) ?? '', node.value]), ...lines];
  return [...new Set([...stores.flatMap(credentialValues), ...pairs.flatMap(credentialsIn)])];
}

/** The variables that the profile's stores set, as name and value. */
export function profileVariables({ stores }: Profile): [string, string][] {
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
  const logins = [...memories, ...[tree.get(CONFIG) ?? []].flat(), ...copied].flatMap(loginsInHomePaths());
  const parts = [...new Set(names.flatMap((name) => name.split(' ')))];
  const texts = copied.flatMap(({ bytes }) => (isEditableText(bytes) ? textOf(bytes) : []));
  return [...[...names, ...parts, ...logins].filter(isDistinctiveName), ...parts.filter(isUsedAsName(texts))];
}

/** "Rose" or "Sarah" could be anyone, but not where the owner's files have it and never in lower case. */
function isUsedAsName(texts: readonly string[]): (word: string) => boolean {
  const words = new Set(texts.flatMap((text) => text.match(/\p{L}{3,}/gu) ?? []));
  return (word) => words.has(word) && !words.has(word.toLowerCase());
}

function loginsInHomePaths(): (file: PackFile) => string[] {
  const scanner = createScanner({ local: NO_LOCAL_KNOWLEDGE, authors: [], unmodifiedFolders: [] });
  return ({ path, bytes }) => {
    const text = isEditableText(bytes) ? textOf(bytes) : '';
    const homes = scanner.findSpans(text, path).filter(({ code }) => code === 'identity/home-path');
    return homes.map(({ start, end }) => text.slice(start, end));
  };
}
