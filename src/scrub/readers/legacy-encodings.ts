import { isUtf8 } from 'node:buffer';
import { words } from '../../core/text.js';
import { asBytes } from '../rule.js';
import { type Decoder, decoder } from './stretches.js';

/** A file does not say which of these it is in, and a guess from a few bytes is often wrong, so each is tried. */
const LEGACY_ENCODINGS = `windows-1252 windows-1250 windows-1251 windows-1253 windows-1254 windows-1255
  windows-1256 windows-1257 windows-1258 windows-874 iso-8859-2 iso-8859-5 iso-8859-15 koi8-u ibm866 macintosh
  shift_jis euc-jp gb18030 big5 euc-kr`;

/** The later bytes of a character may be ASCII letters and digits. */
const WORD = /[\x80-\xff][\d@-~\x80-\xff]{0,4095}/g;
const ISO_2022_RUN = /\x1b\$[@B][!-~]{2,4096}(?:\x1b\([BJ])?/y;

function decoding(encoding: string): (found: string) => string {
  let standard: InstanceType<typeof TextDecoder> | undefined;
  return (found) => {
    standard ??= new TextDecoder(encoding);
    // Unless it streams, Node 20 and 22 read Windows-1252 as Latin-1.
    return asBytes(standard.decode(Buffer.from(found, 'latin1'), { stream: true }) + standard.decode());
  };
}

function legacyDecoder(encoding: string): Decoder {
  const decode = decoding(encoding);
  return (text, from) => {
    WORD.lastIndex = from;
    const found = WORD.exec(text);
    return found ? { start: found.index, end: WORD.lastIndex, text: decode(found[0]) } : undefined;
  };
}

let legacy: Decoder[] | undefined;
/** Japanese mail, which is valid UTF-8 as well. */
const iso2022 = decoder('\x1b$', ISO_2022_RUN, decoding('iso-2022-jp'));

/** One decoder for each encoding that these bytes may be in, other than UTF-8. */
export function otherEncodings(bytes: Buffer): readonly Decoder[] {
  if (isUtf8(bytes)) return bytes.includes('\x1b$') ? [iso2022] : [];
  legacy ??= words(LEGACY_ENCODINGS).map(legacyDecoder);
  return legacy;
}
