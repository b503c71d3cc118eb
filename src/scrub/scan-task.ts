import { sha256 } from '../core/bytes.js';
import type { PackFile } from '../core/tree.js';
import { noteGarbage } from '../host/memory.js';
import type { Task } from '../host/pool.js';
import type { FileScan, ScrubContext } from './context.js';
import { unlessItHasPdf } from './documents/pdf-thread.js';
import { type Observations, Observer } from './observer.js';
import { createScanner } from './scanner.js';

export interface ScannedFile extends FileScan {
  path: string;
  /** The hash of exactly the bytes that were scanned. */
  sha256: string;
}

export type ObservedFile = ScannedFile & Observations;

export const SCAN_TASK: Task<ScrubContext, PackFile, ObservedFile> = { name: 'scan', prepare: fileScanner };

/** The same for a file whose input is still being read. The result is undefined if the file must wait. */
export const EARLY_SCAN_TASK: Task<ScrubContext, PackFile, ObservedFile | undefined> = {
  name: 'early-scan',
  prepare(context) {
    const scan = fileScanner(context);
    return (file) => unlessItHasPdf(() => scan(file));
  },
};

/** Makes the function that scrubs and hashes one file. It runs on the main thread and on worker threads alike. */
export function fileScanner(context: ScrubContext): (file: PackFile) => ObservedFile {
  const observer = new Observer();
  const scanner = createScanner(context, observer.watch);
  return ({ path, bytes: view, executable }) => {
    // A Buffer arrives on another thread as a plain Uint8Array.
    const bytes = Buffer.from(view.buffer, view.byteOffset, view.length);
    const scan = observer.observe(bytes, () => scanner.scanFile({ path, bytes, executable }));
    noteGarbage(bytes.length);
    return {
      ...scan,
      path,
      sha256: sha256(bytes),
      findings: scan.findings.map((found) => observer.withPartDigest(found)),
    };
  };
}
