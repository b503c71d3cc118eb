import { isZero, Refusal } from './refusal.js';

export const BLOCK = 512;

/**
 * The fields of a tar header. Each string has one Latin-1 character for each byte, because a name can be decoded only
 * once all of its parts are known.
 */
export interface TarHeader {
  name: string;
  type: string;
  mode: number;
  size: number;
  linkName: string;
  owner: string;
  group: string;
}

const USTAR_MAGIC = 'ustar\x0000';
const GNU_MAGIC = 'ustar  \0';
const CHECKSUM = { start: 148, end: 156 } as const;
const OCTAL = /^(?: *[0-7]+[ \0]*|\0+)$/;
const NUL_PADDED = /^[^\0]*\0*$/;

export function hasTarMagic(block: Buffer): boolean {
  return [USTAR_MAGIC, GNU_MAGIC].includes(block.toString('latin1', 257, 265));
}

/** Whether the block has a valid tar checksum. Some tools need no more than that to treat it as a tar header. */
export function hasTarChecksum(block: Buffer): boolean {
  return Number.parseInt(block.toString('latin1', CHECKSUM.start, CHECKSUM.end), 8) === checksumOf(block);
}

/** Parses a 512-byte tar header. It refuses a header with bytes that extractors would ignore or read differently. */
export function parseHeader(block: Buffer): TarHeader {
  const raw = block.toString('latin1');
  if (!hasTarMagic(block)) throw malformed('is not in the ustar, pax or GNU format');
  if (octal(raw.slice(CHECKSUM.start, CHECKSUM.end)) !== checksumOf(block)) throw malformed('fails its checksum');
  checkUnusedNumbers(raw);
  const type = raw.charAt(156);
  // A sparse entry stores its map in the place of the name prefix. Such an entry is refused later, for its type.
  const prefix = type === 'S' ? '' : prefixOf(block, raw);
  // The name is decoded again, because a slice of `raw` would keep all 512 characters in memory for each entry.
  const name = text(block.toString('latin1', 0, 100));
  return {
    name: prefix === '' ? name : `${prefix}/${name}`,
    type,
    mode: octal(raw.slice(100, 108)),
    size: sizeOf(raw.slice(124, 136)),
    linkName: text(raw.slice(157, 257)),
    owner: text(raw.slice(265, 297)),
    group: text(raw.slice(297, 329)),
  };
}

function malformed(how: string): Refusal {
  return new Refusal('archive/bad-header', `a tar header ${how}`);
}

function unusedSpace(): Refusal {
  return new Refusal('archive/hidden-data', 'a tar header carries bytes in its unused space');
}

function checksumOf(block: Buffer): number {
  let sum = (CHECKSUM.end - CHECKSUM.start) * 0x20;
  for (let at = 0; at < CHECKSUM.start; at++) sum += block[at] as number;
  for (let at = CHECKSUM.end; at < BLOCK; at++) sum += block[at] as number;
  return sum;
}

function octal(field: string): number {
  if (!OCTAL.test(field)) throw malformed('holds a malformed number');
  return Number.parseInt(field, 8) || 0;
}

function text(field: string): string {
  if (!NUL_PADDED.test(field)) throw unusedSpace();
  const end = field.indexOf('\0');
  return end === -1 ? field : field.slice(0, end);
}

/**
 * GNU tar writes sizes of 8 GiB and more in binary. Such a size is returned as infinity, so that the size limit refuses
 * it. A small size in binary is refused as malformed, because older tools misread it.
 */
function sizeOf(field: string): number {
  if (field.startsWith('\x80') && !field.startsWith('\x80\0\0\0\0\0\0\0')) return Number.POSITIVE_INFINITY;
  return octal(field);
}

// GNU tar writes large user and group ids, and times before 1970, in binary instead of octal.
const BINARY_ID = /^\x80\0{3}/;
const BINARY_TIME = /^(?:\x80\0{6}|\xff{7})/;

/**
 * Checks the numeric fields that we have no use for. If any number in a header is malformed, Python stops listing the
 * archive there and reports no error (`TarFile.next` in Lib/tarfile.py).
 */
function checkUnusedNumbers(raw: string): void {
  for (const id of [raw.slice(108, 116), raw.slice(116, 124)]) if (!BINARY_ID.test(id)) octal(id);
  if (!BINARY_TIME.test(raw.slice(136, 148))) octal(raw.slice(136, 148));
  octal(raw.slice(329, 337));
  octal(raw.slice(337, 345));
}

// The star and node-tar programs store the access and change times in the last bytes of the prefix field.
const TIMES_AFTER_PREFIX = /^\0[0-7]{10}[0-7 ][ \0][0-7]{10}[0-7 ][ \0]$/;

function prefixOf(block: Buffer, raw: string): string {
  // A GNU header has no prefix field, but Python still reads one (`TarInfo.frombuf` in Lib/tarfile.py), so those bytes
  // must be zero.
  const end = raw.startsWith(GNU_MAGIC, 257) ? 345 : 500;
  if (!isZero(block, end)) throw unusedSpace();
  return text(raw.slice(345, TIMES_AFTER_PREFIX.test(raw.slice(475, 500)) ? 475 : end));
}
