import { constants, crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import { type ByteSource, slicesOf } from '../core/bytes.js';
import { MIB } from '../core/limits.js';
import { endsAt, Refusal } from './refusal.js';

// The layout is that of RFC 1952.
export const FIXED_HEADER = 10;
export const TRAILER = 8;
const FLAG = { headerCrc: 2, extra: 4, name: 8, comment: 16, reserved: 0xe0 } as const;
const LONGEST_NAME = 4096;

export interface GzipHeader {
  /** The original file name, which Python and gzip itself record. */
  name: string;
  length: number;
}

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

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
    throw new Refusal('archive/hidden-data', 'the name in the gzip header is too long to be one');
  if (length > bytes.length) throw new Refusal('archive/truncated');
  if (flags & FLAG.headerCrc && bytes.readUInt16LE(length - 2) !== (crc32(bytes.subarray(0, length - 2)) & 0xffff))
    throw new Refusal('archive/corrupt', 'the gzip header is damaged');
  const nameEnd = flags & FLAG.name ? bytes.indexOf(0, FIXED_HEADER) : FIXED_HEADER;
  return { name: bytes.toString('latin1', FIXED_HEADER, nameEnd), length };
}

/** Where the data starts, or 0 if the header never ends. */
export function gzipHeaderEnd(bytes: Buffer): number {
  if (bytes.length < FIXED_HEADER + 2) return 0;
  const flags = bytes.readUInt8(3);
  let at = flags & FLAG.extra ? FIXED_HEADER + 2 + bytes.readUInt16LE(FIXED_HEADER) : FIXED_HEADER;
  for (const field of [FLAG.name, FLAG.comment]) if (flags & field && at > 0) at = bytes.indexOf(0, at) + 1;
  return at > 0 && flags & FLAG.headerCrc ? at + 2 : at;
}

/**
 * Hands over the one gzip member piece by piece, and gives its length. Node's gunzip cannot do this job: it reads on
 * into further members without saying so.
 */
export async function inflateMember(bytes: ByteSource, start: number, take: (piece: Buffer) => void): Promise<number> {
  let crc = 0;
  let length = 0;
  const used = await inflate(bytes, start, (piece) => {
    crc = crc32(piece, crc);
    length += piece.length;
    take(piece);
  });
  checkTrailer(bytes.subarray(start + used, start + used + TRAILER), crc, length);
  checkNothingFollows(bytes, start + used + TRAILER);
  return length;
}

function inflate(bytes: ByteSource, start: number, take: (piece: Buffer) => void): Promise<number> {
  // Starting zlib's thread takes longer than inflating a small archive. The stream below says what is wrong with a bad one.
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
    // Deferred, so that zlib is at work on the next piece meanwhile. The outcome waits for the last one.
    inflater.on('data', (piece: Buffer) => Promise.resolve(piece).then(take).catch(stop));
    inflater.on('error', ({ code }: NodeJS.ErrnoException) =>
      setImmediate(reject, new Refusal(code === 'Z_BUF_ERROR' ? 'archive/truncated' : 'archive/corrupt')),
    );
    inflater.on('end', () => setImmediate(resolve, inflater.bytesWritten));
    const slices = slicesOf(bytes, start);
    // zlib stops taking bytes where the member ends.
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
  /** How many bytes of the input the stream took. */
  used: number;
}

/** Output up to the expected size is made in one piece, and is not copied. */
export function inflateAtMost(data: Buffer, limit: number, expected?: number): Inflated | 'too-large' | 'damaged' {
  const chunkSize = expected === undefined ? constants.Z_DEFAULT_CHUNK : expected + constants.Z_MIN_CHUNK;
  try {
    const result = inflateRawSync(data, { maxOutputLength: Math.max(limit, 1), chunkSize, info: true });
    const { buffer, engine } = result as unknown as { buffer: Buffer; engine: { bytesWritten: number } };
    return { bytes: buffer, used: engine.bytesWritten };
  } catch (error) {
    return error instanceof RangeError ? 'too-large' : 'damaged';
  }
}

/** As much as a stream that is cut short gives, or nothing if it is damaged. It sets no limit, so the stream must be short. */
export function inflateStart(data: Buffer): Buffer {
  try {
    return inflateRawSync(data, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return Buffer.alloc(0);
  }
}
