import type { Member } from '../containers/member.js';
import { type Format, formatOf } from '../formats.js';

const COMPRESSED: readonly Format[] = ['zip', 'gzip', 'sealed', 'pdf'];

export function isCompressed(format: Format): boolean {
  return COMPRESSED.includes(format);
}

/** Bytes that may be anything, or a piece of it. They are searched for strings, and opened only if those would show nothing. */
export function blobMember(name: string, bytes: Buffer): Member {
  return isCompressed(formatOf(bytes)) ? { kind: 'file', name, bytes } : { kind: 'framing', bytes };
}
