import { Header } from 'tar/header';
import { Pax } from 'tar/pax';
import { ARCHIVE_TIME } from '../core/release-names.js';
import type { PackFile } from '../core/tree.js';
import { BLOCK } from './tar-header.js';

export const END_OF_TAR: Buffer = Buffer.alloc(2 * BLOCK);

/** Writes files as tar entries, with a fixed owner and time. The result is a list of pieces, so no file is copied. */
export function tarEntries(top: string, files: readonly PackFile[]): Buffer[] {
  const headers = Buffer.alloc(files.length * BLOCK);
  const pieces = files.flatMap((file, index) => [
    ...headerPieces(`${top}/${file.path}`, file, headers.subarray(index * BLOCK, (index + 1) * BLOCK)),
    file.bytes,
    END_OF_TAR.subarray(0, -file.bytes.length & (BLOCK - 1)),
  ]);
  return pieces.filter((piece) => piece.length > 0);
}

function headerPieces(path: string, file: PackFile, block: Buffer): Buffer[] {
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
  return needsPax ? [new Pax({ path, mtime: ARCHIVE_TIME }).encode(), block] : [block];
}
