import { Deflate } from 'fflate';

export interface GzipChunk {
  /** The window, then the bytes to deflate. */
  pieces: Uint8Array[];
  windowBytes: number;
}

const LEVEL = 3;
const PROBE_BYTES = 8192;

export function deflateTask(_context: undefined): (chunk: GzipChunk) => Uint8Array {
  return deflateChunk;
}

/** Deflate blocks that end on a byte boundary and are not final, so that chunks can be joined. */
function deflateChunk({ pieces, windowBytes }: GzipChunk): Uint8Array {
  const data = Buffer.concat(pieces);
  const output: Uint8Array[] = [];
  let pending = windowBytes;
  const deflateUpTo = (end: number): void => {
    if (end === pending) return;
    const dictionary = pending === 0 ? undefined : data.subarray(Math.max(0, pending - 32768), pending);
    const stream = new Deflate({ level: LEVEL, mem: 4, dictionary }, (block) => output.push(block));
    stream.push(data.subarray(pending, end));
    stream.flush(true);
  };
  for (let at = windowBytes; at + PROBE_BYTES <= data.length; at += PROBE_BYTES) {
    const probe = data.subarray(at, at + PROBE_BYTES);
    if (!looksCompressed(probe)) continue;
    deflateUpTo(at);
    output.push(STORED_BLOCK_HEADER, probe);
    pending = at + PROBE_BYTES;
  }
  deflateUpTo(data.length);
  return Buffer.concat(output);
}

const STORED_BLOCK_HEADER = Uint8Array.of(
  0,
  PROBE_BYTES & 0xff,
  PROBE_BYTES >> 8,
  ~PROBE_BYTES & 0xff,
  (~PROBE_BYTES >> 8) & 0xff,
);
const SAMPLE_STRIDE = 7;
const counts = new Uint16Array(256);

/** Media and archives use all byte values about equally, and deflating them costs time for nothing. */
function looksCompressed(probe: Uint8Array): boolean {
  counts.fill(0);
  let samples = 0;
  let equalPairs = 0;
  for (let at = 0; at < probe.length; at += SAMPLE_STRIDE, samples++) {
    const byte = probe[at] as number;
    equalPairs += counts[byte] as number;
    counts[byte] = (counts[byte] as number) + 1;
  }
  // In random bytes one pair in 256 is equal; allow up to one in 200.
  return equalPairs * 200 < (samples * (samples - 1)) / 2;
}
