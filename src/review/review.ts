import { resolve } from 'node:path';
import { PackError } from '../core/errors.js';
import { kindOf, realPath, writeAtomically } from '../host/files.js';
import { releaseStem } from '../pack/open/release.js';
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
  refuseToOverwrite(path, [
    archive,
    options.previous,
    options.changeNote,
    options.signers,
    options.policy,
    options.privateFile,
  ]);
  const gathered = await gatherReview(archive, options);
  const page = Buffer.from(renderPage(gathered));
  writeAtomically(path, page);
  const withheld = gathered.files.filter(({ preview }) => 'withheld' in preview).length;
  return { ...gathered.result, page: { path: redactor().location(resolve(path)), bytes: page.length, withheld } };
}

function refuseToOverwrite(path: string, inputs: readonly (string | undefined)[]): void {
  const kind = kindOf(path);
  if (kind === 'missing') return;
  if (kind !== 'file') throw new PackError('usage', `${path} is not a file`, 'Give --out the name of an .html file.');
  if (inputs.some((input) => input && kindOf(input) === 'file' && realPath(input) === realPath(path)))
    throw new PackError(
      'conflict',
      `${path} is an input of this review, and would be overwritten`,
      'Give --out another name.',
    );
}
