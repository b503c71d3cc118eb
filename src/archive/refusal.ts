import type { ByteSource } from '../core/bytes.js';
import { type Code, finding, type RawFinding } from '../core/finding.js';

/** A fault past which the archive cannot be followed. */
export class Refusal extends Error {
  readonly code: Code;
  readonly detail: string | undefined;
  readonly path: string;

  constructor(code: Code, detail?: string, path = '') {
    super(detail ?? code);
    this.code = code;
    this.detail = detail;
    this.path = path;
  }

  get finding(): RawFinding {
    return finding(this.code, this.path, { message: this.detail });
  }
}

export function conflict(detail: string, path?: string): Refusal {
  return new Refusal('archive/conflicting-headers', detail, path);
}

const ZEROS = Buffer.alloc(512);
const TAPE_RECORD = 10_240;

export function isZero(bytes: Buffer, start = 0, end: number = bytes.length): boolean {
  for (let at = start; at < end; at += ZEROS.length) {
    const length = Math.min(ZEROS.length, end - at);
    if (ZEROS.compare(bytes, at, at + length, 0, length) !== 0) return false;
  }
  return true;
}

/** Whether nothing follows but the zeros with which bsdtar fills its last record when it writes to a pipe. */
export function endsAt(bytes: ByteSource, end: number): boolean {
  const rest = bytes.subarray(end, end + TAPE_RECORD);
  return rest.length === 0 || (bytes.length % TAPE_RECORD === 0 && rest.length < TAPE_RECORD && isZero(rest));
}
