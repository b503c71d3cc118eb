import { crc32, deflateRawSync } from 'node:zlib';

/** The fields of a zip header. A test may give any of them a false value. Text is raw bytes, held as Latin-1. */
export interface ZipFields {
  name: string;
  version: number;
  flags: number;
  method: number;
  crc: number;
  compressedSize: number;
  size: number;
  extra: Buffer;
}

export interface ZipEntry extends Partial<ZipFields> {
  name: string;
  content?: string | Buffer;
  /** Bytes to write instead of the compressed content. */
  data?: Buffer;
  system?: number;
  mode?: number;
  dosAttributes?: number;
  comment?: string;
  descriptor?: 'signed' | 'unsigned';
  zip64?: boolean;
  /** Values that are written to the local header only, so that it disagrees with the central directory. */
  local?: Partial<ZipFields>;
  offset?: number;
  /** Stray bytes to write after the entry. */
  gap?: string;
  only?: 'local' | 'central';
}

export interface ZipEnd {
  comment?: string;
  zip64?: boolean;
  count?: number;
}

const ALL_ONES = 0xffffffff;

/** Encodes each value as a little-endian number of `width` bytes. */
export function numbers(width: number, ...values: readonly number[]): Buffer {
  const bytes = Buffer.alloc(width * values.length);
  for (const [index, value] of values.entries()) bytes.writeUIntLE(value, index * width, Math.min(width, 6));
  return bytes;
}

function joined(...parts: readonly (string | Buffer)[]): Buffer {
  return Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part)));
}

export function extraField(id: number, ...parts: readonly (string | Buffer)[]): Buffer {
  const data = joined(...parts);
  return joined(numbers(2, id, data.length), data);
}

export function unicodePath(name: string, unicodeName: string): Buffer {
  return extraField(0x7075, '\x01', numbers(4, crc32(joined(name))), unicodeName);
}

/** Encodes what local and central headers have in common: the fixed fields, and then the name and extra fields. */
function header(fields: ZipFields, zip64: boolean | undefined): [Buffer, Buffer] {
  const { name, version, flags, method, crc, compressedSize, size } = fields;
  const extra = joined(zip64 ? extraField(1, numbers(8, size, compressedSize)) : '', fields.extra);
  const sizes = zip64 ? [ALL_ONES, ALL_ONES] : [compressedSize, size];
  const fixed = joined(numbers(2, version, flags, method, 0, 0x21), numbers(4, crc, ...sizes));
  return [joined(fixed, numbers(2, name.length, extra.length)), joined(name, extra)];
}

function records(entry: ZipEntry, offset: number): { local: Buffer; central: Buffer } {
  const { method = 8, system = 3, comment = '', descriptor, zip64 } = entry;
  const content = Buffer.from(entry.content ?? '');
  const data = entry.data ?? (method === 8 ? deflateRawSync(content) : content);
  const measured = { crc: crc32(content), compressedSize: data.length, size: content.length };
  const flags = (entry.flags ?? 0x800) | (descriptor ? 8 : 0);
  const fields = { version: zip64 ? 45 : 20, method, extra: Buffer.alloc(0), ...measured, ...entry, flags };
  const deferred = descriptor && { crc: 0, compressedSize: 0, size: 0 };
  const sums = joined(numbers(4, measured.crc), numbers(zip64 ? 8 : 4, data.length, content.length));
  const trailer = descriptor ? joined(descriptor === 'signed' ? 'PK\x07\x08' : '', sums) : '';
  const mode = entry.mode ?? (entry.name.endsWith('/') ? 0o40755 : 0o100644);
  const [fixed, variable] = header(fields, zip64);
  const placement = joined(numbers(2, comment.length, 0, 0, entry.dosAttributes ?? 0, mode), numbers(4, offset));
  return {
    local: joined('PK\x03\x04', ...header({ ...fields, ...deferred, ...entry.local }, zip64), data, trailer),
    central: joined('PK\x01\x02', numbers(1, 30, system), fixed, placement, variable, comment),
  };
}

/** Writes a zip exactly as described, whether or not the result is valid. */
export function zipBytes(entries: readonly ZipEntry[], end: ZipEnd = {}): Buffer {
  const [locals, centrals]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const entry of entries) {
    const { local, central } = records(entry, entry.offset ?? offset);
    if (entry.only !== 'local') centrals.push(central);
    if (entry.only === 'central') continue;
    locals.push(joined(local, entry.gap ?? ''));
    offset += local.length + (entry.gap?.length ?? 0);
  }
  const directory = Buffer.concat(centrals);
  const { comment = '', count = centrals.length } = end;
  const end64 = joined(
    'PK\x06\x06',
    numbers(8, 44),
    numbers(2, 45, 45),
    numbers(8, 0, count, count, directory.length, offset),
  );
  const locator = joined('PK\x06\x07', numbers(4, 0), numbers(8, offset + directory.length), numbers(4, 1));
  const totals = end.zip64
    ? Buffer.alloc(12, 0xff)
    : joined(numbers(2, count, count), numbers(4, directory.length, offset));
  const last = joined('PK\x05\x06', numbers(2, 0, 0), totals, numbers(2, comment.length), comment);
  return joined(Buffer.concat(locals), directory, ...(end.zip64 ? [end64, locator] : []), last);
}
