import { isPatterned } from '../randomness.js';
import { wordList, wordsOf } from '../rule.js';
import type { KeyKind } from './key-names.js';

const isPlaceholderWord =
  wordList(`your example sample placeholder change changeme changeit changethis replace replaceme insert enter here dummy
  fake mock test testing demo redacted masked hidden removed todo tbd fixme xxx xxxx none null nil undefined empty unset
  required optional string str true false foo bar value env generated random invalid wrong`);
/** With only one other word, these make a placeholder, such as "my-value". A longer passphrase may contain them too. */
const isFiller = wordList('my our the not no set some same from bad old new');
const isNameOfSecret =
  wordList(`password passwd pass pwd pw passphrase secret token key api db database user username admin
  root app client smtp a strong secure hashed plain`);

/** The words of tutorials' passwords. If at most two letters remain after removing these, the password is a sample. */
const SAMPLE_WORDS =
  /pass(?:word|wd|code)?|secret|token|key|api|super|very|strong|secure|admin|root|user|guest|default|local|dev|prod|load|test|demo|my|change(?:me|it)?|hunter|letmein|welcome|qwerty|abc(?:def?)?|xyz|postgres|mysql|redis|minio|meeting|hardcoded|sk|live|jwt|access|refresh|bearer|your|new|old|(?:in)?valid|wrong|temp|some|plain|hashed|master|encoded|base|correct.?horse.?battery.?staple|troubador/g;
const LEET: Readonly<Record<string, string>> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', '@': 'a', $: 's' };

/** Services do not accept a shorter password, and people do not type a longer one. */
const [SHORTEST, LONGEST] = [6, 64];
/**
 * A token or key that a person made up is at least this long. Shorter values, such as "oauth2" or "v2-beta", are modes
 * or names.
 */
const SHORTEST_TOKEN = 12;
const JOINED_WORDS = /^[A-Za-z]{2,}(?:[-_][A-Za-z\d]{2,})+$|^(?:[A-Z][a-z]{2,}){3,}$|^[a-z]{15,}$/;
const PASSPHRASE = /^[A-Za-z]{3,}(?:-[A-Za-z\d]{3,}){2,}$/;
/** Words that count as a password only in quotes. Without quotes, they would be prose, a type or a variable. */
const QUOTED_WORDS = /^[a-z]{2,}(?:[ .][a-z\d]{2,}){2,7}$|^[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,}){2,7}$|^[A-Z]?[a-z]{7,}$/;
/** In a form, the text under "password" is a label or a message. These words distinguish that from a passphrase. */
const SENTENCE_WORD = /\b(?:and|are|for|has|must|should|that|use|with|least|characters|pass\w*|secret|auth\w*)\b/i;
/**
 * Values that are not passwords: a reference, a YAML tag, a pattern, a path, a colour, a file, an escape sequence, a
 * comparison, a version or a blank to fill in.
 */
const OTHER_SYNTAX =
  /^[$<{[(%\\|/:,)]|^[@&][\w.]+[(;]|^![a-z_]+$|==|\/\w+\/|^#[\da-f]{3,8}$|(?:^[~^>=v]*|@)\d+\.\d|\.(?:[cm]?js|sh|toml|env|conf)$|(?<![a-z])x{3}(?![a-z])|x{4}/i;

function isPartOfName(word: string): boolean {
  return isFiller(word) || isNameOfSecret(word);
}

/** Whether a value only shows where a secret goes, such as "your-api-key" or DB_PASSWORD. */
export function isPlaceholder(value: string): boolean {
  const words = wordsOf(value);
  if (words.some(isPlaceholderWord) || /^(?:[Yy]our|YOUR|example)|^[A-Z]+\d?(?:_[A-Z\d]+)+$|^(.)\1*$/.test(value))
    return true;
  const own = words.filter((word) => !isPartOfName(word));
  return words.some(isFiller) ? own.length < 2 : own.length === 0 && /^[A-Za-z_ -]+$/.test(value);
}

/** Undoes the usual disguises of a word. For example, P@ssw0rd2 becomes "Password". */
export function undisguised(text: string): string {
  return text.replace(/[\d!@#$%^&*_]+$/, '').replace(/[01345@$]/g, (character) => LEET[character] as string);
}

function isSamplePassword(text: string): boolean {
  if (isPatterned(text)) return true;
  return [text, undisguised(text)].some(
    (spelling) =>
      spelling
        .toLowerCase()
        .replace(SAMPLE_WORDS, '')
        .replace(/[^a-z]/g, '').length <= 2,
  );
}

/** A value that ends in a word such as "token" or "password" is the name of a secret that is kept elsewhere. */
export function namesASecret(text: string): boolean {
  return /(?:[-_.](?:key|token|secret|password|pass|credential|auth)|[a-z](?:Key|Token|Secret|Password))s?$/.test(text);
}

/**
 * How a value is written: in quotes, unquoted up to the end of its line or argument, or unquoted with more words after
 * it.
 */
export type Spelling = 'quoted' | 'whole' | 'partial';

/**
 * Whether a value under a secret's name may be a real password that a person chose, and not a placeholder or a sample.
 */
export function isHandMade(text: string, kind: KeyKind, spelling: Spelling, inConfigTemplate: boolean): boolean {
  if (kind === 'possible' || text.length < SHORTEST || text.length > LONGEST || OTHER_SYNTAX.test(text)) return false;
  const meetsPolicy = /\d/.test(text) && /[a-z]/.test(text) && /[A-Z!@#$%^&*]/.test(text);
  if (isPlaceholder(text) && (!meetsPolicy || /your|replace/i.test(text))) return false;
  const isMixed = /^\S+$/.test(text) && /[\d!@#$%^&*]/.test(text);
  const isJoined = spelling !== 'partial' && JOINED_WORDS.test(text);
  // Every value in the config template reaches the pack's users, so even a single word or a sample password counts
  // there.
  if (inConfigTemplate && (isMixed || isJoined || (kind === 'password' && spelling !== 'partial'))) return true;
  if (namesASecret(text) || /[^ -~]/.test(text)) return false;
  // People really use passwords such as Welcome2024!, because they satisfy a password policy.
  if (isSamplePassword(text))
    return kind === 'password' && meetsPolicy && !/pass|secre?t|secure|troub/i.test(undisguised(text));
  if (kind === 'password')
    return isMixed || isJoined || (spelling === 'quoted' && QUOTED_WORDS.test(text) && !SENTENCE_WORD.test(text));
  // Under "token" or "key", one or two words are the name of a provider, a mode or a type, even with a version number.
  const isName =
    !/[!@#$%^&*]|\d\d/.test(text) && !(isJoined && PASSPHRASE.test(text) && !wordsOf(text).some(isPartOfName));
  return text.length >= SHORTEST_TOKEN && /[a-z]/.test(text) && !/[\s/:=,.]/.test(text) && !isName;
}
