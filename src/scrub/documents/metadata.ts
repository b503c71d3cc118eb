import { isUtf8 } from 'node:buffer';
import { decodeText } from '../../core/text.js';
import { type Allowance, type Member, TOO_LARGE } from '../containers/member.js';
import { author } from './authors.js';

// Readers for Exif, XMP and IPTC metadata. The tags and types are defined in TIFF 6.0 and Exif 2.32.
const SUB_DIRECTORY = { exif: 0x8769, gps: 0x8825 };
const [LATITUDE, LONGITUDE, XMP, IPTC, USER_COMMENT] = [2, 4, 0x2bc, 0x83bb, 0x9286];
const AUTHOR_TAGS = [0x13b, 0x9c9d, 0xa430];
const TAG_NAMES: Readonly<Record<number, string>> = {
  270: 'ImageDescription',
  315: 'Artist',
  33432: 'Copyright',
  37510: 'UserComment',
  40092: 'XPComment',
  40093: 'XPAuthor',
  42032: 'OwnerName',
};
const ASCII = 2;
const TYPE_SIZES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4];
const ENTRY = 12;

/**
 * Decodes metadata as UTF-8 if it is valid, and otherwise as Windows-1252. Programs write either, whatever the
 * standard.
 */
export function metadataText(bytes: Buffer): string {
  return (isUtf8(bytes) ? bytes.toString() : decodeText(bytes, 'windows-1252')).replace(/\0+/g, '\n');
}

export function wideText(bytes: Buffer, isLittle: boolean): string {
  return decodeText(bytes, isLittle ? 'utf-16le' : 'utf-16be').replaceAll('\0', '');
}

interface Field {
  tag: number;
  type: number;
  data: Buffer;
  isGps: boolean;
}

/** The fields of every directory that can be reached, each directory once. */
function* fieldsOf(tiff: Buffer, isLittle: boolean): Generator<Field> {
  const number = (at: number, size: number): number =>
    at + size > tiff.length ? 0 : isLittle ? tiff.readUIntLE(at, size) : tiff.readUIntBE(at, size);
  const directories = new Map([[number(4, 4), false]]);
  for (const [start, isGps] of directories) {
    if (start === 0) continue;
    const end = Math.min(start + 2 + number(start, 2) * ENTRY, tiff.length);
    for (let at = start + 2; at + ENTRY <= end; at += ENTRY) {
      const [tag, type, pointer] = [number(at, 2), number(at + 2, 2), number(at + 8, 4)];
      if (tag === SUB_DIRECTORY.exif || tag === SUB_DIRECTORY.gps) directories.set(pointer, tag === SUB_DIRECTORY.gps);
      const size = (TYPE_SIZES[type] ?? 0) * number(at + 4, 4);
      const from = size > 4 ? pointer : at + 8;
      yield { tag, type, data: tiff.subarray(from, from + size), isGps };
    }
    directories.set(number(end, 4), false);
  }
}

function fieldText({ tag, type, data }: Field, isLittle: boolean): string | undefined {
  // Windows keeps its title, comment, author, keywords and subject in UTF-16.
  if (tag >= 0x9c9b && tag <= 0x9c9f) return wideText(data, true);
  if (tag !== USER_COMMENT) return type === ASCII ? metadataText(data) : undefined;
  const comment = data.subarray(8);
  if (data.toString('latin1', 0, 7) !== 'UNICODE') return metadataText(comment);
  // Programs disagree on the byte order, but an ASCII first letter shows which was used.
  return wideText(comment, comment[0] !== 0 && (comment[1] === 0 || isLittle));
}

/** A camera without a GPS signal writes zeros. */
function isCoordinate({ data }: Field): boolean {
  return data.some((byte, at) => byte !== 0 && at % 8 < 4);
}

/** Yields the text fields, authors and GPS position in a picture's Exif data, for the scrub to check. */
export function* exifMembers(tiff: Buffer, allowance: Allowance): Generator<Member> {
  const isLittle = tiff[0] === 0x49;
  let position = '';
  for (const field of fieldsOf(tiff, isLittle)) {
    const { tag, data, isGps } = field;
    // Many fields may point at the same data, so each counts against the allowance.
    if (!allowance.spend(ENTRY + data.length)) return yield TOO_LARGE;
    if (isGps && (tag === LATITUDE || tag === LONGITUDE) && isCoordinate(field)) position += data.toString('hex');
    if (tag === XMP) yield* xmpMembers(metadataText(data));
    if (tag === IPTC) yield* iptcMembers(data);
    const text = fieldText(field, isLittle);
    const place = `in the Exif field ${TAG_NAMES[tag] ?? `0x${tag.toString(16)}`}`;
    if (text) yield AUTHOR_TAGS.includes(tag) ? author(text, place) : { kind: 'text', place, text };
  }
  if (position) yield { kind: 'position', place: 'in its Exif data', text: position };
}

/** Parts of XMP that look random but are harmless: the ids of documents and edits, thumbnails and depth maps. */
const XMP_DATA =
  /(?:ID|:image|:Data|Digest|HasExtendedXMP)(?:=["']|>)[^"'<]*|<\?xpacket[^<>]*>|(?:xmp\.[di]id|uuid|adobe:docid:\w{1,20}):[\w-]+/g;

export function* xmpMembers(xml: string): Generator<Member> {
  const place = 'in its XMP data';
  const position = xml.match(/:G[Pp][Ss]L(?:at|ong)itude(?:=["']|>)[+-]?[0,.]{0,20}[1-9][^"'<]{0,40}/g);
  if (position) yield { kind: 'position', place, text: position.join(' ') };
  for (const rest of xml.split(/<dc:creator(?=[ >])/).slice(1)) {
    const creators = rest.slice(0, Math.max(0, rest.indexOf('</dc:creator>')));
    for (const [, name = ''] of creators.matchAll(/>([^<>]+)<\/rdf:li>/g)) yield author(name, place);
  }
  yield { kind: 'text', place, text: xml.replace(XMP_DATA, '') };
}

const IPTC_RECORD = Buffer.from([0x1c, 2]);
const BY_LINE = 80;

export function* iptcMembers(bytes: Buffer): Generator<Member> {
  const place = 'in its IPTC data';
  for (let at = bytes.indexOf(IPTC_RECORD); at !== -1 && at + 5 <= bytes.length; ) {
    const end = at + 5 + bytes.readUInt16BE(at + 3);
    // A thumbnail near the records may contain the same two bytes by chance, so binary data is skipped.
    const text = end <= bytes.length ? metadataText(bytes.subarray(at + 5, end)) : '';
    if (!/[\x01-\x08]/.test(text))
      yield bytes[at + 2] === BY_LINE ? author(text, place) : { kind: 'text', place, text };
    at = bytes.indexOf(IPTC_RECORD, end <= bytes.length ? end : at + 2);
  }
}
