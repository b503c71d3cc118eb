import { sha256 } from '../core/bytes.js';
import { CATALOGUE } from '../core/finding.js';
import type { ManifestFile } from '../core/record.js';
import type { FileTree, PackFile } from '../core/tree.js';
import type { Task } from '../host/pool.js';
import { expectWork, startJob } from '../host/pool.js';
import type { FileScan, ScrubContext } from './context.js';
import { offeredAddresses } from './identities/purpose.js';
import { redactor } from './redactor.js';
import { createScanner } from './scanner.js';

export interface ScannedFile extends FileScan {
  path: string;
  /** Of the very bytes that were scanned. */
  sha256: string;
}

export const SCAN_TASK: Task<ScrubContext, PackFile, ScannedFile> = { name: 'scan', prepare: fileScanner };

function fileScanner(context: ScrubContext): (file: PackFile) => ScannedFile {
  const scanner = createScanner(context);
  return ({ path, bytes: view, executable }) => {
    // A Buffer arrives on another thread as a plain Uint8Array.
    const bytes = Buffer.from(view.buffer, view.byteOffset, view.length);
    return { path, sha256: sha256(bytes), ...scanner.scanFile({ path, bytes, executable }) };
  };
}

/** Starts scrubbing and hashing on the threads; the returned function joins in and gives one result a file, in order. */
export function startScan(tree: FileTree, context: ScrubContext): () => Promise<ScannedFile[]> {
  expectWork(tree.totalBytes);
  // Largest first, so that no thread is left alone with a large file at the end.
  const { finish } = startJob(
    SCAN_TASK,
    { ...context, authors: [...context.authors, ...offeredAddresses(tree.files)] },
    tree.files.toSorted((a, b) => b.bytes.length - a.bytes.length),
  );
  return async () => {
    const byPath = new Map((await finish()).map((scan) => [scan.path, scan]));
    const current = redactor();
    return tree.files.map((file) => {
      const scan = byPath.get(file.path) as ScannedFile;
      current.scanned(
        file,
        scan.findings.some(({ code }) => CATALOGUE[code].leak === 'secret'),
      );
      return scan;
    });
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
