import { finding, type RawFinding } from '../../core/finding.js';
import type { RemoteReleases } from '../../pack/remote/releases.js';
import type { ReleaseId } from '../../pack/remote/tags.js';
import { checkSignature, keyOf, signArchive } from '../signature.js';

export interface SigningOptions {
  /** An SSH key to sign the withdrawal with. It is needed if any release of the pack is signed. */
  sign?: string;
  /** An allowed-signers file that lists the key. It is needed only for a key that has signed no release of the pack. */
  signers?: string;
}

/**
 * Signs a withdrawal. A signature cannot be added after the push, so this refuses a withdrawal that operators could not
 * trust: an unsigned one for a signed pack, or one that is signed with a key they do not know.
 */
export async function signWithdrawal(
  record: Buffer,
  { name }: ReleaseId,
  { releases }: RemoteReleases,
  { sign, signers }: SigningOptions,
): Promise<{ signature: Buffer | undefined } | RawFinding[]> {
  const earlier = releases.flatMap((release) => (release.name === name && release.signature) || []);
  if (sign === undefined)
    return earlier.length > 0 || signers ? [finding('publish/unsigned-withdrawal', '')] : { signature: undefined };
  const signature = await signArchive(record, sign);
  if (signers !== undefined) {
    const { findings } = await checkSignature(record, signature, signers);
    return findings.length > 0 ? findings : { signature };
  }
  const isKnown = earlier.length === 0 || earlier.some((other) => keyOf(other) === keyOf(signature));
  return isKnown ? { signature } : [finding('publish/other-key', '')];
}
