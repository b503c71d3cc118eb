import { type Allowance, type Member, PIXELS } from '../containers/member.js';
import type { UnreadPart } from '../context.js';
import { narrowStringsOf } from '../strings.js';
import { author } from './authors.js';
import { exifMembers, iptcMembers, metadataText, xmpMembers } from './metadata.js';

// Readers for the metadata of pictures, sound and video. Each skips only the parts that it recognises as pixels or
// sound. If a file is malformed, everything from that point on is searched for strings.
// A reader yields `PIXELS` as a notice that the pixels were not read. Its `allowance` limits how many bytes the file
// may unpack to, so that a small file cannot make the scan slow.

const EXIF_MARK = 'Exif\0\0';

/** Framing is whatever surrounds a file's content, such as headers and unknown chunks. It is searched for strings. */
function framing(bytes: Buffer): Member {
  return { kind: 'framing', bytes };
}

/** Bytes after the end of a picture are scanned as a separate file. They may be a second picture, a video or a note. */
function trailer(bytes: Buffer): Member[] {
  return bytes.length > 0 ? [{ kind: 'file', name: '', bytes }] : [];
}

function* exif(data: Buffer, allowance: Allowance): Generator<Member> {
  const isMarked = data.toString('latin1', 0, EXIF_MARK.length) === EXIF_MARK;
  yield* exifMembers(data.subarray(isMarked ? EXIF_MARK.length : 0), allowance);
  yield framing(data);
}

function* pngText(type: string, data: Buffer, allowance: Allowance): Generator<Member> {
  const keyEnd = data.indexOf(0);
  const key = data.toString('latin1', 0, Math.max(keyEnd, 0));
  let start = keyEnd + (type === 'zTXt' ? 2 : 1);
  // In an iTXt chunk, a language tag and a translated key come before the text.
  if (type === 'iTXt') start = data.indexOf(0, data.indexOf(0, keyEnd + 3) + 1) + 1;
  yield framing(data.subarray(0, start));
  const isCompressed = type === 'zTXt' || (type === 'iTXt' && data[keyEnd + 1] === 1);
  const value = isCompressed ? allowance.inflateZlib(data.subarray(start)) : { bytes: data.subarray(start) };
  if ('kind' in value) return yield value;
  const text = metadataText(value.bytes);
  const place = `in the text chunk ${key.slice(0, 79)}`;
  // A GPS value counts only if it is not zero. Denominators are ignored, since zero may be written as "0/1, 0/1, 0/1".
  if (key.startsWith('Raw profile type')) yield* rawProfile(key, text, allowance);
  else if (key === 'XML:com.adobe.xmp') yield* xmpMembers(text);
  else if (/^(?:exif:)?(?:Author|Artist)$/i.test(key)) yield author(text, place);
  else if (/GPSL(?:at|ong)itude$/.test(key) && /(?<![/\d])[1-9]/.test(text)) yield { kind: 'position', place, text };
  else yield { kind: 'text', place, text: `${key}: ${text}` };
}

/** ImageMagick and GIMP store a picture's metadata in a text chunk as a name, a length and lines of hex. */
function* rawProfile(key: string, text: string, allowance: Allowance): Generator<Member> {
  const hex = text.replace(/^\s*\S+\s+\d+|\s/g, '');
  const data = Buffer.from(hex, 'hex');
  // Decoding stops at the first character that is not hex, so in that case the text is searched as well.
  if (2 * data.length < hex.length) yield framing(Buffer.from(text));
  if (/(?:exif|APP1)$/.test(key)) yield* exif(data, allowance);
  else if (key.endsWith('xmp')) yield* xmpMembers(metadataText(data));
  else yield* [...iptcMembers(data), framing(data)];
}

export function* pngMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  yield PIXELS;
  let at = 8;
  while (at + 12 <= bytes.length) {
    const [type, end] = [bytes.toString('latin1', at + 4, at + 8), at + 12 + bytes.readUInt32BE(at)];
    if (end > bytes.length || !/^[A-Za-z]{4}$/.test(type)) break;
    const data = bytes.subarray(at + 8, end - 4);
    if (/^[tzi][ET]Xt$/.test(type)) yield* pngText(type, data, allowance);
    else if (type === 'eXIf') yield* exif(data, allowance);
    else if (type !== 'IDAT' && type !== 'fdAT') yield framing(data);
    if (type === 'IEND') return yield* trailer(bytes.subarray(end));
    at = end;
  }
  yield framing(bytes.subarray(at));
}

const MARKER = { end: 0xd9, scan: 0xda, app1: 0xe1, app13: 0xed, comment: 0xfe } as const;
const XMP_MARK = 'http://ns.adobe.com/xap/1.0/\0';

/** The end of a JPEG's compressed pixels. Within them, 0xff is always followed by zero or by a restart marker. */
function endOfScan(bytes: Buffer, start: number): number {
  for (let at = bytes.indexOf(0xff, start); at !== -1; at = bytes.indexOf(0xff, at + 1)) {
    const next = bytes[at + 1] ?? 0;
    if (next !== 0 && (next & 0xf8) !== 0xd0) return at;
  }
  return start;
}

function jpegSegment(marker: number, data: Buffer, allowance: Allowance): Iterable<Member> {
  if (marker === MARKER.comment) return [{ kind: 'text', place: 'in its comment', text: metadataText(data) }];
  if (marker === MARKER.app13) return [...iptcMembers(data), framing(data)];
  const head = marker === MARKER.app1 ? data.toString('latin1', 0, XMP_MARK.length) : '';
  if (head.startsWith(EXIF_MARK)) return exif(data, allowance);
  return head === XMP_MARK ? xmpMembers(metadataText(data)) : [framing(data)];
}

export function* jpegMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  yield PIXELS;
  let at = 2;
  while (bytes[at] === 0xff) {
    while (bytes[at + 1] === 0xff) at++;
    const marker = bytes[at + 1] ?? 0;
    if (marker === MARKER.end) return yield* trailer(bytes.subarray(at + 2));
    const end = at + 4 > bytes.length ? Infinity : at + 2 + bytes.readUInt16BE(at + 2);
    if (end > bytes.length) break;
    yield* jpegSegment(marker, bytes.subarray(at + 4, end), allowance);
    at = marker === MARKER.scan ? endOfScan(bytes, end) : end;
  }
  yield framing(bytes.subarray(at));
}

const GIF = { extension: 0x21, image: 0x2c, end: 0x3b, comment: 0xfe } as const;

function paletteSize(flags = 0): number {
  return flags & 0x80 ? 6 << (flags & 7) : 0;
}

/** Follows a GIF's chain of blocks, each of which starts with its length, and returns the offset after the last. */
function endOfBlocks(bytes: Buffer, start: number, blocks?: Buffer[]): number {
  let at = start;
  for (let size = bytes[at]; size; size = bytes[at]) {
    blocks?.push(bytes.subarray(at + 1, at + 1 + size));
    at += size + 1;
  }
  return at + 1;
}

export function* gifMembers(bytes: Buffer): Generator<Member> {
  yield PIXELS;
  let at = 13 + paletteSize(bytes[10]);
  yield framing(bytes.subarray(0, at));
  while (bytes[at] === GIF.image || bytes[at] === GIF.extension) {
    const blocks = bytes[at] === GIF.extension ? [] : undefined;
    const end = endOfBlocks(bytes, blocks ? at + 2 : at + 11 + paletteSize(bytes[at + 9]), blocks);
    if (end > bytes.length) break;
    if (blocks) yield* gifExtension(bytes.subarray(at, end), Buffer.concat(blocks));
    at = end;
  }
  yield* bytes[at] === GIF.end ? trailer(bytes.subarray(at + 1)) : [framing(bytes.subarray(at))];
}

/**
 * Reads an extension as a comment, as XMP or else as framing. `whole` is its raw bytes, and `joined` is the content of
 * its blocks without their lengths. XMP is not split into blocks, so it is read from `whole`, where it lies between a
 * header of 14 bytes and a fixed ending of 258.
 */
function gifExtension(whole: Buffer, joined: Buffer): Iterable<Member> {
  if (whole[1] === GIF.comment) return [{ kind: 'text', place: 'in its comment', text: metadataText(joined) }];
  return whole.toString('latin1', 3, 11) === 'XMP Data'
    ? xmpMembers(metadataText(whole.subarray(14, -258)))
    : [framing(joined)];
}

/** The chunks that hold pixels or sound, which are not searched. */
const RIFF_MEDIA_CHUNKS = ['VP8 ', 'VP8L', 'ALPH', 'ANMF', 'data'];

/** Reads the RIFF formats: WebP, WAV and AVI. */
export function* riffMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  yield bytes.toString('latin1', 8, 12) === 'WEBP' ? PIXELS : { kind: 'unread', part: 'sound or video' };
  let at = 12;
  while (at + 8 <= bytes.length && at < 8 + bytes.readUInt32LE(4)) {
    const [type, end] = [bytes.toString('latin1', at, at + 4), at + 8 + bytes.readUInt32LE(at + 4)];
    if (end > bytes.length) break;
    const data = bytes.subarray(at + 8, end);
    if (type === 'EXIF') yield* exif(data, allowance);
    else if (type === 'XMP ') yield* xmpMembers(metadataText(data));
    else if (!RIFF_MEDIA_CHUNKS.includes(type)) yield framing(data);
    at = end + (end & 1);
  }
  yield framing(bytes.subarray(at));
}

const TIFF_STARTS = ['MM\0*\0\0\0\x08', 'II*\0\x08\0\0\0'];
/** Latitude and longitude in the format of ISO 6709, as phones write them into a video. */
const VIDEO_POSITION = /[+-]\d\d\.\d{3,}[+-]\d{3}\.\d{3,10}/g;

/**
 * Reads TIFF, HEIC, video and similar files. Metadata is found by its signature, and the whole file is searched too.
 */
export function* mediaMembers(bytes: Buffer, part: UnreadPart, allowance: Allowance): Generator<Member> {
  yield { kind: 'unread', part };
  const isTiff = /^(?:II\*\0|MM\0\*)/.test(bytes.toString('latin1', 0, 4));
  if (isTiff) yield* exifMembers(bytes, allowance);
  else yield* embeddedMetadata(bytes, allowance);
  yield framing(bytes);
}

function* offsetsOf(bytes: Buffer, mark: string): Generator<number> {
  const needle = Buffer.from(mark, 'latin1');
  for (let at = bytes.indexOf(needle); at !== -1; at = bytes.indexOf(needle, at + needle.length)) yield at;
}

/**
 * Finds every block of metadata, since a file may hold several pictures and an editor may leave old metadata behind.
 */
function* embeddedMetadata(bytes: Buffer, allowance: Allowance): Generator<Member> {
  for (const start of TIFF_STARTS)
    for (const at of offsetsOf(bytes, start)) yield* exifMembers(bytes.subarray(at), allowance);
  const packets = [...offsetsOf(bytes, '<x:xmpmeta')];
  for (const [index, at] of packets.entries()) {
    const rest = bytes.subarray(at, packets[index + 1]);
    yield* xmpMembers(metadataText(rest.subarray(0, Math.max(0, rest.indexOf('</x:xmpmeta')))));
  }
  yield* videoPositions(bytes);
}

/**
 * QuickTime stores all keys before all values, with perhaps a cover picture between, so a position is searched
 * for from its key to the end of the file.
 */
function* videoPositions(bytes: Buffer): Generator<Member> {
  for (const key of ['\xa9xyz', 'location.ISO6709']) {
    const at = bytes.indexOf(key, 0, 'latin1');
    const positions = at === -1 ? [] : narrowStringsOf(bytes.subarray(at)).toString('latin1').match(VIDEO_POSITION);
    const text = positions?.find((position) => /[1-9]/.test(position));
    if (text) yield { kind: 'position', place: 'in its location field', text };
  }
}
