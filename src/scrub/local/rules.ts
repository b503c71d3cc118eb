import type { Code } from '../../core/finding.js';
import type { ScrubContext } from '../context.js';
import { asBytes, endOf, isLetter, isUpper, type Rule, startsWord, wordStart } from '../rule.js';

/** A term of this length is no chance part of another word, so it counts anywhere. */
const DISTINCTIVE = 8;
/** Between the words of a term: nothing, punctuation, an escaped space or a line break. */
const JOINT = String.raw`(?:[\s._+*/#>-]|%20|\xc2\xa0|&nbsp;){0,12}`;

function escaped(bytes: string): string {
  return bytes.replace(/\W/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function jsonEscaped(text: string): string {
  return text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The ways one character is written: either case, composed or not, without its accent, or escaped. */
function spellings(character: string): string[] {
  if (character <= '~') return [character];
  const cases = [character, character.toLowerCase(), character.toUpperCase()];
  const forms = cases.flatMap((form) => [form, form.normalize('NFD'), jsonEscaped(form), encodeURIComponent(form)]);
  return [...new Set([...forms, character.normalize('NFD').replace(/[\u0300-\u036f]/g, '') || character].map(asBytes))];
}

function termPattern(words: readonly string[]): RegExp {
  const spelled = (word: string) =>
    Array.from(word, (character) => `(?:${spellings(character).map(escaped).join('|')})`).join('');
  return new RegExp(words.map(spelled).join(JOINT), 'iy');
}

/** Every spelling of the first three characters, so that the prefilter finds where the term may start. */
function openings(word: string): string[] {
  const heads = [...word].slice(0, 3).map(spellings);
  return heads.reduce(
    (starts, next) => starts.flatMap((start) => (start.length >= 3 ? [start] : next.map((form) => start + form))),
    [''],
  );
}

/** Whether letters go on across this offset, with no capital to start a new word. */
function isMidWord(text: string, at: number): boolean {
  const [before, after] = [text.charCodeAt(at - 1), text.charCodeAt(at)];
  const startsCamelWord = isUpper(after) && (!isUpper(before) || /[a-z]/.test(text.charAt(at + 1)));
  const isAccented = (lead: number) => lead >= 0xc3 && lead <= 0xc9;
  const areLetters =
    (isLetter(before) || isAccented(text.charCodeAt(at - 2))) && (isLetter(after) || isAccented(after));
  return areLetters && !startsCamelWord && !(isLetter(before) && startsWord(text, at));
}

/** A term such as "Ada" can be spelt by chance in a sha256 or a git commit's id. */
function isWithinDigest(text: string, start: number, end: number): boolean {
  const digestEnd = endOf(/[\da-f]{1,65}/y, text, start);
  if (end - start > 12 || digestEnd < end) return false;
  const word = text.slice(wordStart(text, start, '', 65), digestEnd + 1);
  return /^(?:[\da-f]{40}|[\da-f]{64})[^\dA-Za-z]?$/.test(word);
}

function termRule(code: Code, term: string): Rule {
  const plain = Buffer.from(term).toString().normalize('NFC').trim();
  const words = /^[^\s._-]{2}/.test(plain) ? plain.split(/[\s._-]+/).filter(Boolean) : [plain];
  const countsAnywhere = code === 'identity/private-term' && plain.length >= DISTINCTIVE;
  let pattern: RegExp | undefined;
  return {
    triggers: plain === '' ? [] : openings(words[0] as string),
    check({ text, report, binary }, at) {
      pattern ??= termPattern(words);
      const end = endOf(pattern, text, at);
      if (end === -1 || (binary && end - at < 5) || isWithinDigest(text, at, end)) return;
      if (countsAnywhere || !(isMidWord(text, at) || isMidWord(text, end))) report(code, at, end);
      return undefined;
    },
  };
}

function projectRule(key: string): Rule {
  const prefix = asBytes(key.replace(/-$/, ''));
  return {
    triggers: [`${prefix}-`, `${prefix}_`, `${prefix}#`],
    check({ text, report }, at, trigger) {
      const end = endOf(/\d{1,9}/y, text, at + trigger.length);
      if (end !== -1 && startsWord(text, at)) report('identity/private-project', at, end);
      return undefined;
    },
  };
}

/** The same value inside longer base64, where it may start at any of three offsets. */
function base64Forms(value: string): string[] {
  if (value.length < 12) return [];
  return [0, 1, 2].map((shift) =>
    Buffer.from(' '.repeat(shift) + value)
      .toString('base64')
      .slice(shift && 4, -4),
  );
}

function credentialRule(value: string): Rule {
  const plain = Buffer.from(value).toString();
  const forms = [plain, encodeURIComponent(plain), JSON.stringify(plain).slice(1, -1), ...base64Forms(plain)];
  return {
    triggers: value === '' ? [] : [...new Set(forms.map(asBytes))],
    check({ text, report }, at, form) {
      const end = at + form.length;
      if (!text.startsWith(form, at) || (form.length < DISTINCTIVE && (isMidWord(text, at) || isMidWord(text, end))))
        return;
      report('secret/known-credential', at, end);
      return end;
    },
  };
}

/** Rules for what only the builder knows. A name that `authors` gives is published on purpose. */
export function localRules({ local, authors }: ScrubContext): Rule[] {
  const credited = authors.join('\n').toLowerCase();
  const identities = local.identities.filter((identity) => !credited.includes(identity.toLowerCase()));
  return [
    ...local.credentials.map(credentialRule),
    ...local.terms.map((term) => termRule('identity/private-term', term)),
    ...local.projects.map(projectRule),
    ...identities.map((identity) => termRule('identity/builder', identity)),
  ];
}
