import { createHash } from 'node:crypto';
import { type ByteSource, sha256OfPieces, slicesOf } from '../core/bytes.js';
import type { RawFinding } from '../core/finding.js';
import { LIMITS, MIB } from '../core/limits.js';
import { byteSize } from '../core/text.js';
import { FileTree, type PackFile, sharedAllocator } from '../core/tree.js';
import type { Allocator } from './entry.js';
import { inflateMember, isGzip, readGzipHeader } from './inflate.js';
import { expectedFile, layOut } from './layout.js';
import { readZip, type ZipContents } from './read-zip.js';
import { Refusal } from './refusal.js';
import { BLOCK, hasTarMagic } from './tar-header.js';
import { TarStream } from './tar-stream.js';
import { SIGNATURE } from './zip-records.js';

/** Hermes imports only `tgz` (hermes_cli/profiles.py). A `.skill` file is a `zip`. */
export type ArchiveFormat = 'tgz' | 'tar' | 'zip';

export interface ArchiveContents {
  /** Undefined if the file is in none of these formats, or is too large to be read. */
  format: ArchiveFormat | undefined;
  /** The name of the top folder. It is undefined for a zip that has its files at the root. */
  top: string | undefined;
  /** The files. Their bytes are in shared memory, so worker threads can read them without a copy. */
  tree: FileTree;
  /**
   * The SHA-256 of the uncompressed tar, which stays the same if it is compressed again. For a zip, that of the file.
   */
  tarDigest: () => string;
  /** Text from the headers, which no extractor shows. The scrub scans it, and reports it under `HEADERS_PATH`. */
  headerText: string;
  findings: RawFinding[];
  /** False if the archive could not be read well enough for any other check to run. */
  readable: boolean;
}

export const HEADERS_PATH = '(archive headers)';

/** The limit on the content, plus room for the headers and padding of the largest number of files allowed. */
const LARGEST_ARCHIVE = LIMITS.totalBytes + 64 * MIB;
/**
 * An archive above this size is first read once without keeping its content, to check the limits. Otherwise the archive
 * and its content together could take over 1 GiB of memory before a limit was reached.
 */
const TWO_PASS_SIZE = 256 * MIB;

/** The number of bytes that `archiveFormat` needs from the start of a file. */
export const FORMAT_BYTES: number = BLOCK;

/** Identifies the format from the first bytes of a file. The rest of the file may still be damaged. */
export function archiveFormat(bytes: ByteSource): ArchiveFormat | undefined {
  const start = bytes.subarray(0, FORMAT_BYTES);
  const signature = start.toString('latin1', 0, 4);
  if (isGzip(start)) return 'tgz';
  if (signature === SIGNATURE.local || signature === SIGNATURE.end) return 'zip';
  return hasTarMagic(start) ? 'tar' : undefined;
}

/**
 * Reads a .tgz, .tar or .zip archive into memory. It accepts only what all common extractors would read in the same
 * way, so the files that we check are the files that a user gets. scripts/fuzz-archives tests that against GNU tar,
 * bsdtar, unzip and Python. A damaged or unsafe archive gives findings, never an exception.
 *
 * `onFile` gets each file of a .tgz as soon as it is decompressed, before the archive is known to be sound.
 */
export async function readArchive(bytes: ByteSource, onFile?: OnFile): Promise<ArchiveContents> {
  const format = archiveFormat(bytes);
  if (format === undefined) return refused(notAnArchive(bytes));
  try {
    if (bytes.length > TWO_PASS_SIZE) await READERS[format](bytes, scratchSpace());
    const read = await READERS[format](bytes, sharedAllocator(), onFile);
    const { entries, headerText, findings: remarks = [], digest } = read;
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

/** Returns the result for a file that is too large to load, or undefined if its size is acceptable. */
export function refuseOversize(size: number): ArchiveContents | undefined {
  if (size <= LARGEST_ARCHIVE) return undefined;
  return refused(new Refusal('archive/limit', `the archive is over ${byteSize(LARGEST_ARCHIVE)}`));
}

function refused({ finding }: Refusal, format?: ArchiveFormat): ArchiveContents {
  // Findings give paths relative to the top folder. A zip may have no top folder, so its paths are left whole.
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
type OnFile = (file: PackFile) => void;
type Reader = (bytes: ByteSource, allocate: Allocator, onFile?: OnFile) => Entries | Promise<Entries>;

const READERS: Readonly<Record<ArchiveFormat, Reader>> = {
  tgz: readTgz,
  tar: readTar,
  zip: (bytes, allocate) => readZip(bytes, allocate),
};

async function readTgz(bytes: ByteSource, allocate: Allocator, onFile?: OnFile): Promise<Entries> {
  const { name, length } = readGzipHeader(bytes);
  const stream = new TarStream(allocate);
  stream.headerText.add(name);
  const hash = createHash('sha256');
  await inflateMember(bytes, length, (piece) => {
    const known = stream.entries.length;
    stream.write(piece);
    if (onFile) for (const entry of stream.entries.slice(known)) onFile(expectedFile(entry));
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

/** An allocator that reuses one buffer for every file, for a pass that does not keep the content. */
function scratchSpace(): Allocator {
  const space = Buffer.allocUnsafe(LIMITS.fileBytes);
  return (size) => space.subarray(0, size);
}
