import { BLOCK } from '../../archive/tar-header.js';
import { textOf } from '../../core/text.js';
import { DAMAGED, type Member } from './member.js';

function field(header: Buffer, start: number, length: number): string {
  return textOf(header.subarray(start, start + length)).split('\0', 1)[0] as string;
}

/**
 * Splits a tar file for the scrub into its files and the headers and padding between them (`framing`). Nothing stays
 * hidden, even if other programs would split the file differently. Long names and extended headers are scanned as
 * ordinary files.
 */
export function* tarMembers(bytes: Buffer): Generator<Member> {
  let at = 0;
  while (at + BLOCK <= bytes.length) {
    const header = bytes.subarray(at, at + BLOCK);
    if (header.toString('latin1', 257, 262) !== 'ustar') {
      if (header.some((byte) => byte !== 0)) break;
      at += BLOCK;
      continue;
    }
    const size = Number.parseInt(field(header, 124, 12).trim() || '0', 8);
    const end = at + BLOCK + size;
    if (!(size >= 0 && end <= bytes.length)) {
      yield DAMAGED;
      break;
    }
    const next = at + BLOCK + Math.ceil(size / BLOCK) * BLOCK;
    yield { kind: 'framing', bytes: Buffer.concat([header, bytes.subarray(end, next)]) };
    yield { kind: 'file', name: field(header, 0, 100), bytes: bytes.subarray(at + BLOCK, end) };
    at = next;
  }
  // If no entry could be read, the first byte is dropped, so that the rest is not taken for the same tar file again.
  if (at < bytes.length) yield { kind: 'file', name: '', bytes: bytes.subarray(Math.max(at, 1)) };
}
