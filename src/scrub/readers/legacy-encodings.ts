import { isUtf8 } from 'node:buffer';
import { decodeText, words } from '../../core/text.js';
import type { LocalKnowledge } from '../context.js';
import { asBytes } from '../rule.js';
import { type Decoder, decoder } from './stretches.js';

/**
 * The legacy encodings for each script. A file does not say which it uses, and a guess from a few bytes is often wrong,
 * so each is tried. Some East Asian encodings are listed under Latin, because they have their own quotes and full-width
 * Latin letters.
 */
const ENCODINGS: Readonly<Record<string, string>> = {
  Latin: 'windows-1252 windows-1250 windows-1254 windows-1257 iso-8859-2 macintosh shift_jis gb18030 euc-kr',
  Cyrillic: 'windows-1251 koi8-u ibm866 iso-8859-5',
  Greek: 'windows-1253',
  Hebrew: 'windows-1255',
  Arabic: 'windows-1256',
  Thai: 'windows-874',
  Han: 'shift_jis euc-jp gb18030 big5 euc-kr',
  Hiragana: 'shift_jis euc-jp',
  Katakana: 'shift_jis euc-jp',
  Hangul: 'euc-kr',
};
/** Trying every encoding on this many non-ASCII bytes takes about a second. */
const MOST_UNKNOWN_BYTES = 256 * 1024;

/** A run of non-ASCII text. In multi-byte encodings, the later bytes of a character may be ASCII letters and digits. */
const WORD = /[\x80-\xff][\d@-~\x80-\xff]*/g;
const ISO_2022_RUN = /\x1b\$[@B][!-~]{2,}(?:\x1b\([BJ])?/y;

function decoding(encoding: string): (found: string) => string {
  return (found) => asBytes(decodeText(Buffer.from(found, 'latin1'), encoding));
}

function legacyDecoder(encoding: string): Decoder {
  const decode = decoding(encoding);
  return (text, from) => {
    WORD.lastIndex = from;
    const found = WORD.exec(text);
    return found ? { start: found.index, end: WORD.lastIndex, text: decode(found[0]) } : undefined;
  };
}

/**
 * The terms and names to search for in legacy encodings. An ASCII login is the same in all of them, so it is left out.
 */
export function wordsForLegacyEncodings({ terms, identities }: LocalKnowledge): string[] {
  return [...terms, ...identities.filter((name) => /[^ -~]/.test(name))];
}

/** Whether these bytes are not UTF-8, and are too many to try each legacy encoding on. */
export function isTooLongToTry(bytes: Buffer): boolean {
  if (bytes.length <= MOST_UNKNOWN_BYTES || isUtf8(bytes)) return false;
  let count = 0;
  for (let at = 0; at < bytes.length; at++) count += (bytes[at] as number) >> 7;
  return count > MOST_UNKNOWN_BYTES;
}

function decodersFor(terms: readonly string[]): Decoder[] {
  const letters = terms.join(' ');
  const fitting = Object.entries(ENCODINGS).filter(([script]) => new RegExp(`\\p{sc=${script}}`, 'u').test(letters));
  return [...new Set(fitting.flatMap(([, names]) => words(names)))].map(legacyDecoder);
}

/**
 * Lets private terms, such as clients' names, be found in text that is not UTF-8. The returned function gives a decoder
 * for each encoding in which a file's bytes may contain them.
 */
export function otherEncodings(terms: readonly string[]): (bytes: Buffer) => readonly Decoder[] {
  // ISO-2022-JP, which Japanese mail uses, is also valid UTF-8, so it needs a test of its own.
  const iso2022 = decoder('\x1b$', ISO_2022_RUN, decoding('iso-2022-jp'));
  let legacy: Decoder[] | undefined;
  return (bytes) => {
    if (terms.length === 0 || isTooLongToTry(bytes)) return [];
    if (isUtf8(bytes)) return bytes.includes(0x1b) ? [iso2022] : [];
    legacy ??= decodersFor(terms);
    return legacy;
  };
}
