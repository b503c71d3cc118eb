import { inflateRawSync } from 'node:zlib';
import { LIMITS } from '../../core/limits.js';

export type Member =
  | { kind: 'file'; name: string; bytes: Buffer }
  /** Headers, comments and whatever else lies between the files. */
  | { kind: 'framing'; bytes: Buffer }
  | { kind: 'unreadable'; reason: string };

export const DAMAGED: Member = { kind: 'unreadable', reason: 'it is damaged' };
const TOO_LARGE: Member = { kind: 'unreadable', reason: 'it unpacks to too much' };

/** What one file may unpack to, all levels together. It grows with the file, so time stays linear in the input. */
export class Allowance {
  #left: number;

  constructor(fileBytes: number) {
    this.#left = Math.min(LIMITS.fileBytes, 256 * 1024 + 200 * fileBytes);
  }

  /** The data and the number of input bytes that it took, or why there is none. */
  inflate(deflated: Buffer): { bytes: Buffer; used: number } | Member {
    if (this.#left <= 0) return TOO_LARGE;
    try {
      const result = inflateRawSync(deflated, { maxOutputLength: this.#left, info: true });
      const { buffer, engine } = result as unknown as { buffer: Buffer; engine: { bytesWritten: number } };
      this.#left -= buffer.length;
      return { bytes: buffer, used: engine.bytesWritten };
    } catch (error) {
      // A failure may have cost the whole allowance, and there could be thousands more like it.
      this.#left = 0;
      return error instanceof RangeError ? TOO_LARGE : DAMAGED;
    }
  }
}
