import { crc32 } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';
import { joinPath } from '../core/paths.js';
import { ARCHIVE_TIME } from '../core/release-names.js';
import type { PackFile } from '../core/tree.js';
import { deflateFile } from './deflate.js';
import { FLAG, METHOD } from './zip-records.js';

const UNIX = 3;
// Bit 3 of an entry's flags says that its sizes follow its data. fflate sets it only in the local header, but a strict
// reader wants the central directory to agree. fflate shifts this value left by one.
const SIZES_FOLLOW = FLAG.descriptor >> 1;
// fflate writes the time as it reads in the local zone. A time without its "Z" is also parsed as local time, so the two
// conversions cancel out.
const LOCAL_TIME = ARCHIVE_TIME.toISOString().slice(0, -1);

/**
 * Writes the files as a zip, inside the folder `top`, or at the root if `top` is empty. The same files give the same
 * bytes in every time zone and on every Node version.
 */
export function zipFiles(top: string, files: readonly PackFile[]): Uint8Array {
  const pieces: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece);
  });
  for (const { path, bytes, executable } of files) {
    const entry: ZipInputFile = {
      filename: joinPath(top, path),
      size: bytes.length,
      crc: crc32(bytes),
      compression: METHOD.deflated,
      flag: SIZES_FOLLOW,
      os: UNIX,
      attrs: (executable ? 0o100755 : 0o100644) * 0x10000,
      mtime: LOCAL_TIME,
    };
    zip.add(entry);
    // fflate's own compressor takes more than twice as long.
    entry.ondata?.(null, deflateFile(bytes), true);
  }
  zip.end();
  return Buffer.concat(pieces);
}
