import type { Member } from '../containers/member.js';
import { type Format, formatOf } from '../formats.js';

const COMPRESSED: readonly Format[] = ['zip', 'gzip', 'sealed', 'pdf'];

export function isCompressed(format: Format): boolean {
  return COMPRESSED.includes(format);
}

/**
 * Tells the scrub how to read bytes from inside a document, whose content is unknown and perhaps incomplete. A
 * compressed format is opened as a `file`, and anything else is `framing`, which is only searched for strings.
 */
export function blobMember(name: string, bytes: Buffer): Member {
  return isCompressed(formatOf(bytes)) ? { kind: 'file', name, bytes } : { kind: 'framing', bytes };
}
