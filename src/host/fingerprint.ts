import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { ManifestFile } from '../core/record.js';
import { existsIn, listFolder, sha256OfFile } from './files.js';

/**
 * Gives the size, mode and sha256 of a file on disk, as an archive's manifest lists them, so that the two can be
 * compared. The file is hashed in pieces, and is never held in memory whole.
 */
export function fingerprint(root: string, path: string): ManifestFile {
  const location = existsIn(root, path) ? join(root, path) : path.split('/').reduce(asSpelledOnDisk, root);
  const { size, mode } = statSync(location);
  return { path, size, mode: mode & 0o111 ? '755' : '644', sha256: sha256OfFile(location) };
}

/** Finds a name as it is stored on disk. Our paths are in Unicode NFC, but names on disk may be in another form. */
function asSpelledOnDisk(folder: string, name: string): string {
  return join(folder, listFolder(folder).find((item) => item.normalize('NFC') === name) ?? name);
}
