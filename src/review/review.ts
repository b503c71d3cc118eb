import { resolve } from 'node:path';
import { releaseStem } from '../pack/open/release.js';
import { refuseToReplace, writeOutputs } from '../pack/outputs.js';
import type { VerifyResult } from '../release/verify/verify.js';
import { redactor } from '../scrub/redactor.js';
import { gatherReview, type ReviewOptions } from './gather.js';
import { renderPage } from './page/page.js';

export interface ReviewResult extends VerifyResult {
  page: {
    path: string;
    bytes: number;
    /** How many files have no preview. */
    withheld: number;
  };
}

/** Verifies an archive and writes its review page, whatever the verdict. */
export async function review(archive: string, options: ReviewOptions = {}): Promise<ReviewResult> {
  const path = options.out ?? `${releaseStem(archive)}.review.html`;
  refuseToReplace(path, 'review page');
  const gathered = await gatherReview(archive, options);
  const page = Buffer.from(renderPage(gathered));
  await writeOutputs('review page', [{ path, data: page }]);
  const withheld = gathered.files.filter(({ preview }) => 'withheld' in preview).length;
  return { ...gathered.result, page: { path: redactor().location(resolve(path)), bytes: page.length, withheld } };
}
