import { NO_LOCAL_KNOWLEDGE } from '../../model/hygiene.js';
import type { Mask } from '../../model/outcome.js';
import { createScanner } from '../../scrub/scanner.js';

/** The mask for a file that belongs to no pack, and so has no private list. */
export function secretMask(): Mask {
  return createScanner({ local: NO_LOCAL_KNOWLEDGE, authors: [], unmodifiedFolders: [] }).mask;
}
