import { matchAt } from '../../core/text.js';
import { BITS, randomness } from '../randomness.js';
import { type DocumentedRule, endOf, lineBefore } from '../rule.js';

const LONGEST_KEY = 16_384;
/**
 * Headers, line breaks, escapes, quotes and comment marks may come between the BEGIN line and the first line of data.
 */
const FIRST_DATA = /(?: BLOCK)? ?-{3,5}(?:(?!-{4})[^<{]){0,240}?([A-Za-z\d+/]{32,80})/y;
const DATA_LINES = /(?:[A-Za-z\d+/=]{1,4096}\r?\n[ \t]{0,40}){0,200}(?:[A-Za-z\d+/=]{16,4096})?/y;

/** A key is reported only if it has data. Code and documentation often mention the BEGIN and END lines alone. */
const armouredKeyRule: DocumentedRule = {
  source: 'https://www.rfc-editor.org/rfc/rfc7468#section-10',
  hits: ['-----BEGIN PRIVATE«» KEY-----⏎«b64»⏎-----END PRIVATE KEY-----'],
  misses: ['-----BEGIN PRIVATE KEY-----⏎...⏎-----END PRIVATE KEY-----'],
  triggers: ['PRIVATE KEY'],
  check({ text, report }, at, trigger) {
    const opening = /-{3,5} ?BEGIN [A-Z\d ]{0,24}$/.exec(lineBefore(text, at, 40))?.[0];
    const first = opening && matchAt(FIRST_DATA, text, at + trigger.length);
    if (!opening || !first) return;
    const data = first[1] as string;
    const dataStart = first.index + first[0].length - data.length;
    const isCutShort = /^(?:\.\.\.|\xe2\x80\xa6)/.test(
      text.slice(dataStart + data.length, dataStart + data.length + 3),
    );
    if (randomness(data) < BITS.probable && !data.startsWith('b3BlbnNzaC1rZXk')) return;
    if (isCutShort && data.length < 64) return;
    const closing = /-{3,5} ?END [A-Z\d ]{1,40}-{3,5}/.exec(text.slice(dataStart, dataStart + LONGEST_KEY));
    const end = closing ? dataStart + closing.index + closing[0].length : endOf(DATA_LINES, text, dataStart);
    report('secret/private-key', at - opening.length, end);
    return end;
  },
};

const OTHER_KEYS: Readonly<Record<string, RegExp>> = {
  'Private-Lines:': /Private-Lines: \d{1,3}\s{1,2}((?:[A-Za-z\d+/=]{20,80}\s{0,2}){1,100})/y,
  '"d":': /"d": ?"([\w-]{42,1400})"/y,
};

const otherKeyRule: DocumentedRule = {
  source: "PuTTY's key files, and https://www.rfc-editor.org/rfc/rfc7518#section-6.2.2.1",
  hits: ['Private-Lines: 1⏎«b48»', '{"kty": "EC", "d": "«u43»"}'],
  misses: ['{"kty": "EC", "d": "«x43»"}'],
  triggers: Object.keys(OTHER_KEYS),
  check({ text, report }, at, trigger) {
    const [whole, data] = matchAt(OTHER_KEYS[trigger] as RegExp, text, at) ?? [];
    if (!whole || !data) return;
    const start = at + whole.lastIndexOf(data);
    if (randomness(data.slice(0, 64)) > BITS.probable)
      report('secret/private-key', start, start + data.trimEnd().length);
    return at + whole.length;
  },
};

const RECOVERY_WORDS = /[\w ]{4,20}?["'*]{0,2} ?[:=(][ *]{0,3}["'`]?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})(?![\w ,])/y;

/**
 * Finds a wallet's recovery phrase. Samples repeat one word, and sentences have words such as "the" that BIP 39's list
 * lacks.
 */
const recoveryPhraseRule: DocumentedRule = {
  source: 'BIP 39',
  hits: ['mnemonic: «»otter plum harbor lantern maple river orbit cabin velvet candle meadow copper'],
  misses: ['mnemonic: test test test test test test test test test test test junk'],
  triggers: ['mnemonic', 'seed phrase', 'seed_phrase', 'seedphrase', 'recovery phrase', 'recovery_phrase'],
  check({ text, report }, at) {
    const [whole, phrase] = matchAt(RECOVERY_WORDS, text, at) ?? [];
    const words = phrase?.split(' ') ?? [];
    if (
      !whole ||
      !phrase ||
      words.length % 3 !== 0 ||
      new Set(words).size < 10 ||
      /\b(?:the|and|your|for|with|words)\b/.test(phrase)
    )
      return;
    report('secret/private-key', at + whole.length - phrase.length, at + whole.length, {
      message: "a wallet's recovery phrase",
    });
    return undefined;
  },
};

/** The rules that find private keys in PEM, PuTTY and JSON Web Key form, and the recovery phrases of wallets. */
export const privateKeyRules: readonly DocumentedRule[] = [armouredKeyRule, otherKeyRule, recoveryPhraseRule];
