import { PackError } from '../../core/errors.js';
import type { Outcome } from '../../core/outcome.js';
import { combine } from '../../core/outcome.js';
import { kindOf, sizeOf } from '../../host/files.js';
import { expectWork } from '../../host/pool.js';
import { type VerifyOptions, type VerifyResult, verify } from './verify.js';

export interface VerifyAllResult extends Outcome {
  archives: VerifyResult[];
}

// While one archive is checked, the others inflate or are scrubbed on other threads. More would only cost memory.
const AT_ONCE = 3;

/** Verifies several archives side by side; the results keep the order of the paths. */
export async function verifyAll(paths: readonly string[], options: VerifyOptions = {}): Promise<VerifyAllResult> {
  if (paths.length > 1 && [options.sha256, options.changeNote, options.source].some((pin) => pin !== undefined)) {
    throw new PackError(
      'usage',
      '--sha256, --change-note and --source each describe one archive',
      'Verify the archives one by one, or use --signers.',
    );
  }
  expectWork(paths.reduce((sum, path) => sum + (kindOf(path) === 'file' ? sizeOf(path) : 0), 0));
  const archives: VerifyResult[] = [];
  const waiting = paths.entries();
  const lane = async (): Promise<void> => {
    for (const [index, path] of waiting) archives[index] = await verify(path, options);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return { ...combine(archives.map((result) => [result.archive.path, result])), archives };
}
