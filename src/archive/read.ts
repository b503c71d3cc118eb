import { createHash } from 'node:crypto';
import { type ByteSource, sha256OfPieces, slicesOf } from '../core/bytes.js';
import type { RawFinding } from '../core/finding.js';
import { LIMITS, MIB } from '../core/limits.js';
import { byteSize } from '../core/text.js';
import { FileTree, sharedAllocator } from '../core/tree.js';
import type { Allocator } from './entry.js';
import { inflateMember, isGzip, readGzipHeader } from './inflate.js';
import { layOut } from './layout.js';
import { readZip, type ZipContents } from './read-zip.js';
import { Refusal } from './refusal.js';
import { BLOCK, hasTarMagic } from './tar-header.js';
import { TarStream } from './tar-stream.js';
import { SIGNATURE } from './zip-records.js';

/** Hermes imports only `tgz`. A `.skill` file is a `zip`. */
export type ArchiveFormat = 'tgz' | 'tar' | 'zip';

export interface ArchiveContents {
  /** Undefined when the file is none of them, or too large to look at. */
  format: ArchiveFormat | undefined;
  /** A zip may have no top folder, and its files are then taken from its root. */
  top: string | undefined;
  /** The files lie in memory that worker threads share. */
  tree: FileTree;
  /** The sha256 of the uncompressed tar, which survives recompression. For a zip, that of the file. */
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

/** How much of a file `archiveFormat` needs. */
export const FORMAT_BYTES: number = BLOCK;

/** Tells the format from the first bytes of a file. It does not say that the rest is sound. */
export function archiveFormat(bytes: ByteSource): ArchiveFormat | undefined {
  const start = bytes.subarray(0, FORMAT_BYTES);
  const signature = start.toString('latin1', 0, 4);
  if (isGzip(start)) return 'tgz';
  if (signature === SIGNATURE.local || signature === SIGNATURE.end) return 'zip';
  return hasTarMagic(start) ? 'tar' : undefined;
}

/** Accepts only what every extractor reads alike. Faults in the bytes are findings, never exceptions. */
export async function readArchive(bytes: ByteSource): Promise<ArchiveContents> {
  const format = archiveFormat(bytes);
  if (format === undefined) return refused(notAnArchive(bytes));
  try {
    if (bytes.length > SURVEYED_FIRST) await READERS[format](bytes, scratchSpace());
    const { entries, headerText, findings: remarks = [], digest } = await READERS[format](bytes, sharedAllocator());
    const { top, tree, findings } = layOut(entries, format !== 'zip');
    return {
      format,
      top,
      tree,
      tarDigest: digest ?? (() => sha256OfPieces(slicesOf(bytes))),
      headerText: String(headerText),
      findings: findings.concat(headerText.findings, remarks),
      readable: tree.files.length > 0 && !findings.some(({ code }) => code === 'archive/limit'),
    };
  } catch (error) {
    if (error instanceof Refusal) return refused(error, format);
    throw error;
  }
}

/** The verdict on a file that is too large to be worth loading. */
export function refuseOversize(size: number): ArchiveContents | undefined {
  if (size <= LARGEST_ARCHIVE) return undefined;
  return refused(new Refusal('archive/limit', `the archive is over ${byteSize(LARGEST_ARCHIVE)}`));
}

function refused({ finding }: Refusal, format?: ArchiveFormat): ArchiveContents {
  // Paths are given below the top folder, but a refused zip may have had none.
  const path = format === 'zip' ? finding.path : finding.path.replace(/^(?:\.\/)*[^/]+\/(?=.)/s, '');
  const nothing = { top: undefined, tree: new FileTree(), tarDigest: () => '', headerText: '' };
  return { format, ...nothing, findings: [{ ...finding, path }], readable: false };
}

const OTHER_FORMATS: readonly (readonly [magic: string, name: string])[] = [
  ['BZh', 'bzip2 data'],
  ['\xfd7zXZ', 'xz data'],
  ['\x28\xb5\x2f\xfd', 'zstd data'],
  ['version https://git-lfs', 'a Git LFS pointer'],
  ['<', 'a web page'],
];

function notAnArchive(bytes: ByteSource): Refusal {
  const start = bytes.subarray(0, FORMAT_BYTES).toString('latin1');
  const kind = start === '' ? 'an empty file' : OTHER_FORMATS.find(([magic]) => start.startsWith(magic))?.[1];
  return new Refusal('archive/not-an-archive', kind && `this is ${kind}, not a .tgz, .tar or .zip archive`);
}

type Entries = Omit<ZipContents, 'findings'> & { findings?: RawFinding[]; digest?: () => string };
type Reader = (bytes: ByteSource, allocate: Allocator) => Entries | Promise<Entries>;

const READERS: Readonly<Record<ArchiveFormat, Reader>> = {
  tgz: readTgz,
  tar: readTar,
  zip: (...args) => readZip(...args),
};

async function readTgz(bytes: ByteSource, allocate: Allocator): Promise<Entries> {
  const { name, length } = readGzipHeader(bytes);
  const stream = new TarStream(allocate);
  stream.headerText.add(name);
  const hash = createHash('sha256');
  await inflateMember(bytes, length, (piece) => {
    stream.write(piece);
    hash.update(piece);
  });
  stream.end();
  return { entries: stream.entries, headerText: stream.headerText, digest: () => hash.copy().digest('hex') };
}

function readTar(bytes: ByteSource, allocate: Allocator): Entries {
  const stream = new TarStream(allocate);
  for (const slice of slicesOf(bytes)) stream.write(slice);
  stream.end();
  return stream;
}

/** Every file overwrites the one before. */
function scratchSpace(): Allocator {
  const space = Buffer.allocUnsafe(LIMITS.fileBytes);
  return (size) => space.subarray(0, size);
}
