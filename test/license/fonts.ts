import { brotliCompressSync, deflateSync } from 'node:zlib';

const u16 = (...values) => Buffer.from(values.flatMap((value) => [value >> 8, value & 255]));
const u32 = (...values) => u16(...values.flatMap((value) => [value >>> 16, value & 0xffff]));

function nameTable(names) {
  const strings = Object.values(names).map((value) => Buffer.from(value, 'utf16le').swap16());
  const records = Object.keys(names).map((id, at) =>
    u16(3, 1, 0x409, Number(id), strings[at].length, Buffer.concat(strings.slice(0, at)).length),
  );
  return Buffer.concat([u16(0, records.length, 6 + 12 * records.length), ...records, ...strings]);
}

/** A font that is nothing but a name table, in each container. `names` maps OpenType name ids to text. */
export function font(format, names) {
  const table = nameTable(names);
  const tag = Buffer.from('name');
  if (format === 'ttf') return Buffer.concat([u32(0x10000), u16(1, 0, 0, 0), tag, u32(0, 28, table.length), table]);
  const packed = format === 'woff' ? deflateSync(table) : brotliCompressSync(table);
  const opening = [Buffer.from(format === 'woff' ? 'wOFF' : 'wOF2'), u32(0x10000, 0), u16(1, 0), u32(0)];
  if (format === 'woff')
    return Buffer.concat([...opening, Buffer.alloc(24), tag, u32(64, packed.length, table.length, 0), packed]);
  const entry = Buffer.from([5, 0x80 | (table.length >> 7), table.length & 127]);
  return Buffer.concat([...opening, u32(packed.length), Buffer.alloc(24), entry, packed]);
}
