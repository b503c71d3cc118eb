import type { RawFinding } from '../../model/finding.js';
import { conclude, type Outcome, type Strictness } from '../../model/outcome.js';
import { createScanner } from '../../scrub/scanner.js';
import { sealPack } from '../build/seal.js';
import { openPack } from '../open-pack.js';
import { withCredentials } from './import-file.js';

export interface CopyReview extends Strictness {
  privateFile?: string | undefined;
  /** The profile's, which the pack itself cannot know. */
  credentials: readonly string[];
  /** From making the copy. */
  findings: readonly RawFinding[];
}

/** What a build of the pack would find now. */
export async function reviewCopy(
  root: string,
  { privateFile, credentials, findings, strict }: CopyReview,
): Promise<Outcome> {
  const target = await openPack({ root, sample: false }, { privateFile, scrubbing: true });
  const context = withCredentials(target.context, credentials);
  const checked = target.record ? await sealPack({ ...target, context }, target.record) : target;
  const { mask } = createScanner(context);
  return conclude([...findings, ...checked.findings], { waivers: target.waivers, mask, strict });
}
