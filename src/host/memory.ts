import { MIB } from '../core/limits.js';
import { IS_EXECUTABLE } from './installation.js';

declare const Bun: { gc(synchronously: boolean): void };

const COLLECT_AFTER = 3 * MIB;
/** A collection runs in the background, unless so much must be freed before more is allocated. */
const WAIT_FOR = 8 * MIB;
let discarded = 0;

/**
 * Says that this thread has made about this much garbage, such as the decoded copy of a file. Bun lets garbage grow to
 * a multiple of the memory in use before it collects, and a pack's content counts as in use. So the executable asks for
 * a collection now and then, which keeps memory within its bound and lets the same pages be used again.
 */
export function noteGarbage(bytes: number): void {
  discarded += bytes;
  if (!IS_EXECUTABLE || discarded < COLLECT_AFTER) return;
  discarded = 0;
  Bun.gc(bytes >= WAIT_FOR);
}
