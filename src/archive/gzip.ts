import { crc32 } from 'node:zlib';

// A fixed size makes the bytes independent of how many threads share the work.
const CHUNK_BYTES = 512 * 1024;
// Deflate, no flags, no time, unknown operating system.
const HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
const EMPTY_FINAL_BLOCK = Uint8Array.of(3, 0);

/** Cuts a stream into chunks that are deflated apart. */
export function gzipChunks(pieces: readonly Uint8Array[]): Uint8Array[][] {
  const chunks: Uint8Array[][] = [];
  let room = 0;
  for (let rest of pieces) {
    while (rest.length > 0) {
      if (room === 0) {
        chunks.push([]);
        room = CHUNK_BYTES;
      }
      const part = rest.subarray(0, room);
      chunks.at(-1)?.push(part);
      room -= part.length;
      rest = rest.subarray(part.length);
    }
  }
  return chunks;
}

export function gzipTrailer(pieces: readonly Uint8Array[]): Uint8Array {
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(pieces.reduce((sum, piece) => crc32(piece, sum), 0));
  trailer.writeUInt32LE(
    pieces.reduce((sum, piece) => sum + piece.length, 0),
    4,
  );
  return trailer;
}

export function gzipMember(deflated: readonly Uint8Array[], trailer: Uint8Array): Uint8Array[] {
  return [HEADER, ...deflated, EMPTY_FINAL_BLOCK, trailer];
}
