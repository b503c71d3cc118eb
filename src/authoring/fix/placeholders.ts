import { CATALOGUE, type Code } from '../../core/finding.js';
import type { Range } from './edits.js';
import { unescaped } from './unescaped.js';

/** The numbered placeholders for one kind of value. None needs quotes or escapes in JSON, YAML, a shell or a URL. */
interface Series {
  /** The placeholder with this number, counting from 1. Undefined once a reserved range is used up. */
  at(number: number): string | undefined;
  /** Matches the placeholders of this series that a text already holds. */
  used: RegExp;
  ignoresCase?: true;
}

const suffix = (number: number, separator = ''): string => (number === 1 ? '' : separator + number);

const SECRET: Series = { at: (n) => `YOUR_SECRET${suffix(n, '_')}_HERE`, used: /YOUR_SECRET(?:_\d+)?_HERE/gi };
const KEY: Series = { at: (n) => `YOUR_PRIVATE_KEY${suffix(n, '_')}_HERE`, used: /YOUR_PRIVATE_KEY(?:_\d+)?_HERE/gi };
const CHAT: Series = { at: (n) => `YOUR_CHAT_ID${suffix(n, '_')}`, used: /YOUR_CHAT_ID(?:_\d+)?/gi };
const WORD: Series = { at: (n) => `redacted${suffix(n)}`, used: /redacted\d*/gi, ignoresCase: true };
const TASK: Series = { at: (n) => `PROJ-${122 + n}`, used: /PROJ-\d+/gi, ignoresCase: true };
/** Nearly every pack contains the word "user", so it only counts as taken where it is the login in a home path. */
const LOGIN: Series = { at: (n) => `user${suffix(n)}`, used: /user\d+|user(?<=(?:home|users)\W{1,4}user|~user)\b/gi };
const PROMPT: Series = { at: (n) => `user${suffix(n)}@host`, used: /user\d*@host\b/gi };

// These belong to nobody. RFC 2606 reserves example.com, and RFC 5737 and RFC 3849 reserve the networks. The North
// American Numbering Plan reserves the phone numbers 555-0100 to 555-0199 for fiction.
const NETWORKS = ['192.0.2', '198.51.100', '203.0.113'];
const EMAIL: Series = { at: (n) => `user${suffix(n)}@example.com`, used: /user\d*@example\.com/gi, ignoresCase: true };
const HOST: Series = { at: (n) => `host${suffix(n)}.example.com`, used: /host\d*\.example\.com/gi, ignoresCase: true };
const LINK: Series = { at: (n) => `example.com/link${suffix(n)}`, used: /example\.com\/link\d*/gi };
const WEBHOOK: Series = { at: (n) => `example.com/webhook${suffix(n)}`, used: /example\.com\/webhook\d*/gi };
const IPV6: Series = { at: (n) => (n < 10_000 ? `2001:db8::${n}` : undefined), used: /2001:db8::\d+/gi };
const IPV4: Series = {
  at(n) {
    const network = NETWORKS[Math.floor((n - 1) / 254)];
    return network && `${network}.${((n - 1) % 254) + 1}`;
  },
  used: /(?:192\.0\.2|198\.51\.100|203\.0\.113)\.\d+/g,
};
const PHONE: Series = {
  at: (n) => (n <= 100 ? `+12025550${99 + n}` : undefined),
  used: /\+?1\W{0,2}202\W{0,2}555\W?01\d\d/g,
};

/** The series for each finding code. A finding whose code is not listed has no known safe replacement. */
const SERIES: Partial<Record<Code, (value: string) => Series>> = {
  'secret/token': () => SECRET,
  'secret/unknown-token': () => SECRET,
  'secret/jwt': () => SECRET,
  'secret/url-password': () => SECRET,
  'secret/literal': () => SECRET,
  'secret/weak-password': () => SECRET,
  'secret/known-credential': () => SECRET,
  'secret/private-key': () => KEY,
  'secret/webhook-url': (value) => (value.includes('://') ? WEBHOOK : SECRET),
  'identity/home-path': () => LOGIN,
  'identity/shell-prompt': (value) => (value.includes('@') ? PROMPT : LOGIN),
  'identity/email': () => EMAIL,
  'identity/phone': () => PHONE,
  'identity/private-host': (value) =>
    /^[\d.]+$/.test(value) ? IPV4 : /^[\da-f]*:[\da-f:]+$/i.test(value) ? IPV6 : HOST,
  'identity/chat-id': () => CHAT,
  'identity/private-link': () => LINK,
  'identity/task-reference': () => TASK,
  'identity/private-project': () => TASK,
  'identity/private-term': () => WORD,
  'identity/builder': () => WORD,
};

export function hasPlaceholder(code: Code): boolean {
  return code in SERIES || CATALOGUE[code].invisible === true;
}

// The order matters: where two start alike, such as "user2@example.com" and "user2", the longer must match first.
const ALL = [SECRET, KEY, CHAT, WORD, TASK, EMAIL, PROMPT, LOGIN, HOST, LINK, WEBHOOK, IPV6, IPV4, PHONE];

export function placeholdersIn(text: string): Range[] {
  const any = new RegExp(ALL.map(({ used }) => used.source).join('|'), 'gi');
  return Array.from(text.matchAll(any), ({ index, 0: found }) => ({ start: index, end: index + found.length }));
}

/** A value, and the placeholder that it got in an earlier run. */
export interface Replacement {
  code: Code;
  value: string;
  placeholder: string;
}

/** A line break inside a wrapped value, with the quotes and operators that end one line and start the next. */
const WRAP = /["'\\+=, \t]{0,8}(?:\r?\n|<br ?\/?>)[\s"'+>#]*/g;

const withoutPunctuation = (text: string): string => text.toLowerCase().replace(/[^a-z\d\x80-\xff]/g, '');

/** Gives the placeholder for a value. Undefined if the code has no placeholders, or if they are used up. */
export type Placeholders = (code: Code, value: string) => string | undefined;

/**
 * Assigns the placeholders of a series in order, skipping those that the texts already hold. A value that had a
 * placeholder in an earlier run gets it again, unless another value has claimed it.
 */
function numbering(series: Series, texts: readonly string[]): (key: string, earlier?: string) => string | undefined {
  const used = new Set(texts.flatMap((text) => text.match(series.used) ?? []).map(withoutPunctuation));
  const given = new Map<string, string | undefined>();
  const returned = new Set<string>();
  let number = 0;
  const next = (): string | undefined => {
    for (;;) {
      const candidate = series.at(++number);
      if (candidate === undefined || !used.has(withoutPunctuation(candidate))) return candidate;
    }
  };
  return (key, earlier) => {
    if (given.has(key)) return given.get(key);
    if (earlier === undefined) return given.set(key, next()).get(key);
    if (returned.has(earlier)) return undefined;
    returned.add(earlier);
    used.add(withoutPunctuation(earlier));
    return given.set(key, earlier).get(key);
  };
}

/**
 * Creates the placeholders for one fix. The same value always gets the same placeholder, and no two values share one. A
 * placeholder that is already in `texts` is only used for the value that got it in an earlier run.
 */
export function createPlaceholders(texts: readonly string[], earlier: readonly Replacement[] = []): Placeholders {
  const numberings = new Map<Series, ReturnType<typeof numbering>>();
  const give = (code: Code, asWritten: string, wanted?: string): string | undefined => {
    if (CATALOGUE[code].invisible) return /[!-~]/.test(asWritten) ? undefined : '';
    const value = unescaped(asWritten).replace(WRAP, '');
    const series = SERIES[code]?.(value);
    if (!series) return undefined;
    if (!numberings.has(series)) numberings.set(series, numbering(series, texts));
    const key = series === WORD ? withoutPunctuation(value) : series.ignoresCase ? value.toLowerCase() : value;
    const placeholder = numberings.get(series)?.(key, series === WORD ? wanted?.toLowerCase() : wanted);
    if (series === WORD && asWritten !== asWritten.toLowerCase()) return placeholder?.toUpperCase();
    return (series === LINK || series === WEBHOOK) && value.includes('://') ? `https://${placeholder}` : placeholder;
  };
  for (const { code, value, placeholder } of earlier) give(code, value, placeholder);
  return give;
}
