import type { Member } from '../containers/member.js';
import { type Format, formatOf } from '../formats.js';

const COMPRESSED: readonly Format[] = ['zip', 'gzip', 'sealed', 'pdf'];

export function isCompressed(format: Format): boolean {
  return COMPRESSED.includes(format);
}

/**
 * A member for bytes of unknown and perhaps incomplete content. Compressed formats are opened, and anything else is
 * searched for strings.
 */
export function blobMember(name: string, bytes: Buffer): Member {
  return isCompressed(formatOf(bytes)) ? { kind: 'file', name, bytes } : { kind: 'framing', bytes };
}
