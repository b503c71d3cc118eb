import { isUtf8 } from 'node:buffer';
import { deflate } from 'libdeflate';
import { withoutFinalBlock } from './deflate-blocks.js';

// Chunks have a fixed size, so the archive has the same bytes however many threads compress it.
const CHUNK_BYTES = 512 * 1024;

/** Ends a stream of compressed chunks. */
export const EMPTY_FINAL_BLOCK: Uint8Array = Uint8Array.of(3, 0);

/** Cuts a stream into chunks. Each chunk is compressed on its own by `deflateChunk`, so threads can share the work. */
export function chunksOf(pieces: readonly Uint8Array[]): Uint8Array[][] {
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

const LEVEL = 4;
const EVENTS = ['uncaughtException', 'unhandledRejection'];
let isLoaded = false;

/**
 * Loads libdeflate. Its 16 MiB of memory set off a garbage collection in the executable, which costs the less the
 * earlier it comes.
 */
export function loadCompressor(): void {
  if (isLoaded) return;
  // On first use, libdeflate adds process-wide error handlers. They are removed, so that they do not affect a program
  // that uses this library.
  const emitter: NodeJS.EventEmitter = process;
  const before = EVENTS.map((event) => emitter.listenerCount(event));
  deflate(Uint8Array.of(0), LEVEL);
  for (const [index, event] of EVENTS.entries()) {
    for (const listener of emitter.listeners(event).slice(before[index])) emitter.off(event, listener as () => void);
  }
  isLoaded = true;
}

function compressed(bytes: Uint8Array): Uint8Array {
  loadCompressor();
  return deflate(bytes, LEVEL);
}

const PROBE_BYTES = 8192;
const SAMPLE_STRIDE = 7;
const STORED_PROBE_HEADER = Buffer.alloc(5);
STORED_PROBE_HEADER.writeUInt16LE(PROBE_BYTES, 1);
STORED_PROBE_HEADER.writeUInt16LE(0xffff - PROBE_BYTES, 3);

/**
 * Compresses one chunk into deflate blocks that another chunk can follow. Parts that already look compressed, such as
 * images, are stored as they are.
 */
export function deflateChunk(pieces: readonly Uint8Array[]): Uint8Array {
  const data = joined(pieces);
  const output: Uint8Array[] = [];
  let pending = 0;
  const deflateUpTo = (end: number): void => {
    if (end > pending) output.push(withoutFinalBlock(compressed(data.subarray(pending, end))));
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

/** Compresses a file into a whole deflate stream. */
export function deflateFile(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  // Most files are short texts, which need none of the work of joining blocks.
  const isShortText = bytes.length <= CHUNK_BYTES && !looksCompressed(bytes.subarray(0, PROBE_BYTES));
  return Buffer.concat(isShortText ? [compressed(bytes)] : [...chunksOf([bytes]).map(deflateChunk), EMPTY_FINAL_BLOCK]);
}

let scratch = Buffer.alloc(0);

/**
 * Joins the pieces in a reused buffer, so the result is valid only until the next call. New buffers for each chunk
 * would pile up faster than the garbage collector frees them.
 */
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

/** Compressed data uses all byte values about equally often. Compressing it again takes time and saves nothing. */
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
  // In random data, one pair of bytes in 256 is equal. Up to one in 220 still counts as random.
  return equalPairs * 220 < (samples * (samples - 1)) / 2;
}
