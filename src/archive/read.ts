import { createHash } from 'node:crypto';
import type { ByteSource } from '../core/bytes.js';
import type { RawFinding } from '../core/finding.js';
import { LIMITS, MIB } from '../core/limits.js';
import { byteSize } from '../core/text.js';
import { FileTree, sharedBuffer } from '../core/tree.js';
import { inflateMember, readGzipHeader } from './inflate.js';
import { layOut } from './layout.js';
import { Refusal } from './refusal.js';
import { TarStream } from './tar-stream.js';

export interface ArchiveContents {
  top: string | undefined;
  /** The files lie in memory that worker threads share. */
  tree: FileTree;
  /** The sha256 of the uncompressed tar, which survives recompression. */
  tarDigest: () => string;
  /** Text in the headers that no extractor shows, for the scrub to scan under `HEADERS_PATH`. */
  headerText: string;
  findings: RawFinding[];
  /** False when nothing else can be judged. */
  readable: boolean;
}

export const HEADERS_PATH = '(archive headers)';

/** The content limit, plus room for the headers and padding of the most files allowed. */
const LARGEST_ARCHIVE = LIMITS.totalBytes + 64 * MIB;
/** From here on, the archive and its content together could pass 1 GiB before a limit is met. */
const SURVEYED_FIRST = 256 * MIB;

/** Accepts only what every extractor reads alike. Faults in the bytes are findings, never exceptions. */
export async function readArchive(bytes: ByteSource): Promise<ArchiveContents> {
  try {
    if (bytes.length > SURVEYED_FIRST) await readStream(bytes, scratchSpace());
    const { stream, ...tar } = await readStream(bytes, sharedSpace());
    const { top, tree, findings } = layOut(stream.entries);
    const readable = tree.files.length > 0 && !findings.some(({ code }) => code === 'archive/limit');
    const headerText = String(stream.headerText);
    return { top, tree, ...tar, headerText, findings: findings.concat(stream.headerText.findings), readable };
  } catch (error) {
    if (error instanceof Refusal) return refused(error);
    throw error;
  }
}

/** The verdict on a file that is too large to be worth loading. */
export function refuseOversize(size: number): ArchiveContents | undefined {
  if (size <= LARGEST_ARCHIVE) return undefined;
  return refused(new Refusal('archive/limit', `the archive is over ${byteSize(LARGEST_ARCHIVE)}`));
}

function refused({ finding }: Refusal): ArchiveContents {
  const nothing = { top: undefined, tree: new FileTree(), tarDigest: () => '', headerText: '' };
  return { ...nothing, findings: [finding], readable: false };
}

type Allocator = (size: number) => Buffer;
type ReadStream = Pick<ArchiveContents, 'tarDigest'> & { stream: TarStream };

async function readStream(bytes: ByteSource, allocate: Allocator): Promise<ReadStream> {
  const { name, length } = readGzipHeader(bytes);
  const stream = new TarStream(allocate);
  stream.headerText.add(name);
  const hash = createHash('sha256');
  await inflateMember(bytes, length, (piece) => {
    stream.write(piece);
    hash.update(piece);
  });
  stream.end();
  return { stream, tarDigest: () => hash.copy().digest('hex') };
}

/** Every file overwrites the one before. */
function scratchSpace(): Allocator {
  const space = Buffer.allocUnsafe(LIMITS.fileBytes);
  return (size) => space.subarray(0, size);
}

/** Slabs grow with the content. Files start on a word boundary, where V8 copies into shared memory much faster. */
function sharedSpace(): Allocator {
  let slab = sharedBuffer(0);
  let total = 0;
  return (size) => {
    const aligned = Math.ceil(size / 8) * 8;
    total += aligned;
    if (aligned > slab.length) slab = sharedBuffer(Math.max(aligned, MIB / 8, Math.min(total, 16 * MIB)));
    const space = slab.subarray(0, size);
    slab = slab.subarray(aligned);
    return space;
  };
}
