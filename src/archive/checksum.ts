import zlib from 'node:zlib';

let table: Int32Array | undefined;

function tableEntry(byte: number): number {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
}

function portableCrc32(bytes: Uint8Array, previous = 0): number {
  table ??= Int32Array.from({ length: 256 }, (_, byte) => tableEntry(byte));
  let crc = ~previous;
  for (let at = 0; at < bytes.length; at++) crc = (crc >>> 8) ^ (table[(crc ^ (bytes[at] as number)) & 0xff] as number);
  return ~crc >>> 0;
}

/** Continues a CRC-32. Node has its own only since 20.15. */
export const crc32: (bytes: Uint8Array, previous?: number) => number = zlib.crc32 ?? portableCrc32;
