import { sha256 } from '../model/digest.js';
import type { FileScan, ScrubContext } from '../model/hygiene.js';
import type { PackFile } from '../model/tree.js';
import { createScanner } from '../scrub/scanner.js';

export interface ScannedFile extends FileScan {
  path: string;
  /** Of the very bytes that were scanned. */
  sha256: string;
}

export function scanTask(context: ScrubContext): (file: PackFile) => ScannedFile {
  const scanner = createScanner(context);
  return ({ path, bytes: view, executable }) => {
    // A Buffer arrives on another thread as a plain Uint8Array.
    const bytes = Buffer.from(view.buffer, view.byteOffset, view.length);
    const { findings, coverage } = scanner.scanFile({ path, bytes, executable });
    return { path, sha256: sha256(bytes), findings, coverage };
  };
}
