import { brotliDecompressSync, inflateSync } from 'node:zlib';
import { MIB } from '../core/limits.js';
import { decodeText } from '../core/text.js';

/**
 * The entries that we read from a font's `name` table. See
 * https://learn.microsoft.com/typography/opentype/otspec182/name.
 */
interface FontNames {
  copyright?: string;
  license?: string;
  licenseUrl?: string;
}

const NAME_IDS: Readonly<Record<number, keyof FontNames>> = { 0: 'copyright', 13: 'license', 14: 'licenseUrl' };
const MACINTOSH = 1;
const MOST_RECORDS = 2000;

/** Reads TrueType, OpenType, WOFF and WOFF2. A damaged font gives no entries. */
export function fontNames(font: Buffer): FontNames {
  try {
    const table = nameTable(font);
    return table ? readNames(table) : {};
  } catch {
    return {};
  }
}

function nameTable(font: Buffer): Buffer | undefined {
  const signature = font.toString('latin1', 0, 4);
  if (signature === 'wOF2') return woff2Table(font);
  return signature === 'wOFF' ? woffTable(font) : sfntTable(font);
}

function directoryEntry(font: Buffer, first: number, size: number, count: number): number | undefined {
  return Array.from({ length: count }, (_, at) => first + at * size).find(
    (at) => font.toString('latin1', at, at + 4) === 'name',
  );
}

function sfntTable(font: Buffer): Buffer | undefined {
  const entry = directoryEntry(font, 12, 16, Math.min(font.readUInt16BE(4), 100));
  return entry === undefined ? undefined : font.subarray(font.readUInt32BE(entry + 8));
}

function woffTable(font: Buffer): Buffer | undefined {
  const entry = directoryEntry(font, 44, 20, Math.min(font.readUInt16BE(12), 100));
  if (entry === undefined) return undefined;
  const start = font.readUInt32BE(entry + 4);
  const stored = font.subarray(start, start + font.readUInt32BE(entry + 8));
  return stored.length < font.readUInt32BE(entry + 12) ? inflateSync(stored, { maxOutputLength: MIB }) : stored;
}

const WOFF2_TAG = { name: 5, glyf: 10, loca: 11, spelledOut: 63 };
// Real fonts shrink to about a third, so this refuses only a decompression bomb.
const MOST_EXPANSION = 30;

/**
 * In WOFF2, a directory of variable-length entries is followed by one Brotli stream that holds all the tables in order.
 */
function woff2Table(font: Buffer): Buffer | undefined {
  const cursor = { at: 48 };
  let offset = 0;
  let nameOffset: number | undefined;
  for (let table = font.readUInt16BE(12); table > 0; table--) {
    const { tag, length } = woff2Entry(font, cursor);
    if (tag === WOFF2_TAG.name) nameOffset = offset;
    offset += length;
  }
  if (nameOffset === undefined) return undefined;
  const stream = font.subarray(cursor.at, cursor.at + font.readUInt32BE(20));
  return brotliDecompressSync(stream, { maxOutputLength: Math.min(64 * MIB, font.length * MOST_EXPANSION) }).subarray(
    nameOffset,
  );
}

function woff2Entry(font: Buffer, cursor: { at: number }): { tag: number; length: number } {
  const flags = font.readUInt8(cursor.at++);
  const tag = flags & 63;
  if (tag === WOFF2_TAG.spelledOut) cursor.at += 4;
  const original = base128(font, cursor);
  const untransformed = tag === WOFF2_TAG.glyf || tag === WOFF2_TAG.loca ? 3 : 0;
  return { tag, length: flags >> 6 === untransformed ? original : base128(font, cursor) };
}

function base128(font: Buffer, cursor: { at: number }): number {
  let value = 0;
  for (let byte = 0x80; byte & 0x80; value = value * 128 + (byte & 0x7f)) byte = font.readUInt8(cursor.at++);
  return value;
}

function readNames(table: Buffer): FontNames {
  const names: FontNames = {};
  for (let index = 0; index < Math.min(table.readUInt16BE(2), MOST_RECORDS); index++) {
    const record = 6 + index * 12;
    const key = NAME_IDS[table.readUInt16BE(record + 6)];
    if (key === undefined || key in names) continue;
    const start = table.readUInt16BE(4) + table.readUInt16BE(record + 10);
    const bytes = table.subarray(start, start + table.readUInt16BE(record + 8));
    names[key] = decodeText(bytes, table.readUInt16BE(record) === MACINTOSH ? 'macintosh' : 'utf-16be');
  }
  return names;
}
