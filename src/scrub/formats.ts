import { isUtf8 } from 'node:buffer';
import { decodeText, WIDE_ENCODINGS, type WideEncoding, wideEncodingOf } from '../core/text.js';
import { unicodePattern } from '../core/unicode-pattern.js';

const UNPRINTED = unicodePattern(String.raw`[^\P{C}\t\n\r\p{Cf}]`);

export type Format = 'text' | 'text-with-nuls' | WideEncoding | BinaryFormat;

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

/**
 * The signatures of formats that we cannot open: bzip2, xz, 7z, RAR, zstd, LZ4, compress, lzip, cabinet, Debian
 * packages, RPM and xar.
 */
const SEALED =
  /^(?:BZh[1-9]1AY|\xfd7zXZ\0|7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18|\x1f\x9d[\x89-\x90]|LZIP\x01|MSCF\0|!<arch>\ndebian|\xed\xab\xee\xdb|xar!\0)/;
/** The first signature that matches decides the format. */
const SIGNATURES: readonly [Format, RegExp][] = [
  ['png', /^\x89PNG/],
  ['jpeg', /^\xff\xd8\xff/],
  ['gif', /^GIF8[79]a/],
  ['riff', /^RIFF/],
  ['picture', /^(?:II\*\0|MM\0\*|BM.{4}\0{4}|\0\0\x01\0|8BPS|.{4}ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs]))/s],
  ['recording', /^(?:ID3|\xff[\xfb\xf3\xf2\xf1]|OggS|fLaC|.{4}ftyp|\x1a\x45\xdf\xa3)/s],
  ['font', /^(?:wOF[F2]|OTTO|ttcf|\0\x01\0\0\0)/],
];
/** The start of a database or of its write-ahead log (https://www.sqlite.org/fileformat2.html). */
const SQLITE = /^(?:SQLite format 3\0|\x37\x7f\x06[\x82\x83])/;
/** The start of a .pyc file: Python 3's version number, a header of 8 or 12 bytes, and a code object. */
const BYTECODE = /^.[\x0c-\x0f]\r\n(?:[\0-\x03]\0{3})?.{8}[c\xe3]\0{4}/s;

/**
 * Detects UTF-16 or UTF-32 text in a non-Latin script, whose first bytes show no pattern. An encoding fits if the bytes
 * decode to printable characters with a space or line break among them.
 */
function encodingOfWords(bytes: Buffer): WideEncoding | undefined {
  return WIDE_ENCODINGS.find((encoding) => {
    const text = decodeText(bytes.subarray(0, 2048), encoding);
    // Most groups of four bytes are not valid UTF-32, so one replacement character rules it out.
    if (encoding.startsWith('utf-32') && text.includes('\ufffd')) return false;
    return text.length >= 4 && /[ \n]/.test(text) && !UNPRINTED(text).test(text);
  });
}

export function isWide(format: Format): format is WideEncoding {
  return format.startsWith('utf-');
}

/** Detects a file's format from its content alone, so that a misleading name cannot hide it from the right reader. */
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
  if (isPdf(bytes) || isPdfAfterPrefix(bytes)) return 'pdf';
  const wide = wideEncodingOf(bytes);
  // Binary files are checked less strictly, so a stray NUL or a picture's signature must not make a text count as
  // binary.
  if (!wide && isUtf8(bytes) && /[^\0-\x08]{16}/.test(head)) return 'text-with-nuls';
  const signed = SIGNATURES.find(([, signature]) => signature.test(head));
  if (signed) return signed[0];
  // Text in a legacy encoding has no NUL and few control characters, and its ASCII part reads the same as in UTF-8.
  return wide ?? (!hasNul && !/[\x01-\x08\x0e-\x1a]/.test(head) ? 'text' : (encodingOfWords(bytes) ?? 'binary'));
}

export function isPdf(bytes: Buffer): boolean {
  return bytes[0] === 0x25 && bytes.toString('latin1', 0, 5) === '%PDF-' && bytes.includes(' obj');
}

/** PDF viewers accept a header anywhere in the first 1,024 bytes (PDF Reference 1.7, appendix H, note 13). */
function isPdfAfterPrefix(bytes: Buffer): boolean {
  return (
    /%PDF-[12]\./.test(bytes.toString('latin1', 0, 1024 + 7)) && bytes.includes('startxref') && bytes.includes('%%EOF')
  );
}

const ZIP_END = { mark: Buffer.from('PK\x05\x06\0\0\0\0'), length: 22, longestComment: 0xffff };

/**
 * Whether the file ends as a zip does. Anything may come before a zip, as in a self-extracting program or a Python
 * zipapp, and its last record may end in a comment.
 */
function hasZipTail(bytes: Buffer): boolean {
  const tail = bytes.subarray(-ZIP_END.length - ZIP_END.longestComment);
  const at = tail.lastIndexOf(ZIP_END.mark);
  const end = at + ZIP_END.length;
  return at !== -1 && end <= tail.length && end + tail.readUInt16LE(end - 2) === tail.length;
}
