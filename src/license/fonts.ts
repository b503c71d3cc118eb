import { brotliDecompressSync, inflateSync } from 'node:zlib';
import { MIB } from '../core/limits.js';
import { baseName, folderOf } from '../core/paths.js';
import { decodeText } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { names } from './expression.js';
import type { Identify } from './identify.js';
import { licenseOf, type Parts } from './parts.js';

/** "Lora-BoldItalic.ttf" and "Lora-OFL.txt" both belong to "lora". */
function familyKey(path: string): string {
  const name = baseName(path).replace(/^(?:licen[cs]e|ofl)[-_.]/i, '');
  return `${folderOf(path)}/${name.split(/[-_.[]/, 1)[0]?.toLowerCase()}`;
}

/** Makes each font that has a licence file named after it a part of its own. Returns the other licence files. */
export function pairFonts(parts: Parts, fonts: readonly PackFile[], licenses: readonly PackFile[]): PackFile[] {
  const byFamily = new Map(licenses.map((file) => [familyKey(file.path), file]));
  const paired = new Set<PackFile>();
  for (const font of fonts) {
    const license = byFamily.get(familyKey(font.path));
    if (license === undefined) continue;
    parts.open(font.path, 'font').files.push(license);
    paired.add(license);
  }
  const left = licenses.filter((file) => !paired.has(file));
  const isForFont = ({ path }: PackFile): boolean => /.[-_]OFL\./.test(path);
  for (const file of left.filter(isForFont)) parts.open(file.path, 'file').files.push(file);
  return left.filter((file) => !isForFont(file));
}

/**
 * Reads the licence embedded in a font that has no licence file of its own. The font becomes a part, unless the licence
 * of its folder already covers it.
 */
export function readFont(parts: Parts, font: PackFile, identify: Identify): void {
  if (parts.at(font.path)) return;
  const { copyright, license = '', licenseUrl = '' } = fontNames(font.bytes);
  const text = `${license}\n\n${licenseUrl}`.trim();
  const reading = text === '' ? undefined : identify(text);
  if (isCovered(parts, font.path, reading?.license ?? undefined, text === '')) return;
  const part = parts.open(font.path, 'font');
  part.copyright = copyright;
  if (reading) part.evidence.push({ path: font.path, text, reading });
}

function isCovered(parts: Parts, path: string, own: string | undefined, isSilent: boolean): boolean {
  const [nearest = parts.root] = parts.above(path);
  if (nearest === parts.root && folderOf(path) !== '') return false;
  if (isSilent) return nearest.record !== undefined || nearest.path === folderOf(path);
  return own !== undefined && names(licenseOf(nearest) ?? '', own);
}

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
function fontNames(font: Buffer): FontNames {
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
