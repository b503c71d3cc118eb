import { crc32 } from 'node:zlib';
import type { GzipChunk } from './gzip-chunk.js';

// A fixed size makes the bytes independent of how many threads share the work.
const CHUNK_BYTES = 256 * 1024;
const WINDOW_BYTES = 32 * 1024;
// Deflate, no flags, no time, unknown operating system.
const HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
const EMPTY_FINAL_BLOCK = Uint8Array.of(3, 0);

/** Cuts a stream into chunks that can be deflated apart, each with the window that precedes it. */
export function gzipChunks(pieces: readonly Uint8Array[]): GzipChunk[] {
  const chunks: GzipChunk[] = [];
  let room = 0;
  for (let rest of pieces) {
    while (rest.length > 0) {
      if (room === 0) {
        const window = tail(chunks.at(-1)?.pieces ?? [], WINDOW_BYTES);
        chunks.push({ pieces: window, windowBytes: chunks.length === 0 ? 0 : WINDOW_BYTES });
        room = CHUNK_BYTES;
      }
      const part = rest.subarray(0, room);
      chunks.at(-1)?.pieces.push(part);
      room -= part.length;
      rest = rest.subarray(part.length);
    }
  }
  return chunks;
}

function tail(pieces: readonly Uint8Array[], bytes: number): Uint8Array[] {
  const kept: Uint8Array[] = [];
  let missing = bytes;
  for (const piece of pieces.toReversed()) {
    if (missing === 0) break;
    const part = piece.subarray(Math.max(0, piece.length - missing));
    kept.push(part);
    missing -= part.length;
  }
  return kept.reverse();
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
