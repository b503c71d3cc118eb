import { decodeName, type Entry, type Fault, FILE_TYPE, SYMBOLIC_LINK } from './entry.js';
import type { HeaderText } from './header-text.js';
import { conflict, Refusal } from './refusal.js';
import { extraFields, FLAG, METHOD, ZIP64_FIELD, type ZipHeader, type ZipRecord } from './zip-records.js';

const UNIX = 3;
// MS-DOS, the two numbers in use for NTFS, VFAT and macOS. Tools read other systems' names and modes differently.
const SYSTEMS = [UNIX, 0, 10, 11, 14, 19];
const DOS = { volumeLabel: 0x08, folder: 0x10 } as const;
// unzip skips an entry that needs a later version of the format.
const NEWEST_VERSION = 46;
const [UNICODE_PATH, UNICODE_COMMENT, PKWARE_UNIX, TIMES] = [0x7075, 0x6375, 0x000d, 0x5455];
// A version and a checksum come before the text of a Unicode field.
const UNICODE_TEXT = 5;
const PKWARE_LINK_TARGET = 12;
/** Fields from which some tools take a name, type or method: an encoding, ASi, libarchive, classic Mac OS, AES. */
const OVERRIDING_FIELDS = [0x0008, 0x756e, 0x6c78, 0x07c8, 0x2605, 0x2705, 0x334d, 0x9901];

/** Sizes, times and ids. Their bytes spell short words by chance, so only long runs count as text. */
const NUMERIC_FIELDS = [ZIP64_FIELD, 0x000a, PKWARE_UNIX, TIMES, 0x5855, 0x7855, 0x7875];
const LONGER_THAN_NUMBERS = 14;

/** Refuses an entry that tools could read differently, and passes its comment and extra fields on as text. */
export function checkHeaders(record: ZipRecord, text: HeaderText): void {
  const { central, local } = record;
  const path = decodeName(central.name);
  const feature = unsupportedFeature(record);
  if (feature) throw new Refusal('archive/unsupported-entry', `the entry ${feature}`, path);
  const difference = differenceOf(local, central);
  if (difference) throw conflict(`the local header and the central directory give different ${difference}`, path);
  checkExtraFields(central, path, text);
  checkExtraFields(local, path, text);
  text.addBytes(record.comment);
}

function unsupportedFeature({
  central,
  local,
  system,
  attributes,
  internalAttributes,
  disk,
}: ZipRecord): string | undefined {
  const flags = central.flags | local.flags;
  if (flags & FLAG.encrypted) return 'is encrypted, so it cannot be checked';
  if (central.method !== METHOD.stored && central.method !== METHOD.deflated)
    return 'is compressed with something other than deflate';
  if (flags & ~(FLAG.level | FLAG.descriptor | FLAG.utf8) || central.versionNeeded > NEWEST_VERSION)
    return 'needs a zip feature that only some tools have';
  if (internalAttributes > 0b11) return 'has an internal attribute for which unzip drops its mode';
  if (disk !== 0) return 'lies in another part of a split zip';
  if (!SYSTEMS.includes(system) || !SYSTEMS.includes(central.systemNeeded))
    return 'was made on a system whose names and modes tools read differently';
  if (attributes & DOS.volumeLabel) return 'is a volume label, which only some tools extract';
  if (/;\d*$/.test(central.name)) return 'has a name that ends like a VMS version, which unzip cuts off';
  return undefined;
}

function differenceOf(local: ZipHeader, central: ZipHeader): string | undefined {
  if (local.name !== central.name) return 'names';
  if (local.method !== central.method || (local.flags ^ central.flags) & ~FLAG.level) return 'methods or flags';
  const agrees = (field: 'crc' | 'size' | 'compressedSize'): boolean =>
    local[field] === central[field] || (local[field] === 0 && (local.flags & FLAG.descriptor) !== 0);
  if (!agrees('size') || !agrees('compressedSize')) return 'sizes';
  return agrees('crc') ? undefined : 'checksums';
}

function checkExtraFields({ name, extra }: ZipHeader, path: string, text: HeaderText): void {
  const fields = extraFields(extra);
  const length = fields.reduce((sum, { data }) => sum + 4 + data.length, 0);
  if (length !== extra.length || fields.some(({ id, data }) => id === TIMES && data.length === 0))
    throw new Refusal('archive/bad-header', 'an extra field is malformed', path);
  if (fields.filter(({ id }) => id === ZIP64_FIELD).length > 1) throw conflict('the entry has two zip64 fields', path);
  for (const { id, data } of fields) {
    if (OVERRIDING_FIELDS.includes(id) || (id === PKWARE_UNIX && data.length > PKWARE_LINK_TARGET))
      throw new Refusal('archive/unsupported-entry', 'an extra field changes the entry for only some tools', path);
    if (id === UNICODE_PATH && data.toString('latin1', UNICODE_TEXT) !== name)
      throw conflict('a Unicode path field gives the entry a second name', path);
    if (NUMERIC_FIELDS.includes(id)) text.addBytes(data, LONGER_THAN_NUMBERS);
    else if (id !== UNICODE_PATH) text.addBytes(id === UNICODE_COMMENT ? data.subarray(UNICODE_TEXT) : data);
  }
}

export function isFolderRecord({ central }: ZipRecord): boolean {
  return central.name.endsWith('/');
}

export function zipEntry(record: ZipRecord, content: Buffer): Entry {
  const { central, system, attributes } = record;
  const isFolder = isFolderRecord(record);
  const stated = attributes >>> 16;
  // Other systems have no permissions to give, though some tools still take a type and setuid from these bits.
  const mode = system === UNIX && stated !== 0 ? stated : (stated & ~0o777) | 0o644;
  const fault = typeFault(record, isFolder);
  // Every tool takes a final slash for a folder, even where the mode says "file".
  return { name: central.name, isFolder, mode: isFolder ? mode & 0o7777 : mode, content, fault };
}

function typeFault({ central, system, attributes }: ZipRecord, isFolder: boolean): Fault | undefined {
  const type = (attributes >>> 16) & FILE_TYPE.mask;
  if (type === FILE_TYPE.link) return SYMBOLIC_LINK;
  if (type !== 0 && type !== FILE_TYPE.file && type !== FILE_TYPE.folder) return { code: 'archive/device' };
  if (isFolder && central.size > 0) return { code: 'archive/bad-header', message: 'a folder claims to have content' };
  if (!isFolder && attributes & DOS.folder)
    return { code: 'archive/bad-header', message: 'the entry is a file to some tools and a folder to others' };
  // unzip applies such a mode from Windows, unless it lets the owner run the file.
  if (!isFolder && system !== UNIX && (attributes >>> 16) & 0o11 && !((attributes >>> 16) & 0o100))
    return { code: 'archive/bad-header', message: 'only some tools would make the file executable' };
  return undefined;
}
