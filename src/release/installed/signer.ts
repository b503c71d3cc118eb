import { join } from 'node:path';
import { asPackError, PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { companionsOf } from '../../core/release-names.js';
import { readIfPresent } from '../../host/files.js';
import { SIGNATURE_PATH } from '../../pack/branch-files.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { redactor } from '../../scrub/redactor.js';
import { type InstallRecord, keptArchive } from '../install/record.js';
import type { InstallOptions, ShownSigner } from '../install/result.js';
import { fingerprintOf, isSignatureOf, isSignedBy, keyOf, listedSigner, type Signer } from '../signature.js';
import { howToAddSignature, signatureOf } from '../signature-file.js';
import type { Proof } from '../verify/pins.js';
import type { VerifyResult } from '../verify/result.js';

interface Verified {
  archive: ArchiveTarget;
  result: VerifyResult;
}

/** The key that a profile's next release must be signed with. */
export async function rememberedSigner(root: string, record: InstallRecord | undefined): Promise<Signer | undefined> {
  if (record?.origin) return record.origin.signer;
  // Hermes installed this profile, and copied the signature in with the other files (`_copy_dist_payload` in
  // hermes_cli/profile_distribution.py). `publish` checked that signature before it pushed it.
  if (!record) return unconfirmed(readIfPresent(join(root, SIGNATURE_PATH)));
  // Version 0.2.0 of this tool recorded no key, but it kept any signature that was beside the archive.
  const kept = join(root, keptArchive(record.current));
  const signature = readIfPresent(companionsOf(kept).signature);
  const bytes = signature && readIfPresent(kept);
  return bytes && signerOfBytes(bytes, signature);
}

/** The key in a signature, as a signer without a name: nobody has confirmed whose key it is. */
function unconfirmed(signature: Buffer | undefined): Signer | undefined {
  const key = signature && keyOf(signature);
  return key === undefined ? undefined : { key };
}

async function signerOfBytes(bytes: Buffer, signature: Buffer | undefined): Promise<Signer | undefined> {
  return signature && (await isSignatureOf(bytes, signature)) ? unconfirmed(signature) : undefined;
}

export function expectFingerprint(typed: string | undefined): void {
  if (typed === undefined || /^SHA256:[A-Za-z\d+/]{43}$/.test(typed)) return;
  const hint = 'It is "SHA256:" and 43 more characters. `ssh-keygen -lf KEY.pub` prints it.';
  throw new PackError('usage', "--accept-key takes a key's fingerprint", hint);
}

/**
 * The release's signer, if the operator has confirmed the key: either it is one of the `candidates` that has a name, or
 * its fingerprint was given to `--accept-key`.
 */
export async function confirmedSigner(
  archive: ArchiveTarget,
  candidates: readonly (Signer | undefined)[],
  acceptKey: string | undefined,
): Promise<Signer | undefined> {
  const signature = signatureOf(archive);
  if (!signature) return undefined;
  const claimed = unconfirmed(signature);
  const typed = claimed && fingerprintOf(claimed) === acceptKey ? { ...claimed, name: acceptKey } : undefined;
  for (const signer of [...candidates, typed])
    if (signer?.name !== undefined && (await isSignedBy(archive.bytes, signature, signer))) return signer;
  return undefined;
}

/** Whether a release is signed with the key that a profile remembers. */
export async function rememberedKeyProof(archive: ArchiveTarget, remembered: Signer): Promise<Proof> {
  const signature = signatureOf(archive);
  const hasRememberedKey = signature !== undefined && (await isSignedBy(archive.bytes, signature, remembered));
  return { basis: [], findings: [], hasRememberedKey };
}

/**
 * Checks a profile's copy of its release against the key that the profile remembers. If the signature was not kept, the
 * key has expired since the install, or OpenSSH is missing, the result claims nothing about the key.
 */
export async function checkKeptSignature(archive: ArchiveTarget, remembered: Signer): Promise<Proof> {
  try {
    const proof = await rememberedKeyProof(archive, remembered);
    const signature = signatureOf(archive);
    if (proof.hasRememberedKey || !signature) return proof;
    const signer = await signerOfBytes(archive.bytes, signature);
    const mayHaveExpired = signer !== undefined && remembered.options !== undefined;
    return { basis: [], findings: mayHaveExpired ? [] : refusals(archive, signer, remembered) };
  } catch (error) {
    if (asPackError(error).code !== 'missing-program') throw error;
    return { basis: [], findings: [] };
  }
}

export interface Expectations {
  /** The key that the profile remembers. */
  remembered: Signer | undefined;
  /** The sha256 of the installed release. */
  installedDigest: string | undefined;
  /** The key that a lock file gives. */
  locked: Signer | undefined;
  /** The result of `confirmedSigner`. */
  confirmed: Signer | undefined;
}

/** Checks that a release is signed with the expected key. Returns the key to remember, and any reasons to refuse it. */
export async function checkSigner(
  verified: Verified,
  expected: Expectations,
  options: InstallOptions,
): Promise<{ signer: Signer | undefined; findings: RawFinding[] }> {
  const { remembered, installedDigest, locked } = expected;
  const signer = await releaseSigner(verified, expected, options);
  const isOverruled = signer ? options.acceptKey !== undefined : options.acceptUnsigned === true;
  const pinned = options.acceptKey ?? (locked && fingerprintOf(locked));
  if (pinned !== undefined && (!signer || fingerprintOf(signer) !== pinned))
    return { signer, findings: [notPinnedKey(verified.archive, signer, pinned)] };
  if (!remembered || isOverruled) return { signer, findings: [] };
  // A copy of the installed release needs no signature of its own, because these exact bytes were signed before.
  if (!signatureOf(verified.archive) && verified.result.archive.sha256 === installedDigest)
    return { signer: remembered, findings: [] };
  return { signer, findings: refusals(verified.archive, signer, remembered) };
}

async function releaseSigner(
  { archive, result }: Verified,
  { remembered, locked, confirmed }: Expectations,
  { signers }: InstallOptions,
): Promise<Signer | undefined> {
  const signature = signatureOf(archive);
  if (signature && signers !== undefined && result.signer !== undefined)
    return (await listedSigner(archive.bytes, signature, signers, result.signer)) ?? unconfirmed(signature);
  if (confirmed) return confirmed;
  return signerOfBytes(archive.bytes, signature).catch((error) => {
    // OpenSSH is required only if a key is expected. Without one, a release can be installed with its signature
    // unchecked.
    if (remembered || locked || asPackError(error).code !== 'missing-program') throw error;
    return undefined;
  });
}

const IF_NO_LONGER_SIGNED =
  'Without a signature, anyone could have made this release. If the publisher confirms that they no longer sign, pass --accept-unsigned.';

function refusals(archive: ArchiveTarget, signer: Signer | undefined, remembered: Signer): RawFinding[] {
  const known = `the profile's releases are signed with ${fingerprintOf(remembered)}`;
  if (!signer && signatureOf(archive)) return [finding('signature/invalid', '')];
  if (!signer) return [unsigned(archive, known, IF_NO_LONGER_SIGNED)];
  if (signer.key !== remembered.key)
    return [
      finding('install/other-key', '', {
        message: shown(`${known}, but this release is signed with ${fingerprintOf(signer)}`),
      }),
    ];
  if (signer.name !== undefined || remembered.name === undefined) return [];
  const message =
    'the key is the one that the profile remembers, but it has expired under the dates that the signers file gave it';
  const hint = 'If the key is still in use, pass --signers with a file that allows it.';
  return [finding('signature/unknown-signer', '', { message, hint })];
}

/** The usual cause is a .sig file that was not copied with the archive, so the hint offers that remedy first. */
function unsigned(archive: ArchiveTarget, expected: string, otherwise: string): RawFinding {
  const remedy = howToAddSignature(archive);
  return finding('install/unsigned', '', {
    message: shown(`${expected}, but ${remedy ? "this release's .sig file is missing" : 'this release is not signed'}`),
    hint: remedy ? `${remedy} ${otherwise}` : otherwise,
  });
}

function notPinnedKey(archive: ArchiveTarget, signer: Signer | undefined, pinned: string): RawFinding {
  const expected = `the release should be signed with ${pinned}`;
  if (!signatureOf(archive)) return unsigned(archive, expected, 'Do not install it without a signature.');
  const actual = signer ? `is signed with ${fingerprintOf(signer)}` : 'has no valid signature';
  return finding(signer ? 'install/other-key' : 'install/unsigned', '', {
    message: shown(`${expected}, but it ${actual}`),
    hint: signer
      ? 'Do not install it. Check with the publisher that the key you were given is theirs.'
      : 'Do not install it. Download the release and its signature again, and tell the publisher if this happens again.',
  });
}

/** Keeps a fingerprint from being masked in the output. It looks like a secret, but it is public. */
function shown(text: string): string {
  return redactor().clear(text);
}

export function showSigner(signer: Signer | undefined): ShownSigner | null {
  if (!signer) return null;
  const fingerprint = shown(fingerprintOf(signer));
  const name = signer.name === undefined || signer.name === fingerprint ? null : redactor().allow(signer.name);
  return { name, fingerprint };
}
