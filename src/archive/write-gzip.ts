import { crc32 } from 'node:zlib';
import { EMPTY_FINAL_BLOCK } from './deflate.js';

// A gzip header (RFC 1952) for deflate data, with no flags, no time and "unknown" as the operating system.
const HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);

/** The last 8 bytes of a gzip file: the CRC-32 and the length of the uncompressed data. */
export function gzipTrailer(pieces: readonly Uint8Array[]): Uint8Array {
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(pieces.reduce((sum, piece) => crc32(piece, sum), 0));
  trailer.writeUInt32LE(
    pieces.reduce((sum, piece) => sum + piece.length, 0),
    4,
  );
  return trailer;
}

/** Joins the compressed chunks into the pieces of one gzip file. */
export function gzipMember(deflated: readonly Uint8Array[], trailer: Uint8Array): Uint8Array[] {
  return [HEADER, ...deflated, EMPTY_FINAL_BLOCK, trailer];
}
