import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { inflateMember } from '../../src/archive/inflate.ts';

const SLICE = 2 * 1024 * 1024;
const HEADER = Buffer.from('1f8b08000000000000ff', 'hex');

/** A gzip member of stored zeros whose deflate stream has exactly this length. */
function memberOf(streamLength) {
  const stream = Buffer.alloc(streamLength);
  let size = 0;
  for (let at = 0; at < streamLength; ) {
    const length = Math.min(50_000, streamLength - at - 5);
    stream.writeUInt16LE(length, at + 1);
    stream.writeUInt16LE(0xffff - length, at + 3);
    stream[at] = Number(at + 5 + length === streamLength);
    at += 5 + length;
    size += length;
  }
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(crc32(Buffer.alloc(size)));
  trailer.writeUInt32LE(size, 4);
  return { bytes: Buffer.concat([HEADER, stream, trailer]), size };
}

test.each([-9, -8, -1, 0, 1, SLICE])(
  'a stream that ends %i bytes from the edge of a slice is read exactly',
  async (offset) => {
    const { bytes, size } = memberOf(SLICE + offset);
    const read = (input) => inflateMember(input, HEADER.length, () => {}).catch((error) => error.finding.code);
    expect(await read(bytes)).toBe(size);
    expect(await read(Buffer.concat([bytes, bytes]))).toBe('archive/data-after-gzip');
    for (const cut of [1, 8, 9]) expect(await read(bytes.subarray(0, -cut))).toBe('archive/truncated');
  },
);
