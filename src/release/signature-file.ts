import { basename, resolve } from 'node:path';
import { type CompanionPaths, companionsOf } from '../core/release-names.js';
import { kindOf, readIfPresent } from '../host/files.js';
import type { ArchiveTarget } from '../pack/open/archive.js';

/** The signature that came with a release: in its commit, or in a file beside its archive or folder. */
export function signatureOf(archive: ArchiveTarget): Buffer | undefined {
  return archive.signature ?? (archive.remote ? undefined : readIfPresent(companionsBeside(archive).signature));
}

/** Says where a missing signature belongs. Undefined for a git URL, where only the publisher can add one. */
export function howToAddSignature(archive: ArchiveTarget): string | undefined {
  if (archive.remote) return undefined;
  const place = kindOf(archive.root) === 'folder' ? 'folder' : 'archive';
  return `Get the release's .sig file from the publisher, and save it beside the ${place} as ${basename(companionsBeside(archive).signature)}.`;
}

/** The path is resolved first, so that "files/" and "." also name a file beside the folder, and not one inside it. */
export function companionsBeside({ root }: ArchiveTarget): CompanionPaths {
  return companionsOf(kindOf(root) === 'folder' ? resolve(root) : root);
}
