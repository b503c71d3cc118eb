import { zipSync } from 'fflate';
import { joinPath } from '../core/paths.js';
import { ARCHIVE_TIME } from '../core/release-names.js';
import type { PackFile } from '../core/tree.js';

const UNIX = 3;

/**
 * Writes the files as a zip, inside the folder `top`, or at the root if `top` is empty. The same files give the same
 * bytes in every time zone and on every Node version.
 */
export function zipFiles(top: string, files: readonly PackFile[]): Uint8Array {
  const entries = files.map(({ path, bytes, executable }) => {
    const attrs = (executable ? 0o100755 : 0o100644) * 0x10000;
    return [joinPath(top, path), [bytes, { attrs }]];
  });
  // fflate writes the time as it reads in the local zone. A time without its "Z" is also parsed as local time, so the
  // two conversions cancel out.
  return zipSync(Object.fromEntries(entries), { level: 6, os: UNIX, mtime: ARCHIVE_TIME.toISOString().slice(0, -1) });
}
