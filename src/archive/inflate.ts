import { constants, crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import { type ByteSource, slicesOf } from '../core/bytes.js';
import { MIB } from '../core/limits.js';
import { noteGarbage } from '../host/memory.js';
import { endsAt, Refusal } from './refusal.js';

// The layout of a gzip file is defined in RFC 1952, section 2.3.
export const FIXED_HEADER = 10;
export const TRAILER = 8;
const FLAG = { headerCrc: 2, extra: 4, name: 8, comment: 16, reserved: 0xe0 } as const;
const LONGEST_NAME = 4096;
/** A collection in the background does not free zlib's output, so it is reported in amounts that are waited for. */
const FREED_AT_ONCE = 32 * MIB;

export interface GzipHeader {
  /** The name of the file that was compressed. Python and the gzip program both record it. */
  name: string;
  length: number;
}

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Reads the gzip header. It refuses a comment or an extra field, since data could be hidden there. */
export function readGzipHeader(source: ByteSource): GzipHeader {
  const bytes = source.subarray(0, 2 * LONGEST_NAME);
  if (bytes.length < FIXED_HEADER + TRAILER) throw new Refusal('archive/truncated');
  const flags = bytes.readUInt8(3);
  if (bytes[2] !== 8 || flags & FLAG.reserved) throw new Refusal('archive/corrupt', 'the gzip header is damaged');
  if (flags & (FLAG.extra | FLAG.comment))
    throw new Refusal('archive/hidden-data', 'the gzip header carries a comment or an extra field');
  const length = gzipHeaderEnd(bytes);
  if (length === 0 && bytes.length <= LONGEST_NAME) throw new Refusal('archive/truncated');
  if (length === 0 || length > LONGEST_NAME)
    throw new Refusal('archive/hidden-data', 'the file name in the gzip header is too long to be a real name');
  if (length > bytes.length) throw new Refusal('archive/truncated');
  if (flags & FLAG.headerCrc && bytes.readUInt16LE(length - 2) !== (crc32(bytes.subarray(0, length - 2)) & 0xffff))
    throw new Refusal('archive/corrupt', 'the gzip header is damaged');
  const nameEnd = flags & FLAG.name ? bytes.indexOf(0, FIXED_HEADER) : FIXED_HEADER;
  return { name: bytes.toString('latin1', FIXED_HEADER, nameEnd), length };
}

/** Returns the offset at which the compressed data starts, or 0 if the header has no end. */
export function gzipHeaderEnd(bytes: Buffer): number {
  if (bytes.length < FIXED_HEADER + 2) return 0;
  const flags = bytes.readUInt8(3);
  let at = flags & FLAG.extra ? FIXED_HEADER + 2 + bytes.readUInt16LE(FIXED_HEADER) : FIXED_HEADER;
  for (const field of [FLAG.name, FLAG.comment]) if (flags & field && at > 0) at = bytes.indexOf(0, at) + 1;
  return at > 0 && flags & FLAG.headerCrc ? at + 2 : at;
}

/**
 * Decompresses one gzip member, passes each piece of output to `take`, and returns the total length. It refuses a file
 * in which anything follows that member. Node's gunzip cannot be used here, because it silently continues into further
 * members.
 */
export async function inflateMember(bytes: ByteSource, start: number, take: (piece: Buffer) => void): Promise<number> {
  let crc = 0;
  let length = 0;
  const used = await inflate(bytes, start, (piece) => {
    crc = crc32(piece, crc);
    take(piece);
    if ((length % FREED_AT_ONCE) + piece.length >= FREED_AT_ONCE) noteGarbage(FREED_AT_ONCE);
    length += piece.length;
  });
  checkTrailer(bytes.subarray(start + used, start + used + TRAILER), crc, length);
  checkNothingFollows(bytes, start + used + TRAILER);
  return length;
}

/** Decompresses the deflate stream at `start`, and returns the number of compressed bytes that it took up. */
function inflate(bytes: ByteSource, start: number, take: (piece: Buffer) => void): Promise<number> {
  // A small archive is decompressed in one call, which is quicker than starting zlib's thread. If that call fails, the
  // streaming code below runs and reports the exact fault.
  const whole = bytes.length < MIB / 8 ? inflateAtMost(bytes.subarray(start, bytes.length), MIB) : 'too-large';
  if (typeof whole !== 'string') {
    take(whole.bytes);
    return Promise.resolve(whole.used);
  }
  const inflater = createInflateRaw({ chunkSize: MIB });
  return new Promise((resolve, reject) => {
    const stop = (error: unknown): void => {
      reject(error);
      inflater.destroy();
    };
    // `take` is deferred so that zlib can work on the next piece in the meantime. The handlers below use
    // `setImmediate`, so the promise settles only after the last piece has been taken.
    inflater.on('data', (piece: Buffer) => Promise.resolve(piece).then(take).catch(stop));
    inflater.on('error', ({ code }: NodeJS.ErrnoException) =>
      setImmediate(reject, new Refusal(code === 'Z_BUF_ERROR' ? 'archive/truncated' : 'archive/corrupt')),
    );
    inflater.on('end', () => setImmediate(resolve, inflater.bytesWritten));
    const slices = slicesOf(bytes, start);
    // zlib stops consuming bytes at the end of the member, so feeding stops once it has consumed fewer than it was
    // given.
    const feed = (fed: number): void => {
      const slice = inflater.bytesWritten === fed ? slices.next().value : undefined;
      if (slice)
        inflater.write(
          slice,
          (error) =>
            error ||
            Promise.resolve(fed + slice.length)
              .then(feed)
              .catch(stop),
        );
      else inflater.end();
    };
    feed(0);
  });
}

function checkTrailer(trailer: Buffer, crc: number, length: number): void {
  if (trailer.length < TRAILER) throw new Refusal('archive/truncated');
  if (trailer.readUInt32LE(0) !== crc || trailer.readUInt32LE(4) !== length)
    throw new Refusal('archive/corrupt', "the content does not match gzip's checksum");
}

function checkNothingFollows(bytes: ByteSource, end: number): void {
  if (endsAt(bytes, end)) return;
  const isMember = isGzip(bytes.subarray(end, end + 2));
  throw new Refusal(
    'archive/data-after-gzip',
    isMember ? 'a second gzip member follows the first, which some tools read and others ignore' : undefined,
  );
}

export interface Inflated {
  bytes: Buffer;
  /** The number of input bytes that the deflate stream took up. */
  used: number;
}

/**
 * Decompresses a deflate stream whose output may be at most `limit` bytes. If the size is known, pass it as `expected`:
 * the output is then written to a single buffer and needs no copying.
 */
export function inflateAtMost(data: Buffer, limit: number, expected?: number): Inflated | 'too-large' | 'damaged' {
  const chunkSize =
    expected === undefined ? constants.Z_DEFAULT_CHUNK : Math.min(expected, limit) + constants.Z_MIN_CHUNK;
  try {
    const result = inflateRawSync(data, { maxOutputLength: Math.max(limit, 1), chunkSize, info: true });
    const { buffer, engine } = result as unknown as { buffer: Buffer; engine: { bytesWritten: number } };
    return { bytes: buffer, used: engine.bytesWritten };
  } catch (error) {
    return error instanceof RangeError ? 'too-large' : 'damaged';
  }
}

/**
 * Decompresses as much as possible of a deflate stream that has been cut short. Returns an empty buffer if the stream
 * is damaged. The output has no limit, so the caller must pass only a short stream.
 */
export function inflateTruncated(data: Buffer): Buffer {
  try {
    return inflateRawSync(data, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return Buffer.alloc(0);
  }
}
