import { type Inflated, inflateAtMost } from '../../archive/inflate.js';
import { sha256 } from '../../core/bytes.js';
import { LIMITS } from '../../core/limits.js';
import type { UnreadPart } from '../context.js';

/** A piece of a container or a document. A `place` ends a message: "on page 3". */
export type Member =
  | { kind: 'file'; name: string; bytes: Buffer }
  /** Headers, comments and whatever else lies between the files. It is searched for strings. */
  | { kind: 'framing'; bytes: Buffer }
  /** Data of a PDF that may be in no use, and may be misread. Only what is certain to be a leak counts in it. */
  | { kind: 'stream'; bytes: Buffer }
  | { kind: 'text'; place: string; text: string }
  /** The name of someone who wrote or edited the document. */
  | { kind: 'author'; place: string; text: string }
  /** Where on earth a picture was taken. */
  | { kind: 'position'; place: string; text: string }
  /** What no reader turns into text. It is named, and does not block. */
  | { kind: 'unread'; part: UnreadPart }
  | Unreadable;

/** Why content was not scanned: it is damaged, it is past a limit, or we have no key or no reader for it. */
export type Cause = 'damage' | 'limit' | 'sealed';

/** Content that was skipped. It always holds the release. */
export interface Unreadable {
  kind: 'unreadable';
  cause: Cause;
  reason: string;
}

export function unreadable(cause: Cause, reason: string): Unreadable {
  return { kind: 'unreadable', cause, reason };
}

/** Two members with the same content give the same findings. */
export function contentOf(member: Member): string {
  if ('text' in member) return `${member.kind} ${member.text}`;
  return 'bytes' in member ? sha256(member.bytes) : JSON.stringify(member);
}

export const DAMAGED: Unreadable = unreadable('damage', 'it is damaged');
export const ENCRYPTED: Unreadable = unreadable('sealed', 'it is encrypted');
export const TOO_LARGE: Unreadable = unreadable('limit', 'it unpacks to too much');
export const TOO_DEEP: Unreadable = unreadable('limit', 'it is nested too deeply');
export const PIXELS: Member = { kind: 'unread', part: 'pixels' };

/** Documentation shows the first characters of an encoded archive. Below this size, one that is cut short is taken for that. */
export const SHORTEST_CONTAINER = 96;

/** What a reader knows of one stream's size once it is inflated. */
interface StreamSize {
  most?: number;
  expected?: number;
}

/** What one file may unpack to, all levels together. It grows with the file, so time stays linear in the input. */
export class Allowance {
  #left: number;

  constructor(fileBytes: number) {
    this.#left = Math.min(LIMITS.fileBytes, 256 * 1024 + 200 * fileBytes);
  }

  /** Counts what a reader makes by other means than inflating. False once there is too much. */
  spend(bytes: number): boolean {
    this.#left -= bytes;
    return this.#left >= 0;
  }

  /** For a zlib stream, which is deflate behind a header of two bytes. */
  inflateZlib(stream: Buffer, size?: StreamSize): Inflated | Member {
    return this.inflate(stream.subarray(2), size);
  }

  inflate(deflated: Buffer, { most = Infinity, expected }: StreamSize = {}): Inflated | Member {
    const result = this.#left > 0 ? inflateAtMost(deflated, Math.min(this.#left, most), expected) : 'too-large';
    // A failure may have cost the whole allowance, and there could be thousands more like it.
    this.#left = typeof result === 'string' ? 0 : this.#left - result.bytes.length;
    if (result === 'too-large') return TOO_LARGE;
    return result === 'damaged' ? DAMAGED : result;
  }
}
