import { decodeName, type Entry, type Fault, FILE_TYPE, SYMBOLIC_LINK } from './entry.js';
import type { HeaderText } from './header-text.js';
import { conflict, Refusal } from './refusal.js';
import { extraFields, FLAG, METHOD, ZIP64_FIELD, type ZipHeader, type ZipRecord } from './zip-records.js';

// The numbers below come from the zip specification, PKWARE's APPNOTE. Many of the rules refuse what unzip, bsdtar and
// Python extract differently; `scripts/fuzz-archives/run.ts --zip` compares them with this reader.

const UNIX = 3;
// The systems that an entry may come from: Unix, MS-DOS, NTFS (which has two numbers), VFAT and macOS. Tools disagree
// about the names and modes of entries from any other system.
const SYSTEMS = [UNIX, 0, 10, 11, 14, 19];
const DOS = { volumeLabel: 0x08, folder: 0x10 } as const;
// unzip skips an entry that needs a later version of the format.
const NEWEST_VERSION = 46;
const [UNICODE_PATH, UNICODE_COMMENT, PKWARE_UNIX, TIMES] = [0x7075, 0x6375, 0x000d, 0x5455];
// In a Unicode path or comment field, the text starts after a 1-byte version and a 4-byte checksum.
const UNICODE_TEXT = 5;
const PKWARE_LINK_TARGET = 12;
/**
 * Extra fields from which only some tools take an entry's name, type or compression method. They are the fields for a
 * name encoding, ASi Unix, libarchive, classic Mac OS (four of them) and AES.
 */
const OVERRIDING_FIELDS = [0x0008, 0x756e, 0x6c78, 0x07c8, 0x2605, 0x2705, 0x334d, 0x9901];

/**
 * Extra fields that hold sizes, times and ids. Their bytes can form short words by chance, so only long runs are text.
 */
const NUMERIC_FIELDS = [ZIP64_FIELD, 0x000a, PKWARE_UNIX, TIMES, 0x5855, 0x7855, 0x7875];
const SHORTEST_TEXT_RUN = 14;

/**
 * Refuses an entry that tools could read differently. Its comment and extra fields are added to `text` for the scrub.
 */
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
  if (internalAttributes > 0b11) return 'has an internal attribute that makes unzip ignore its permissions';
  if (disk !== 0) return 'lies in another part of a split zip';
  if (!SYSTEMS.includes(system) || !SYSTEMS.includes(central.systemNeeded))
    return 'was made on a system whose names and modes tools read differently';
  if (attributes & DOS.volumeLabel) return 'is a volume label, which only some tools extract';
  // See the option -V in unzip(1).
  if (/;\d*$/.test(central.name)) return 'has a name that ends like a VMS version (";1"), which unzip cuts off';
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
    if (NUMERIC_FIELDS.includes(id)) text.addBytes(data, SHORTEST_TEXT_RUN);
    else if (id !== UNICODE_PATH) text.addBytes(id === UNICODE_COMMENT ? data.subarray(UNICODE_TEXT) : data);
  }
}

export function isFolderRecord({ central }: ZipRecord): boolean {
  return central.name.endsWith('/');
}

/** Converts a zip record to the form that tar entries have too, with its Unix mode and any fault in its type. */
export function zipEntry(record: ZipRecord, content: Buffer): Entry {
  const { central, system, attributes } = record;
  const isFolder = isFolderRecord(record);
  const declaredMode = attributes >>> 16;
  // Only an entry from Unix has permissions. The type and setuid bits are kept for any system, since some tools use
  // them.
  const mode = system === UNIX && declaredMode !== 0 ? declaredMode : (declaredMode & ~0o777) | 0o644;
  const fault = typeFault(record, isFolder);
  // Every tool treats a name that ends in "/" as a folder, even if the mode says that it is a file.
  return { name: central.name, isFolder, mode: isFolder ? mode & 0o7777 : mode, content, fault };
}

function typeFault({ central, system, attributes }: ZipRecord, isFolder: boolean): Fault | undefined {
  const type = (attributes >>> 16) & FILE_TYPE.mask;
  if (type === FILE_TYPE.link) return SYMBOLIC_LINK;
  if (type !== 0 && type !== FILE_TYPE.file && type !== FILE_TYPE.folder) return { code: 'archive/device' };
  if (isFolder && central.size > 0) return { code: 'archive/bad-header', message: 'a folder claims to have content' };
  if (!isFolder && attributes & DOS.folder)
    return { code: 'archive/bad-header', message: 'the entry is a file to some tools and a folder to others' };
  // unzip applies the mode of an entry from Windows if only the group or others may execute it. Other tools do not.
  if (!isFolder && system !== UNIX && (attributes >>> 16) & 0o11 && !((attributes >>> 16) & 0o100))
    return { code: 'archive/bad-header', message: 'only some tools would make the file executable' };
  return undefined;
}
