import { chunksOf, deflateChunk } from '../archive/deflate.js';
import { gzipMember, gzipTrailer } from '../archive/write-gzip.js';
import { END_OF_TAR, tarEntries } from '../archive/write-tar.js';
import { sha256OfPieces } from '../core/bytes.js';
import { comparePaths } from '../core/paths.js';
import { MANIFEST_PATH } from '../core/record.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { noteGarbage } from '../host/memory.js';
import type { Task } from '../host/pool.js';
import { expectWork, startJob } from '../host/pool.js';

/** The work that a pool thread does to compress one chunk of an archive. */
export const DEFLATE_TASK: Task<undefined, readonly Uint8Array[], Uint8Array> = {
  name: 'deflate',
  prepare() {
    return (chunk) => {
      const deflated = deflateChunk(chunk);
      // The result has been copied twice on its way.
      noteGarbage(2 * deflated.length);
      return deflated;
    };
  },
};

export interface Compressed {
  pieces: Uint8Array[];
  sha256: string;
}

export interface Compression {
  /** Takes the same tree with its manifest added. The archive's bytes depend only on the name and that tree. */
  finish(sealed: FileTree): Promise<Compressed>;
  cancel(): void;
}

function followsManifest({ path }: PackFile): boolean {
  return comparePaths(path, MANIFEST_PATH) > 0;
}

/**
 * Starts compressing an archive before its manifest exists. This works because nearly every file sorts after
 * MANIFEST.json.
 */
export function startCompressing(name: string, tree: FileTree): Compression {
  const tail = [...tarEntries(name, tree.files.filter(followsManifest)), END_OF_TAR];
  const deflatingTail = startJob(DEFLATE_TASK, undefined, chunksOf(tail));
  return {
    cancel: deflatingTail.cancel,
    async finish(sealed) {
      const head = tarEntries(
        name,
        sealed.files.filter((file) => !followsManifest(file)),
      );
      const trailer = gzipTrailer(head.concat(tail));
      const deflatedHead = await startJob(DEFLATE_TASK, undefined, chunksOf(head)).finish();
      const pieces = gzipMember(deflatedHead.concat(await deflatingTail.finish()), trailer);
      return { pieces, sha256: sha256OfPieces(pieces) };
    },
  };
}

/** Makes the .tgz of a tree that has its manifest already. `name` is the archive's top folder. */
export function compressTree(name: string, tree: FileTree): Promise<Compressed> {
  expectWork(tree.totalBytes, { heavy: true });
  return startCompressing(name, tree).finish(tree);
}
