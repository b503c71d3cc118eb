import { crc32 } from 'node:zlib';
import type { ByteSource } from '../core/bytes.js';
import { finding, type RawFinding } from '../core/finding.js';
import { type Allocator, decodeName, type Entry, EntryCounter, entryFault, isAscii, isUtf8Name } from './entry.js';
import { HeaderText } from './header-text.js';
import { inflateAtMost } from './inflate.js';
import { conflict, endsAt, Refusal } from './refusal.js';
import { BLOCK, hasTarChecksum } from './tar-header.js';
import { checkHeaders, isFolderRecord, zipEntry } from './zip-header.js';
import {
  extraFields,
  FLAG,
  findDirectory,
  METHOD,
  readUInt64,
  SIGNATURE,
  ZIP64_FIELD,
  type ZipDirectory,
  type ZipRecord,
  zipRecords,
} from './zip-records.js';

export interface ZipContents {
  entries: Entry[];
  headerText: HeaderText;
  findings: RawFinding[];
}

/**
 * Reads a zip strictly. A zip describes each entry twice: in a local header before its data, and in the central
 * directory at the end. Some tools read the first and others the second, so the two must agree.
 */
export function readZip(bytes: ByteSource, allocate: Allocator): ZipContents {
  const headerText = new HeaderText();
  const directory = findDirectory(bytes);
  checkEnds(bytes, directory);
  headerText.addBytes(directory.comment);
  const records = checkedRecords(bytes, directory, headerText);
  checkCoverage(bytes, records, directory.start);
  const all = records.map((record) => zipEntry(record, contentOf(bytes, record, allocate)));
  const entries = all.filter((entry) => !isFinderData(entry));
  for (const { name, content } of all.filter(isFinderData)) {
    headerText.add(name);
    headerText.addBytes(content);
  }
  const findings = unmarkedNames(records);
  if (entries.length < all.length) findings.push(finding('archive/finder-data', '__MACOSX'));
  return { entries, headerText, findings };
}

function checkEnds(bytes: ByteSource, { archiveEnd, shift, isConsistent }: ZipDirectory): void {
  if (archiveEnd > bytes.length) throw new Refusal('archive/truncated');
  if (!endsAt(bytes, archiveEnd)) throw new Refusal('archive/data-after-end');
  if (!isConsistent) throw conflict("the zip's end records disagree, or it is one part of a split zip");
  if (shift !== 0) throw conflict('the central directory is not where the end record says');
  if (hasTarChecksum(bytes.subarray(0, BLOCK))) throw conflict('this is a zip to some tools and a tar to others');
}

/** Returns the zip's records, with their headers checked, in the order in which their data appears. */
function checkedRecords(bytes: ByteSource, directory: ZipDirectory, text: HeaderText): ZipRecord[] {
  const counter = new EntryCounter();
  const records: ZipRecord[] = [];
  for (const record of zipRecords(bytes, directory)) {
    const { central, local, comment } = record;
    counter.add(central.name, isFolderRecord(record), central.size);
    text.countExtension(central.extra.length + local.extra.length + comment.length);
    checkHeaders(record, text);
    records.push(record);
  }
  if (records.length !== directory.count) throw conflict('the end record miscounts the entries');
  return records.sort((a, b) => a.offset - b.offset);
}

/** Checks that each byte before the central directory belongs to exactly one entry, so that nothing can hide there. */
function checkCoverage(bytes: ByteSource, records: readonly ZipRecord[], directoryStart: number): void {
  const unlisted = new Refusal('archive/hidden-data', 'the zip has bytes that belong to none of its entries');
  if ((records[0]?.offset ?? directoryStart) > 0) throw unlisted;
  for (const [index, record] of records.entries()) {
    const next = records[index + 1]?.offset ?? directoryStart;
    const path = decodeName(record.central.name);
    if (record.end > next) throw conflict('the entry overlaps what follows it', path);
    if (record.central.flags & FLAG.descriptor) {
      if (!isDescriptorOf(record, bytes.subarray(record.end, next)))
        throw conflict('what follows the data is not a descriptor that matches the central directory', path);
    } else if (record.end < next) throw unlisted;
  }
}

/** Whether `bytes` is exactly a data descriptor, which repeats the entry's checksum and sizes after its data. */
function isDescriptorOf({ central, local }: ZipRecord, bytes: Buffer): boolean {
  const isWide = extraFields(local.extra).some(({ id }) => id === ZIP64_FIELD);
  const isSigned = bytes.toString('latin1', 0, 4) === SIGNATURE.descriptor;
  const fields = bytes.subarray(isSigned ? 4 : 0);
  // Uncompressed data has no end marker, so a tool that reads the zip as a stream needs the signature to find its end.
  if (fields.length !== (isWide ? 20 : 12) || (!isSigned && central.method === METHOD.stored)) return false;
  const size = (index: number): number =>
    isWide ? readUInt64(fields, 4 + 8 * index) : fields.readUInt32LE(4 + 4 * index);
  return fields.readUInt32LE(0) === central.crc && size(0) === central.compressedSize && size(1) === central.size;
}

function contentOf(bytes: ByteSource, { central, start, end }: ZipRecord, allocate: Allocator): Buffer {
  const path = decodeName(central.name);
  const data = bytes.subarray(start, end);
  const isStored = central.method === METHOD.stored;
  const result = isStored ? { bytes: data, used: data.length } : inflateAtMost(data, central.size, central.size);
  if (result === 'damaged') throw new Refusal('archive/corrupt', undefined, path);
  if (result === 'too-large' || result.bytes.length !== central.size || crc32(result.bytes) !== central.crc)
    throw new Refusal('archive/corrupt', 'the content does not match its size or checksum', path);
  if (result.used < data.length) throw new Refusal('archive/hidden-data', 'bytes follow the compressed data', path);
  if (isStored && central.flags & FLAG.descriptor && holdsOwnDescriptor(data))
    throw conflict(
      'the content holds a data descriptor, so a tool that reads the zip as a stream would cut the file short',
      path,
    );
  const content = allocate(central.size);
  result.bytes.copy(content);
  return content;
}

/**
 * Whether uncompressed content holds something that a streaming tool would take for the end of this entry. The
 * signature alone is not enough, because the file may itself be a zip. The checksum or size after it must match too.
 */
function holdsOwnDescriptor(data: Buffer): boolean {
  const next = (from: number): number => data.indexOf(SIGNATURE.descriptor, from, 'latin1');
  let [crc, summed] = [0, 0];
  for (let at = next(0); at !== -1 && at + 8 <= data.length; at = next(at + 4)) {
    crc = crc32(data.subarray(summed, at), crc);
    summed = at;
    if (data.readUInt32LE(at + 4) === crc || (at + 12 <= data.length && data.readUInt32LE(at + 8) === at)) return true;
  }
  return false;
}

const APPLE_DOUBLE = '\x00\x05\x16\x07';

/**
 * Whether the entry only holds attributes that the macOS Finder stored under `__MACOSX/`. An entry with the
 * `com.apple.decmpfs` attribute does not count, because that attribute can replace the content of a file.
 */
function isFinderData(entry: Entry): boolean {
  const { name, isFolder, content } = entry;
  if (!name.startsWith('__MACOSX/') || name.includes('\\') || entryFault(entry)) return false;
  const isAttributes = /\/\._[^/]*$/.test(name) && content.toString('latin1', 0, 4) === APPLE_DOUBLE;
  return isFolder || (isAttributes && !content.includes('com.apple.decmpfs'));
}

/**
 * Finder and Info-ZIP may write UTF-8 names without setting the UTF-8 flag, and some tools then garble those names.
 * That is a warning, unless other names do have the flag: a garbled name could then collide with one of them.
 */
function unmarkedNames(records: readonly ZipRecord[]): RawFinding[] {
  const beyondAscii = records.filter(({ central }) => !isAscii(central.name) && isUtf8Name(central.name));
  const unmarked = beyondAscii.filter(({ central }) => !(central.flags & FLAG.utf8));
  if (unmarked.length === 0) return [];
  return [finding('archive/unmarked-names', '', unmarked.length < beyondAscii.length ? { severity: 'error' } : {})];
}
