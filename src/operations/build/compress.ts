import { gzipChunks, gzipMember, gzipTrailer } from '../../archive/gzip.js';
import { END_OF_TAR, tarEntries } from '../../archive/write-tar.js';
import { sha256OfPieces } from '../../model/digest.js';
import { comparePaths } from '../../model/paths.js';
import { MANIFEST_PATH } from '../../model/record.js';
import type { FileTree, PackFile } from '../../model/tree.js';
import { startJob } from '../../workers/pool.js';

export interface Compressed {
  pieces: Uint8Array[];
  sha256: string;
}

export interface Compression {
  /** Takes the same tree, now with its manifest. The bytes are a function of the name and that tree alone. */
  finish(sealed: FileTree): Promise<Compressed>;
  cancel(): void;
}

function followsManifest({ path }: PackFile): boolean {
  return comparePaths(path, MANIFEST_PATH) > 0;
}

/** Nearly every file sorts after the manifest, so the threads can deflate those while the manifest is still unknown. */
export function startCompressing(name: string, tree: FileTree): Compression {
  const tail = [...tarEntries(name, tree.files.filter(followsManifest)), END_OF_TAR];
  const deflatingTail = startJob('deflate', undefined, gzipChunks(tail));
  return {
    cancel: deflatingTail.cancel,
    async finish(sealed) {
      const head = tarEntries(
        name,
        sealed.files.filter((file) => !followsManifest(file)),
      );
      const trailer = gzipTrailer(head.concat(tail));
      const deflatedHead = await startJob('deflate', undefined, gzipChunks(head)).finish();
      const pieces = gzipMember(deflatedHead.concat(await deflatingTail.finish()), trailer);
      return { pieces, sha256: sha256OfPieces(pieces) };
    },
  };
}

export function compressTree(name: string, tree: FileTree): Promise<Compressed> {
  return startCompressing(name, tree).finish(tree);
}
