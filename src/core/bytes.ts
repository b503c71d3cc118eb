import { createHash } from 'node:crypto';
import { MIB } from './limits.js';

/** Bytes that can be read in pieces, so that they need not all be in memory. A Buffer also fits this interface. */
export interface ByteSource {
  readonly length: number;
  /** Returns fewer bytes than requested if `end` lies past the end of the data. */
  subarray(start: number, end: number): Buffer;
}

const SLICE_BYTES = 2 * MIB;

export function* slicesOf(source: ByteSource, start = 0): Generator<Buffer> {
  for (let at = start; at < source.length; at += SLICE_BYTES) yield source.subarray(at, at + SLICE_BYTES);
}

// The report validator includes this function and runs on Node 18, which has no `crypto.hash`.
export function sha256(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex');
}

export function sha256OfPieces(pieces: Iterable<Uint8Array>): string {
  const whole = createHash('sha256');
  for (const piece of pieces) whole.update(piece);
  return whole.digest('hex');
}
