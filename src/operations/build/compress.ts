import { gzipChunks, gzipMember, gzipTrailer } from '../../archive/gzip.js';
import { tarPieces } from '../../archive/write-tar.js';
import { sha256OfPieces } from '../../model/digest.js';
import type { FileTree } from '../../model/tree.js';
import { startJob } from '../../workers/pool.js';

export interface Compressed {
  pieces: Uint8Array[];
  sha256: string;
  /** The sha256 of the tar inside. */
  contentDigest: string;
}

/** The archive's bytes, a function of the name and the tree alone. */
export async function compressTree(name: string, tree: FileTree): Promise<Compressed> {
  const tar = tarPieces(name, tree);
  const finishDeflating = startJob('deflate', undefined, gzipChunks(tar));
  const trailer = gzipTrailer(tar);
  const contentDigest = sha256OfPieces(tar);
  const pieces = gzipMember(await finishDeflating(), trailer);
  return { pieces, sha256: sha256OfPieces(pieces), contentDigest };
}
