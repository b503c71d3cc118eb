import { dirname, join, resolve } from 'node:path';
import { applyChanges } from '../host/writer/writer.js';
import { releaseStem } from '../pack/open/release.js';
import { outputChange, refuseToReplace } from '../pack/outputs.js';
import type { VerifyResult } from '../release/verify/verify.js';
import { redactor } from '../scrub/redactor.js';
import { gatherReview, type ReviewOptions } from './gather.js';
import { renderPage } from './page/page.js';
import { outputFolder, refusePlainFolder, sourceAt } from './source.js';

export interface ReviewResult extends VerifyResult {
  /**
   * True if a source folder was reviewed. `archive` then has the folder's path, and describes the archive that it would
   * build.
   */
  isSource: boolean;
  page: {
    path: string;
    bytes: number;
    /** How many files have no preview. */
    withheld: number;
  };
}

/**
 * Verifies a release, or checks a source as if it were built, and writes the review page even if the verdict is a
 * failure.
 */
export async function review(target: string, options: ReviewOptions = {}): Promise<ReviewResult> {
  if (options.out !== undefined) refuseToReplace(options.out, 'review page');
  const source = sourceAt(target, options);
  if (!source) refusePlainFolder(target, options);
  const [gathered, result] = await gatherReview(source ?? target, options);
  const { fileName, isSource } = gathered;
  const name = result.name === null ? fileName : `${result.name}-${result.version}`;
  const path = options.out ?? `${source ? join(outputFolder(source), name) : releaseStem(target)}.review.html`;
  const pieces = renderPage(gathered);
  refuseToReplace(path, 'review page');
  await applyChanges(dirname(path), [{ ...outputChange(path), pieces }]);
  const bytes = pieces.reduce((sum, { length }) => sum + length, 0);
  const withheld = gathered.files.filter(({ preview }) => 'withheld' in preview).length;
  return { ...result, isSource, page: { path: redactor().location(resolve(path)), bytes, withheld } };
}
