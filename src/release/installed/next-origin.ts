import type { RawFinding } from '../../core/finding.js';
import type { OpenedRelease } from '../../pack/open/release.js';
import { type Origin, withdrawalOf, withdrawnFinding } from '../install/origin.js';
import { readRecord } from '../install/record.js';
import type { InstallOptions, InstallResult, ShownOrigin } from '../install/result.js';
import type { Signer } from '../signature.js';
import type { Verification } from '../verify/verify.js';
import { checkSigner, rememberedSigner, showSigner } from './signer.js';
import { fileToRemember, nextSource, type Source, showSource } from './source.js';
import { toRemember } from './withdrawn.js';

export interface NextOrigin {
  origin: Origin;
  shown: Pick<InstallResult, 'origin' | 'earlierOrigin'>;
  /** False when the release before this one is withdrawn. */
  canGoBack: boolean;
  /** The reasons to refuse this release, such as a changed signing key or a withdrawal. */
  findings: RawFinding[];
}

/** What the caller already knows about the release's key and source. */
interface Known {
  /** The key that a lock file gives. */
  signer?: Signer | undefined;
  /** The release's signer, if the operator has confirmed that key. */
  confirmed: Signer | undefined;
  source?: Source | undefined;
}

/**
 * A profile's "origin" is what it remembers about its releases: their source, their signing key and the withdrawn
 * versions. This checks a new release against the origin, and returns the origin to store once it is installed.
 */
export async function nextOrigin(
  profileRoot: string,
  target: string,
  verified: Verification,
  known: Known,
  options: InstallOptions,
): Promise<NextOrigin> {
  const record = readRecord(profileRoot);
  const remembered = await rememberedSigner(profileRoot, record);
  const installedDigest = record?.current.sha256;
  const expected = { remembered, installedDigest, locked: known.signer, confirmed: known.confirmed };
  const { signer, findings } = await checkSigner(verified, expected, options);

  const isInstalledAlready = installedDigest === verified.result.archive.sha256;
  const { manifest, withdrawals }: OpenedRelease = verified.archive;
  const version = manifest?.version ?? null;
  const withdrawn = withdrawals ?? record?.origin?.withdrawn ?? [];
  const origin: Origin = {
    ...(known.source ?? nextSource(profileRoot, target, record, { version, sha256: verified.result.archive.sha256 })),
    signer,
    withdrawn: toRemember(withdrawn),
    reviews: fileToRemember(options.reviews, record?.origin?.reviews),
    policy: fileToRemember(options.policy, record?.origin?.policy),
  };
  const before = record?.current.version === version ? record.previous : record?.current;
  const withdrawal = isInstalledAlready ? undefined : withdrawalOf(withdrawn, version);
  const earlierOrigin = record ? showOrigin({ source: record.origin?.source ?? null, signer: remembered }) : null;
  return {
    origin,
    shown: { origin: showOrigin(origin), earlierOrigin },
    canGoBack: !withdrawalOf(withdrawn, before?.version),
    findings: withdrawal ? [...findings, withdrawnFinding(withdrawal)] : findings,
  };
}

function showOrigin({ source, signer }: Origin): ShownOrigin {
  return { source: showSource(source), signer: showSigner(signer) };
}
