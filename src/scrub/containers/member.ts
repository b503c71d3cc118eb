import { type Inflated, inflateAtMost } from '../../archive/inflate.js';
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

  inflate(deflated: Buffer): Inflated | Member {
    const result = this.#left > 0 ? inflateAtMost(deflated, this.#left) : 'too-large';
    // A failure may have cost the whole allowance, and there could be thousands more like it.
    this.#left = typeof result === 'string' ? 0 : this.#left - result.bytes.length;
    if (result === 'too-large') return TOO_LARGE;
    return result === 'damaged' ? DAMAGED : result;
  }
}
