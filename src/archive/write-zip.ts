import { zipSync } from 'fflate';
import { joinPath } from '../core/paths.js';
import { ARCHIVE_TIME } from '../core/release-names.js';
import type { FileTree } from '../core/tree.js';

const UNIX = 3;

/** The same bytes for the same files, in any time zone and on any Node version. With an empty `top`, they lie at the root. */
export function zipTree(top: string, { files }: FileTree): Uint8Array {
  const entries = files.map(({ path, bytes, executable }) => {
    const attrs = (executable ? 0o100755 : 0o100644) * 0x10000;
    return [joinPath(top, path), [bytes, { attrs }]];
  });
  // A zip holds a wall-clock time, which fflate reads off in the local zone; text without a zone is parsed in that one.
  return zipSync(Object.fromEntries(entries), { level: 6, os: UNIX, mtime: ARCHIVE_TIME.toISOString().slice(0, -1) });
}
