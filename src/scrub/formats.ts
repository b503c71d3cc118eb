import { isUtf8 } from 'node:buffer';
import { textOf } from '../core/text.js';
import { unicodePattern } from '../core/unicode-pattern.js';

const UNPRINTED = unicodePattern(String.raw`[^\P{C}\t\n\r\p{Cf}]`);

export type Format = 'text' | 'text-with-nuls' | 'utf-16le' | 'utf-16be' | 'utf-32' | BinaryFormat;

export type BinaryFormat =
  | 'zip'
  | 'gzip'
  | 'tar'
  | 'sealed'
  | 'pdf'
  | 'sqlite'
  | 'bytecode'
  | 'png'
  | 'jpeg'
  | 'gif'
  | 'riff'
  | 'picture'
  | 'recording'
  | 'font'
  | 'binary';

/** Compressed and archive formats that we have no reader for: bzip2, xz, 7z, RAR, zstd, LZ4, compress, lzip, cabinet, ar, RPM, xar. */
const SEALED =
  /^(?:BZh[1-9]1AY|\xfd7zXZ\0|7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18|\x1f\x9d[\x89-\x90]|LZIP\x01|MSCF\0|!<arch>\ndebian|\xed\xab\xee\xdb|xar!\0)/;
/** The first that fits applies. */
const SIGNATURES: readonly [Format, RegExp][] = [
  ['png', /^\x89PNG/],
  ['jpeg', /^\xff\xd8\xff/],
  ['gif', /^GIF8[79]a/],
  ['riff', /^RIFF/],
  ['picture', /^(?:II\*\0|MM\0\*|BM.{4}\0{4}|\0\0\x01\0|8BPS|.{4}ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs]))/s],
  ['recording', /^(?:ID3|\xff[\xfb\xf3\xf2\xf1]|OggS|fLaC|.{4}ftyp|\x1a\x45\xdf\xa3)/s],
  ['font', /^(?:wOF[F2]|OTTO|ttcf|\0\x01\0\0\0)/],
];
/** A database, or its write-ahead log. */
const SQLITE = /^(?:SQLite format 3\0|\x37\x7f\x06[\x82\x83])/;
/** Python 3's version number, a header of 8 or 12 bytes, and a code object. */
const BYTECODE = /^.[\x0c-\x0f]\r\n(?:[\0-\x03]\0{3})?.{8}[c\xe3]\0{4}/s;

/** Without a byte order mark, UTF-16 shows as a NUL in most of the even or most of the odd places. */
function utf16Order(head: string): Format | undefined {
  if (head.startsWith('\xff\xfe') && !head.startsWith('\0\0', 2)) return 'utf-16le';
  if (head.startsWith('\xfe\xff')) return 'utf-16be';
  if (/^(?:[\t\n\r -~]\0){8}/.test(head)) return 'utf-16le';
  return /^(?:\0[\t\n\r -~]){8}/.test(head) ? 'utf-16be' : undefined;
}

/** UTF-16 of other scripts has few NULs. It shows by decoding to words and spaces, and to nothing else. */
function utf16OrderOfWords(bytes: Buffer): Format | undefined {
  return (['utf-16le', 'utf-16be'] as const).find((order) => {
    const text = utf16ToUtf8(bytes.subarray(0, 2048), order).toString();
    return text.length >= 4 && /[ \n]/.test(text) && !UNPRINTED(text).test(text);
  });
}

/** Judges by content alone, so that no name can hide a file from the right reader. */
export function formatOf(bytes: Buffer): Format {
  const hasNul = bytes.includes(0);
  if (!hasNul && isUtf8(bytes)) return isPdf(bytes) ? 'pdf' : 'text';
  const head = bytes.toString('latin1', 0, 264);
  if (head.startsWith('PK\x03\x04') || head.startsWith('PK\x05\x06')) return 'zip';
  if (head.startsWith('\x1f\x8b\x08')) return 'gzip';
  if (head.startsWith('ustar', 257)) return 'tar';
  if (SEALED.test(head)) return 'sealed';
  if (SQLITE.test(head)) return 'sqlite';
  if (BYTECODE.test(head)) return 'bytecode';
  if (hasZipTail(bytes)) return 'zip';
  if (isPdf(bytes) || (head.includes('%PDF-1.') && bytes.includes('%%EOF', -1024))) return 'pdf';
  if (/^(?:\xff\xfe\0\0(?:..[\0-\x02]\0){4}|\0\0\xfe\xff(?:\0[\0-\x02]..){4})/s.test(head)) return 'utf-32';
  const utf16 = utf16Order(head);
  // A stray NUL or a borrowed signature must not spare a text the rules that binaries are spared.
  if (!utf16 && isUtf8(bytes) && /[^\0-\x08]{16}/.test(head)) return 'text-with-nuls';
  const signed = SIGNATURES.find(([, signature]) => signature.test(head));
  if (signed) return signed[0];
  // Text in a legacy encoding has no NUL and few control characters; its ASCII reads the same.
  return utf16 ?? (!hasNul && !/[\x01-\x08\x0e-\x1a]/.test(head) ? 'text' : (utf16OrderOfWords(bytes) ?? 'binary'));
}

export function isPdf(bytes: Buffer): boolean {
  return bytes[0] === 0x25 && bytes.toString('latin1', 0, 5) === '%PDF-' && bytes.includes(' obj');
}

/** A zip may follow anything, as in a self-extracting program or a Python zipapp. */
function hasZipTail(bytes: Buffer): boolean {
  return bytes.length > 22 && bytes.toString('latin1', bytes.length - 22, bytes.length - 14) === 'PK\x05\x06\0\0\0\0';
}

/** For bytes that start with a byte order mark. */
export function utf32ToUtf8(bytes: Buffer): Buffer {
  const utf8 = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 4; at + 4 <= bytes.length; at += 4) {
    const point = bytes[0] === 0 ? bytes.readUInt32BE(at) : bytes.readUInt32LE(at);
    if (point < 0x80) utf8[length++] = point;
    else length += utf8.write(point > 0x10ffff ? ' ' : String.fromCodePoint(point), length);
  }
  return utf8.subarray(0, length);
}

export function utf16ToUtf8(bytes: Buffer, format: 'utf-16le' | 'utf-16be'): Buffer {
  const units = bytes.subarray(0, bytes.length & ~1);
  return Buffer.from((format === 'utf-16le' ? units : Buffer.from(units).swap16()).toString('utf16le'));
}

/** The text of a file in UTF-8 or, as Windows programs save it, in UTF-16. */
export function decodedText(bytes: Buffer): string {
  const format = utf16Order(bytes.toString('latin1', 0, 16));
  return textOf(format === 'utf-16le' || format === 'utf-16be' ? utf16ToUtf8(bytes, format) : bytes);
}
