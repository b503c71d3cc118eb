import type { ByteSource } from '../core/bytes.js';
import { type Code, finding, type RawFinding } from '../core/finding.js';

/** Thrown at a fault after which the rest of an archive cannot be read. `readArchive` turns it into a finding. */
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

/** The refusal for headers that contradict each other, so that tools could extract different files. */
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

/**
 * Whether the archive ends at `end`. Zeros may follow up to a multiple of 10,240 bytes, because bsdtar pads its output
 * like that when it writes to a pipe.
 */
export function endsAt(bytes: ByteSource, end: number): boolean {
  const rest = bytes.subarray(end, end + TAPE_RECORD);
  return rest.length === 0 || (bytes.length % TAPE_RECORD === 0 && rest.length < TAPE_RECORD && isZero(rest));
}
