import type { RawFinding } from '../../core/finding.js';
import { type CommonOptions, conclude, type Outcome } from '../../core/outcome.js';
import { openPack } from '../../pack/open/source.js';
import { sealPack } from '../../pack/seal.js';
import { withCredentials } from '../../scrub/context.js';

export interface CopyReview extends CommonOptions {
  privateFile?: string | undefined;
  /** The profile's credentials, which cannot be learned from the pack. */
  credentials: readonly string[];
  /** The findings that arose while copying. */
  findings: readonly RawFinding[];
}

/** Runs a build's checks on a pack that `init` or `sync` has just written, so that the author sees what would block. */
export async function reviewCopy(
  root: string,
  { privateFile, credentials, findings, strict }: CopyReview,
): Promise<Outcome> {
  const target = await openPack({ root, sample: false }, { privateFile, scrubbing: true });
  const context = withCredentials(target.context, credentials);
  const checked = target.record ? await sealPack({ ...target, context }, target.record) : target;
  return conclude([...findings, ...checked.findings], { waivers: target.waivers, strict });
}
