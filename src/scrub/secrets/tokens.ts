import type { Code } from '../../core/finding.js';
import { matchAt } from '../../core/text.js';
import { isInsideData, isPatterned, randomness } from '../randomness.js';
import { type DocumentedRule, endOf, lineBefore, type Scan, startsWord } from '../rule.js';
import { ASKED_TOKENS } from './asked-tokens.js';
import { isDocumentedSample } from './harmless-values.js';
import { PROVEN_TOKENS } from './proven-tokens.js';
import { CHAT_IDS, PRIVATE_KEYS, type TokenShape, UNMARKED_SHAPES } from './token-shapes.js';

/** Each table, with the code for a value in the exact format and the code for a value that only comes close to it. */
const TABLES: readonly (readonly [readonly TokenShape[], exact: Code, near: Code])[] = [
  [PROVEN_TOKENS, 'secret/token', 'secret/unknown-token'],
  [ASKED_TOKENS, 'secret/unknown-token', 'secret/unknown-token'],
  [PRIVATE_KEYS, 'secret/private-key', 'secret/unknown-token'],
  [CHAT_IDS, 'identity/chat-id', 'identity/chat-id'],
];

const CLASSES: Readonly<Record<string, string>> = {
  A: '[A-Za-z\\d]',
  H: '[\\da-fA-F]',
  U: '[\\w-]',
  B: '[A-Za-z\\d+/=]',
};
/** The character class for each letter in the notation of a form. */
const ALPHABETS = { a: 'A', b: 'B', u: 'U', h: 'H', H: 'H', l: '[a-z\\d]', L: '[A-Z\\d]', w: '[a-z]', d: '\\d' };
/**
 * A quick test that something like a token follows the prefix. It avoids compiling a rule's pattern for prose and
 * names.
 */
const BODY_FOLLOWS = /(?=[!-~]{12})[a-z_.+/-]{0,24}[A-Z\d]|[a-z]{20}/y;
/** A pattern reads at most this far, which keeps the scan linear. The rest of a longer token is included unchecked. */
const LONGEST_TOKEN = 4096;
const REST_OF_TOKEN = /[\w+/=-]*/y;

/**
 * Writers put these in the tokens that they make up. A token that has one is still a question, since it may be real.
 */
const MADE_UP = /example|sample|dummy|fake|x{5}|0{8}|12345|abcdef/i;

function expand(pattern: string): string {
  return pattern.replace(/[AHUB](?=\{)/g, (name) => CLASSES[name] as string).replaceAll(',}', `,${LONGEST_TOKEN}}`);
}

/** Converts the forms into one pattern, in the notation of a `body`. */
function patternOf(forms: string): string {
  return `(?:${forms.replaceAll(' ', '|').replace(/[.$]/g, '\\$&')})`
    .replaceAll('«uuid»', '[\\da-f-]{36}')
    .replace(/«(\w)(\d+)(\+?)»/g, (_, name: 'a', count, more) => `${ALPHABETS[name]}{${count}${more && ','}}`);
}

/** Lets the last part of each form be up to a quarter shorter, or any amount longer. */
function loosened(forms: string): string {
  return forms.replace(/(\d+)\+?»(?= |$)/g, (_, count) => `${Math.ceil(count * 0.75)}+»`);
}

function withDummies(example: string): string {
  return example
    .replace('«uuid»', '«d8»-«d4»-«d4»-«d4»-«d12»')
    .replace(/«(\w)(\d+)»/g, (_, name, count) => (/[dhH]/.test(name) ? '0' : 'X').repeat(count));
}

/** The prefix is strong evidence already, so the rest passes unless a person plainly typed it. */
function looksRandom(body: string): boolean {
  return !isPatterned(body) && randomness(body) > (/\d/.test(body) ? -2 : 4);
}

/** A prefix must start a word, unless it has four or more characters and ends in "_" or "-". */
function mayStart(text: string, start: number, prefix: string): boolean {
  return startsWord(text, start) || (prefix.length >= 4 && /[_-]$/.test(prefix));
}

/** Inside encoded data, a short prefix occurs by chance, and so does any prefix that does not start a word. */
function isChance(text: string, start: number, prefix: string): boolean {
  const isMarked = startsWord(text, start) && (prefix.length > 4 || /[_.-]/.test(prefix));
  return !isMarked && isInsideData(text, start);
}

/** A short prefix with a vowel may be the end of a word, as pha_ is in alpha_. */
function endsWord(text: string, start: number, prefix: string): boolean {
  return prefix.length <= 4 && /[aeiou]/.test(prefix) && !startsWord(text, start);
}

let allPrefixes: string[] | undefined;

/** Whether another row has a longer prefix that matches here, as sk-ant- does where sk- matches. */
function hasLongerPrefix(text: string, at: number, prefix: string): boolean {
  allPrefixes ??= TABLES.flatMap(([shapes]) => shapes.flatMap((shape) => shape[1].split(' ')));
  return allPrefixes.some((other) => other.length > prefix.length && text.startsWith(other, at));
}

/**
 * The rule for one row of a table. There are hundreds, so patterns and examples are built only when they are needed.
 */
class ShapeRule implements DocumentedRule {
  readonly triggers: readonly string[];
  readonly source: string;
  readonly #shape: TokenShape;
  /** How many characters of each trigger follow the prefix. */
  readonly #extra: 0 | 1;
  readonly #exact: Code;
  readonly #near: Code;
  #body: RegExp | undefined;
  #lead: RegExp | undefined;

  constructor(shape: TokenShape, exact: Code, near: Code) {
    const [, prefixes, , , body] = shape;
    // Many words have the letters of a prefix such as SK, but few go on with a hex digit.
    this.#extra = prefixes.length <= 3 && body?.startsWith('H{') ? 1 : 0;
    this.triggers = this.#extra ? [...'0123456789abcdef'].map((digit) => prefixes + digit) : prefixes.split(' ');
    this.source = shape[3];
    this.#shape = shape;
    this.#exact = exact;
    this.#near = near;
  }

  get hits(): string[] {
    const [, prefixes, forms, , , lead] = this.#shape;
    const rests = forms.replaceAll('+»', '»').split(' ');
    return prefixes.split(' ').flatMap((prefix) => rests.map((rest) => (lead?.[1] ?? '') + prefix + rest));
  }

  get misses(): string[] {
    return this.hits.map(withDummies);
  }

  check({ text, binary, report }: Scan, at: number, trigger: string): number | undefined {
    const prefix = this.#extra ? this.#shape[1] : trigger;
    const lead = this.#shape[5];
    const restStart = at + prefix.length;
    if (!text.startsWith(prefix, at)) return;
    if (!lead && (endOf(BODY_FOLLOWS, text, restStart) === -1 || !mayStart(text, at, prefix))) return;
    this.#body ??= this.#bodyPattern();
    const end = endOf(this.#body, text, restStart);
    if (end === -1 || (!lead && isChance(text, at, prefix))) return;
    if (lead) this.#lead ??= new RegExp(`${expand(lead[0])}$`);
    const before = this.#lead ? this.#lead.exec(lineBefore(text, at, 60))?.[0] : '';
    if (before === undefined) return;
    const rest = text.slice(restStart, end).replace(/\.+$/, '');
    const random = rest.length < before.length ? before : rest;
    if (!looksRandom(random) || isDocumentedSample(before + prefix + rest)) return end - 40;
    const tokenEnd = rest.length < LONGEST_TOKEN ? restStart + rest.length : endOf(REST_OF_TOKEN, text, end);
    const [name, , forms] = this.#shape;
    // In a binary file, the next field may follow the token with no separator.
    const form = new RegExp(`^${expand(patternOf(forms))}${binary ? '' : '$'}`);
    const isDoubtful = MADE_UP.test(random) || isPatterned(random, 0.55) || (!lead && endsWord(text, at, prefix));
    const code = form.test(rest) && !isDoubtful ? this.#exact : this.#near;
    const marked = code === 'secret/unknown-token';
    const message = marked ? `possibly ${name}` : name;
    // The rule for long runs reports only what follows such a prefix. Start there too, so that stored waivers still
    // match.
    const start = this.#exact === this.#near && /[.:]$/.test(prefix) ? restStart : at - before.length;
    report(code, start, tokenEnd, { message: hasLongerPrefix(text, at, prefix) ? undefined : message, marked });
    return Math.max(end, tokenEnd);
  }

  #bodyPattern(): RegExp {
    const [, , forms, , given] = this.#shape;
    const body = given || patternOf(this.#exact === this.#near ? forms : loosened(forms));
    return new RegExp(`${expand(body)}${/,\}\)?$/.test(body) ? '' : '(?![A-Za-z\\d])'}`, 'y');
  }
}

/** Makes one rule for each known format of token, private key or chat id, which finds it by its prefix. */
export function tokenRules(): DocumentedRule[] {
  return TABLES.flatMap(([shapes, exact, near]) => shapes.map((shape) => new ShapeRule(shape, exact, near)));
}

/** The examples for `checkUnmarkedShapes`. They are tested with the rule for long runs, which calls it. */
export const UNMARKED_EXAMPLES: Pick<DocumentedRule, 'hits' | 'misses'> = {
  hits: UNMARKED_SHAPES.map(([, form]) => form),
  misses: ['M«x25».«x6».«x38»', '«h32».json'],
};

/** Reports a token that starts here and has a known form but no prefix, such as a Discord bot's. */
export function checkUnmarkedShapes({ text, report }: Scan, start: number): void {
  for (const [name, , , pattern] of UNMARKED_SHAPES) {
    const token = matchAt(pattern, text, start)?.[0];
    if (token && looksRandom(token.slice(-16)))
      report('secret/unknown-token', start, start + token.length, { message: `possibly ${name}`, marked: true });
  }
}

const JWT = /eyJ[\w-]{8,2000}\.[\w-]{8,16000}={0,2}\.([\w-]{16,2000})/y;

/** The claims of the samples that JWT tutorials and local development stacks publish. */
const SAMPLE_CLAIMS = /^\{"sub": ?"1234567890"(?:\}|,"iat":1516239022|.*John Doe)|"iss": ?"supabase-demo"/;

/** Finds JSON Web Tokens with a random signature, except well-known samples and Mapbox's public "pk." tokens. */
export const jwtRule: DocumentedRule = {
  source: 'RFC 7519, section 3',
  hits: ['eyJ«a33».eyJ«a60».«u43»'],
  misses: ['‹{"alg":"HS256"}›.‹{"sub":"ada12"}›.«x43»', '‹{"alg":"HS256"}›.‹{"iss": "supabase-demo"}›.«a43»'],
  triggers: ['eyJ'],
  check({ text, report }, at) {
    if (!startsWord(text, at)) return;
    const [token, signature] = matchAt(JWT, text, at) ?? [];
    if (!token || !signature) return endOf(/[\w-]{0,2000}/y, text, at);
    const claims = Buffer.from(token.split('.')[1] as string, 'base64url').toString('latin1');
    const isPublic = text.startsWith('pk.', at - 3) || SAMPLE_CLAIMS.test(claims);
    if (!isPublic && looksRandom(signature)) report('secret/jwt', at, at + token.length);
    return at + token.length;
  },
};
