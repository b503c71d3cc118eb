import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { folderIdentity } from '../../host/sync-memory.js';
import { NO_CONTEXT, withCredentials } from '../../scrub/context.js';
import { isDistinctiveName } from '../../scrub/local/builder-identity.js';
import {
  credentialValues,
  looksRandom,
  namesSecretOnly,
  type Pair,
  storePairs,
} from '../../scrub/local/credentials.js';
import { settingsSecrets } from '../../scrub/local/live-profile.js';
import { redactor } from '../../scrub/redactor.js';
import { generalScanner } from '../../scrub/scanner.js';
import { isEditableText } from '../fix/fix-file.js';
import { CONFIG, MEMORIES, type Profile } from './read-profile.js';

const SHORTEST_ISSUED_KEY = 32;

/**
 * Collects every secret in the profile's credential stores and settings files. They are also given to the redactor, so
 * that no output of this run shows them.
 */
export async function profileCredentials({ stores, settings }: Profile): Promise<string[]> {
  const credentials = [...new Set([...stores.flatMap(credentialValues), ...(await settingsSecrets(settings))])];
  redactor().know(withCredentials(NO_CONTEXT, credentials));
  return credentials;
}

/**
 * Secrets from which the key of the sync state can be recovered on a machine that does not have it. They seldom change,
 * cannot be guessed, and are available to whoever has the profile: the identity of the profile's folder on disk, and
 * its long random API keys.
 */
export function recoverySecrets(profile: Profile): string[] {
  const issued = profileVariables(profile)
    .filter(([name, value]) => namesSecretOnly(name) && !/PASS/.test(name) && value.length >= SHORTEST_ISSUED_KEY)
    .map(([, value]) => value);
  const identity = profile.folder && folderIdentity(profile.folder);
  return [...new Set([...(identity ? [identity] : []), ...issued.filter(looksRandom)])];
}

/** The environment variables that the profile's credential stores set, as pairs of name and value. */
export function profileVariables({ stores }: Profile): Pair[] {
  return stores.flatMap(storePairs).filter(([name, value]) => /^[A-Z][A-Z\d_]+$/.test(name) && value !== '');
}

const WORD = String.raw`\p{Lu}[\p{L}'’-]{1,30}`;
const OWNERS_NAME = new RegExp(
  String.raw`(?:^[-* ]{0,4}(?:Full )?[Nn]ame\*{0,2}:\*{0,2}|\b(?:[Uu]ser(?:['’]s)?|[Mm]y) (?:full )?name is|\b[Uu]ser is(?: called| named)?|\b(?:[Gg]oes by|[Pp]refers to be called)) (${WORD}(?: ${WORD}){0,2})`,
  'gmu',
);

/** Suggests terms for the private list: the owner's name as the agent's memories give it, and logins in home paths. */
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

/** A common name such as "Rose" counts only if the owner's files contain it, and never contain it in lower case. */
function isUsedAsName(texts: readonly string[]): (word: string) => boolean {
  const words = new Set(texts.flatMap((text) => text.match(/\p{L}{3,}/gu) ?? []));
  return (word) => words.has(word) && !words.has(word.toLowerCase());
}

function loginsInHomePaths({ path, bytes }: PackFile): string[] {
  const text = isEditableText(bytes) ? textOf(bytes) : '';
  const spans = generalScanner.findSpans(text, path).filter(({ code }) => code === 'identity/home-path');
  return spans.map(({ start, end }) => text.slice(start, end));
}
