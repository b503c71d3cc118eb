import { isUtf8 } from 'node:buffer';
import { crc32 } from 'node:zlib';
import { deflate } from 'libdeflate';
import { leftOpen } from './deflate-blocks.js';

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

const LEVEL = 4;
const PROBE_BYTES = 8192;
const SAMPLE_STRIDE = 7;
const STORED_PROBE_HEADER = Buffer.alloc(5);
STORED_PROBE_HEADER.writeUInt16LE(PROBE_BYTES, 1);
STORED_PROBE_HEADER.writeUInt16LE(0xffff - PROBE_BYTES, 3);

/** Deflate blocks that end on a byte boundary and are not final, so that chunks can be joined. */
export function deflateChunk(pieces: readonly Uint8Array[]): Uint8Array {
  const data = joined(pieces);
  const output: Uint8Array[] = [];
  let pending = 0;
  const deflateUpTo = (end: number): void => {
    if (end > pending) output.push(leftOpen(deflate(data.subarray(pending, end), LEVEL)));
  };
  for (let at = 0; at + PROBE_BYTES <= data.length; at += PROBE_BYTES) {
    const probe = data.subarray(at, at + PROBE_BYTES);
    if (!looksCompressed(probe)) continue;
    deflateUpTo(at);
    output.push(STORED_PROBE_HEADER, probe);
    pending = at + PROBE_BYTES;
  }
  deflateUpTo(data.length);
  return Buffer.concat(output);
}

let scratch = Buffer.alloc(0);

/** Valid until the next call. A fresh buffer for each chunk would pile up faster than it is collected. */
function joined(pieces: readonly Uint8Array[]): Buffer {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  if (scratch.length < length) scratch = Buffer.allocUnsafe(length);
  let at = 0;
  for (const piece of pieces) {
    scratch.set(piece, at);
    at += piece.length;
  }
  return scratch.subarray(0, length);
}

const counts = new Uint16Array(256);

/** Media and archives use all byte values about equally, and deflating them costs time for nothing. */
function looksCompressed(probe: Uint8Array): boolean {
  if (isUtf8(probe.subarray(0, 256))) return false;
  counts.fill(0);
  let samples = 0;
  let equalPairs = 0;
  for (let at = 0; at < probe.length; at += SAMPLE_STRIDE, samples++) {
    const byte = probe[at] as number;
    equalPairs += counts[byte] as number;
    counts[byte] = (counts[byte] as number) + 1;
  }
  // In random bytes one pair in 256 is equal; allow up to one in 220.
  return equalPairs * 220 < (samples * (samples - 1)) / 2;
}
