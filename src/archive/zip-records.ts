import type { ByteSource } from '../core/bytes.js';
import { conflict, Refusal } from './refusal.js';

// This file finds the records of a zip, as PKWARE's APPNOTE defines them in section 4.3. It leaves the decision about
// what is acceptable to its callers: the archive reader is strict, and the scrub is lenient.
export const SIGNATURE = {
  local: 'PK\x03\x04',
  central: 'PK\x01\x02',
  descriptor: 'PK\x07\x08',
  end: 'PK\x05\x06',
  end64: 'PK\x06\x06',
  locator: 'PK\x06\x07',
} as const;
export const METHOD = { stored: 0, deflated: 8 } as const;
export const FLAG = { encrypted: 0x2041, level: 6, descriptor: 8, utf8: 0x800 } as const;
export const ZIP64_FIELD = 1;

const LENGTH = { local: 30, central: 46, end: 22, end64: 56, locator: 20 } as const;
const [MOST_16, MOST_32] = [0xffff, 0xffffffff];

export interface ExtraField {
  id: number;
  data: Buffer;
}

/** The fields that an entry has twice: in its local header, and in the central directory. */
export interface ZipHeader {
  versionNeeded: number;
  systemNeeded: number;
  flags: number;
  method: number;
  crc: number;
  compressedSize: number;
  size: number;
  /** The raw bytes of the name, held as a Latin-1 string with one character for each byte. */
  name: string;
  extra: Buffer;
}

export interface ZipRecord {
  central: ZipHeader;
  local: ZipHeader;
  system: number;
  attributes: number;
  internalAttributes: number;
  disk: number;
  comment: Buffer;
  /** `offset` is where the local header starts. The entry's data runs from `start` to `end`. */
  offset: number;
  start: number;
  end: number;
}

export interface ZipDirectory {
  start: number;
  end: number;
  count: number;
  /** The length of any data in front of the zip, such as a self-extractor. The zip's own offsets do not include it. */
  shift: number;
  /** Whether the end records agree with each other, and the zip is not split into several files. */
  isConsistent: boolean;
  comment: Buffer;
  /** The offset at which the zip's comment ends. Nothing should follow it. */
  archiveEnd: number;
}

function recordAt(bytes: ByteSource, at: number, kind: keyof typeof LENGTH): Buffer | undefined {
  const record = at >= 0 && at + LENGTH[kind] <= bytes.length ? bytes.subarray(at, at + LENGTH[kind]) : undefined;
  return record?.toString('latin1', 0, 4) === SIGNATURE[kind] ? record : undefined;
}

function malformed(what: string): Refusal {
  return new Refusal('archive/bad-header', `the zip's ${what} is malformed`);
}

export function readUInt64(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}

/** Finds the central directory through the end record, which is searched for in the last `reach` bytes. */
export function findDirectory(bytes: ByteSource, reach: number = LENGTH.end + MOST_16): ZipDirectory {
  const from = Math.max(0, bytes.length - reach);
  const at = from + bytes.subarray(from, bytes.length).lastIndexOf(SIGNATURE.end, undefined, 'latin1');
  const record = at < from ? undefined : recordAt(bytes, at, 'end');
  if (!record) throw new Refusal('archive/truncated', 'the zip stops before its end record');
  const short = [4, 6, 8, 10].map((field) => record.readUInt16LE(field));
  short.push(record.readUInt32LE(12), record.readUInt32LE(16));
  const long = zip64End(bytes, at);
  const values = long?.values ?? short;
  const [disk, firstDisk, countHere, count = 0, size = 0, offset = 0] = values;
  const end = long?.start ?? at;
  const agrees = short.every((value, index) => value === values[index] || value === (index < 4 ? MOST_16 : MOST_32));
  const archiveEnd = at + LENGTH.end + record.readUInt16LE(20);
  return {
    start: end - size,
    end,
    count,
    shift: end - size - offset,
    isConsistent: agrees && disk === 0 && firstDisk === 0 && countHere === count && long?.isLocated !== false,
    comment: bytes.subarray(at + LENGTH.end, archiveEnd),
    archiveEnd,
  };
}

/**
 * Reads the zip64 end record. Some tools find it through the offset in the locator, and others expect it directly
 * before the locator. `isLocated` says whether both ways lead to the same record.
 */
function zip64End(bytes: ByteSource, end: number): { start: number; values: number[]; isLocated: boolean } | undefined {
  const locator = recordAt(bytes, end - LENGTH.locator, 'locator');
  if (!locator) return undefined;
  const start = end - LENGTH.locator - LENGTH.end64;
  const record = recordAt(bytes, start, 'end64');
  if (!record) throw malformed('zip64 end record');
  const isOnePart = locator.readUInt32LE(4) === 0 && locator.readUInt32LE(16) === 1;
  return {
    start,
    values: [record.readUInt32LE(16), record.readUInt32LE(20), ...[24, 32, 40, 48].map((at) => readUInt64(record, at))],
    isLocated: isOnePart && readUInt64(locator, 8) === start && readUInt64(record, 4) === LENGTH.end64 - 12,
  };
}

/** Yields the entries in the central directory one at a time, so that the caller can stop when a limit is reached. */
export function* zipRecords(bytes: ByteSource, directory: ZipDirectory): Generator<ZipRecord> {
  let localBytes = 0;
  for (let at = directory.start; at < directory.end; ) {
    const fixed = recordAt(bytes, at, 'central');
    if (!fixed) throw malformed('central directory');
    const { header: central, end: commentStart, widen } = readHeader(bytes, fixed.subarray(6), at + LENGTH.central);
    at = commentStart + fixed.readUInt16LE(32);
    if (at > directory.end) throw malformed('central directory');
    const offset = widen(fixed.readUInt32LE(42)) + directory.shift;
    const localFixed = recordAt(bytes, offset, 'local');
    if (!localFixed) throw conflict('the central directory lists an entry where none starts');
    const { header: local, end: start } = readHeader(bytes, localFixed.subarray(4), offset + LENGTH.local);
    // If many entries pointed at one long header, reading it again for each of them would take quadratic time.
    localBytes += start - offset;
    if (localBytes > bytes.length) throw conflict('the entries overlap');
    yield {
      central,
      local,
      system: fixed.readUInt8(5),
      attributes: fixed.readUInt32LE(38),
      internalAttributes: fixed.readUInt16LE(36),
      disk: fixed.readUInt16LE(34),
      comment: bytes.subarray(commentStart, at),
      offset,
      start,
      end: start + central.compressedSize,
    };
  }
}

/** Replaces a 32-bit number with its 64-bit value from the zip64 field, if it has one. */
type Widen = (value: number) => number;

/** Reads the fields that local and central headers have in common. `fields` starts at "version needed". */
function readHeader(
  bytes: ByteSource,
  fields: Buffer,
  nameStart: number,
): { header: ZipHeader; end: number; widen: Widen } {
  const extraStart = nameStart + fields.readUInt16LE(22);
  const end = extraStart + fields.readUInt16LE(24);
  const extra = bytes.subarray(extraStart, end);
  const widen = zip64Values(extra);
  const header = {
    versionNeeded: fields.readUInt8(0),
    systemNeeded: fields.readUInt8(1),
    flags: fields.readUInt16LE(2),
    method: fields.readUInt16LE(4),
    crc: fields.readUInt32LE(10),
    size: widen(fields.readUInt32LE(18)),
    compressedSize: widen(fields.readUInt32LE(14)),
    name: bytes.subarray(nameStart, extraStart).toString('latin1'),
    extra,
  };
  return { header, end, widen };
}

/**
 * A 32-bit field of 0xffffffff means that the real value is the next one in the zip64 field. The values come in a fixed
 * order, so the result must be called in that order: size, compressed size, offset.
 */
function zip64Values(extra: Buffer): Widen {
  let at = 0;
  return (value) => {
    if (value !== MOST_32) return value;
    const data = extraFields(extra).find(({ id }) => id === ZIP64_FIELD)?.data;
    at += 8;
    return data && at <= data.length ? readUInt64(data, at - 8) : value;
  };
}

/** Splits a header's extra data into fields. It stops at a field that runs past the end of the data. */
export function extraFields(extra: Buffer): ExtraField[] {
  const fields: ExtraField[] = [];
  for (let at = 0; at + 4 <= extra.length; ) {
    const end = at + 4 + extra.readUInt16LE(at + 2);
    if (end > extra.length) break;
    fields.push({ id: extra.readUInt16LE(at), data: extra.subarray(at + 4, end) });
    at = end;
  }
  return fields;
}

/**
 * How much room to give a file's content at first. The declared size may be a lie, so it counts only within the usual
 * ratios of compression.
 */
export function likelySize({ size, compressedSize }: Pick<ZipHeader, 'size' | 'compressedSize'>): number {
  return Math.min(Math.max(size, compressedSize, 1024), 16 * compressedSize + 1024);
}
