import type { ScrubContext } from '../model/hygiene.js';
import type { ManifestFile } from '../model/record.js';
import type { FileTree, PackFile } from '../model/tree.js';
import { expectWork, startJob } from '../workers/pool.js';
import type { ScannedFile } from '../workers/scan-task.js';

export type { ScannedFile };

/** Starts scrubbing and hashing on the threads; the returned function joins in and gives one result a file, in order. */
export function startScan(tree: FileTree, context: ScrubContext): () => Promise<ScannedFile[]> {
  expectWork(tree.totalBytes);
  // Largest first, so that no thread is left alone with a large file at the end.
  const { finish } = startJob(
    'scan',
    context,
    tree.files.toSorted((a, b) => b.bytes.length - a.bytes.length),
  );
  return async () => {
    const byPath = new Map((await finish()).map((scan) => [scan.path, scan]));
    return tree.files.map(({ path }) => byPath.get(path) as ScannedFile);
  };
}

export function scanTree(tree: FileTree, context: ScrubContext): Promise<ScannedFile[]> {
  return startScan(tree, context)();
}

export function hashList(tree: FileTree, scans: readonly Pick<ScannedFile, 'path' | 'sha256'>[]): ManifestFile[] {
  return scans.map(({ path, sha256 }) => {
    const { bytes, executable } = tree.get(path) as PackFile;
    return { path, size: bytes.length, mode: executable ? '755' : '644', sha256 };
  });
}
