import { Header } from 'tar/header';
import { Pax } from 'tar/pax';
import { ARCHIVE_TIME } from '../core/release-names.js';
import { type PackFile, sharedAllocator } from '../core/tree.js';
import { BLOCK } from './tar-header.js';

export const END_OF_TAR: Buffer = Buffer.alloc(2 * BLOCK);

/**
 * Writes files as tar entries, with a fixed owner and time. The result is a list of pieces, so no file is copied.
 * Headers and padding are in shared memory, so that they are not copied on their way to another thread.
 */
export function tarEntries(top: string, files: readonly PackFile[]): Buffer[] {
  const allocate = sharedAllocator();
  const pieces: Buffer[] = [];
  let padding = 0;
  for (const file of files) {
    // A header shares a piece with the padding of the file before it, since fewer pieces are quicker to send.
    const framing = allocate(padding + BLOCK);
    const extension = writeHeader(`${top}/${file.path}`, file, framing.subarray(padding));
    if (extension) pieces.push(framing.subarray(0, padding), extension, framing.subarray(padding), file.bytes);
    else pieces.push(framing, file.bytes);
    padding = -file.bytes.length & (BLOCK - 1);
  }
  return [...pieces, allocate(padding)].filter((piece) => piece.length > 0);
}

/** Fills in a file's header. Returns the pax extension that must precede it, if the path needs one. */
function writeHeader(path: string, file: PackFile, block: Buffer): Buffer | undefined {
  const header = new Header();
  Object.assign(header, {
    path,
    size: file.bytes.length,
    mode: file.executable ? 0o755 : 0o644,
    uid: 0,
    gid: 0,
    mtime: ARCHIVE_TIME,
  });
  const needsPax = header.encode(block);
  return needsPax ? new Pax({ path, mtime: ARCHIVE_TIME }).encode() : undefined;
}
