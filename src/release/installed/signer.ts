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
import type { Verification } from '../verify/verify.js';

/** The key that a profile's next release must be signed with. */
export async function rememberedSigner(root: string, record: InstallRecord | undefined): Promise<Signer | undefined> {
  if (record?.origin) return record.origin.signer;
  // Hermes copies a published signature into the profile, and `publish` has checked that one.
  if (!record) return unconfirmed(readIfPresent(join(root, SIGNATURE_PATH)));
  // Version 0.2.0 recorded no key, but kept whatever signature lay beside the archive.
  const kept = join(root, keptArchive(record.current));
  const signature = readIfPresent(companionsOf(kept).signature);
  const bytes = signature && readIfPresent(kept);
  return bytes && signerOfBytes(bytes, signature);
}

function unconfirmed(signature: Buffer | undefined): Signer | undefined {
  const key = signature && keyOf(signature);
  return key === undefined ? undefined : { key };
}

async function signerOfBytes(bytes: Buffer, signature: Buffer | undefined): Promise<Signer | undefined> {
  return signature && (await isSignatureOf(bytes, signature)) ? unconfirmed(signature) : undefined;
}

function signatureOf(archive: ArchiveTarget): Buffer | undefined {
  return archive.signature ?? readIfPresent(companionsOf(archive.root).signature);
}

export function expectFingerprint(typed: string | undefined): void {
  if (typed === undefined || /^SHA256:[A-Za-z\d+/]{43}$/.test(typed)) return;
  const hint = 'It is "SHA256:" and 43 more characters. `ssh-keygen -lf KEY.pub` prints it.';
  throw new PackError('usage', "--accept-key takes a key's fingerprint", hint);
}

/** The release's signer, if it is one of these confirmed ones or has the fingerprint that the operator typed. */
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

export interface Expectations {
  /** The profile's key, and the digest of the release that it has. */
  remembered: Signer | undefined;
  installedDigest: string | undefined;
  /** The key that a lock file gives. */
  locked: Signer | undefined;
  /** From `confirmedSigner`. */
  confirmed: Signer | undefined;
}

/** The key to remember after this release, or why the release is refused. */
export async function checkSigner(
  verified: Verification,
  expected: Expectations,
  options: InstallOptions,
): Promise<{ signer: Signer | undefined; findings: RawFinding[] }> {
  const { remembered, installedDigest, locked } = expected;
  const signer = await releaseSigner(verified, expected, options);
  const isOverruled = signer ? options.acceptKey !== undefined : options.acceptUnsigned === true;
  const pinned = options.acceptKey ?? (locked && fingerprintOf(locked));
  if (pinned !== undefined && (!signer || fingerprintOf(signer) !== pinned))
    return { signer, findings: [notPinnedKey(signer, pinned)] };
  if (!remembered || isOverruled) return { signer, findings: [] };
  // The very bytes that the profile has are still signed, wherever this copy comes from.
  if (!signatureOf(verified.archive) && verified.result.archive.sha256 === installedDigest)
    return { signer: remembered, findings: [] };
  return { signer, findings: refusals(verified.archive, signer, remembered) };
}

async function releaseSigner(
  { archive, result }: Verification,
  { remembered, locked, confirmed }: Expectations,
  { signers }: InstallOptions,
): Promise<Signer | undefined> {
  const signature = signatureOf(archive);
  if (signature && signers !== undefined && result.signer !== undefined)
    return (await listedSigner(archive.bytes, signature, signers, result.signer)) ?? unconfirmed(signature);
  if (confirmed) return confirmed;
  return signerOfBytes(archive.bytes, signature).catch((error) => {
    // Someone who has asked for no signature can install without OpenSSH.
    if (remembered || locked || asPackError(error).code !== 'missing-program') throw error;
    return undefined;
  });
}

function refusals(archive: ArchiveTarget, signer: Signer | undefined, remembered: Signer): RawFinding[] {
  const known = `the profile's releases are signed with ${fingerprintOf(remembered)}`;
  if (!signer && signatureOf(archive)) return [finding('signature/invalid', '')];
  if (!signer) return [finding('install/unsigned', '', { message: shown(`${known}, and this one is not signed`) })];
  if (signer.key !== remembered.key)
    return [
      finding('install/other-key', '', { message: shown(`${known}, and this one with ${fingerprintOf(signer)}`) }),
    ];
  if (signer.name !== undefined || remembered.name === undefined) return [];
  const message = 'the key is the one that the profile remembers, but its time in the signers file has run out';
  const hint = 'If the key is still in use, pass --signers with a file that allows it.';
  return [finding('signature/unknown-signer', '', { message, hint })];
}

function notPinnedKey(signer: Signer | undefined, pinned: string): RawFinding {
  const actual = signer ? `is signed with ${fingerprintOf(signer)}` : 'has no good signature';
  return finding(signer ? 'install/other-key' : 'install/unsigned', '', {
    message: shown(`the release should be signed with ${pinned}, but it ${actual}`),
    hint: 'Do not install it. Check with the publisher that the key you were given is theirs.',
  });
}

/** A fingerprint is public, although it looks like a secret. */
function shown(text: string): string {
  return redactor().clear(text);
}

export function showSigner(signer: Signer | undefined): ShownSigner | null {
  if (!signer) return null;
  const fingerprint = shown(fingerprintOf(signer));
  const name = signer.name === undefined || signer.name === fingerprint ? null : redactor().allow(signer.name);
  return { name, fingerprint };
}
