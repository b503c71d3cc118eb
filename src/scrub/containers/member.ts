import { type Inflated, inflateAtMost } from '../../archive/inflate.js';
import { sha256 } from '../../core/bytes.js';
import { LIMITS } from '../../core/limits.js';
import type { UnreadPart } from '../context.js';

/**
 * A piece of a container or document, as a reader hands it to the scan. `place` is appended to a finding's message, for
 * example "on page 3".
 */
export type Member =
  | { kind: 'file'; name: string; bytes: Buffer }
  /** Headers, comments and whatever else lies between the files. It is searched for strings. */
  | { kind: 'framing'; bytes: Buffer }
  /**
   * A raw PDF stream, which may be unused and may be decoded wrongly. Only matches that cannot be chance count in it.
   */
  | { kind: 'stream'; bytes: Buffer }
  | { kind: 'text'; place: string; text: string }
  /** The name of someone who wrote or edited the document. */
  | { kind: 'author'; place: string; text: string }
  /** The GPS position at which a picture was taken. */
  | { kind: 'position'; place: string; text: string }
  /** Content that cannot be turned into text, such as pixels. The summary mentions it, but it does not block. */
  | { kind: 'unread'; part: UnreadPart }
  | Unreadable;

/** Why content was not scanned. "sealed" means that it is encrypted, or in a format that we cannot open. */
export type Cause = 'damage' | 'limit' | 'sealed';

/** Content that was skipped. It is always reported as an error. */
export interface Unreadable {
  kind: 'unreadable';
  cause: Cause;
  reason: string;
}

export function unreadable(cause: Cause, reason: string): Unreadable {
  return { kind: 'unreadable', cause, reason };
}

/** A key for comparing members. Two members with the same key give the same findings. */
export function contentOf(member: Member): string {
  if ('text' in member) return `${member.kind} ${member.text}`;
  return 'bytes' in member ? sha256(member.bytes) : JSON.stringify(member);
}

export const DAMAGED: Unreadable = unreadable('damage', 'it is damaged');
export const ENCRYPTED: Unreadable = unreadable('sealed', 'it is encrypted');
export const TOO_LARGE: Unreadable = unreadable('limit', 'it unpacks to too much data');
export const TOO_DEEP: Unreadable = unreadable('limit', 'it is nested too deeply');
export const PIXELS: Member = { kind: 'unread', part: 'pixels' };

/**
 * Documentation often shows only the first characters of an encoded archive. An incomplete archive below this size is
 * treated as such an excerpt, and not as damaged.
 */
export const SHORTEST_CONTAINER = 96;

/** The limit on one stream's inflated size, and an estimate of that size. */
interface StreamSize {
  most?: number;
  expected?: number;
}

/**
 * The number of bytes that one file may unpack to, over all levels of nesting. It is proportional to the file's size,
 * so a zip bomb cannot make the scan slow.
 */
export class Allowance {
  #left: number;

  constructor(fileBytes: number) {
    this.#left = Math.min(LIMITS.fileBytes, 256 * 1024 + 200 * fileBytes);
  }

  /** Deducts bytes that a reader produced without inflating. Returns false once the allowance is used up. */
  spend(bytes: number): boolean {
    this.#left -= bytes;
    return this.#left >= 0;
  }

  /** Inflates a zlib stream, which is deflate data after a header of two bytes (RFC 1950). */
  inflateZlib(stream: Buffer, size?: StreamSize): Inflated | Member {
    return this.inflate(stream.subarray(2), size);
  }

  inflate(deflated: Buffer, { most = Infinity, expected }: StreamSize = {}): Inflated | Member {
    const result = this.#left > 0 ? inflateAtMost(deflated, Math.min(this.#left, most), expected) : 'too-large';
    // A failure uses up the allowance, because it may have cost that much work and thousands more could follow.
    this.#left = typeof result === 'string' ? 0 : this.#left - result.bytes.length;
    if (result === 'too-large') return TOO_LARGE;
    return result === 'damaged' ? DAMAGED : result;
  }
}
