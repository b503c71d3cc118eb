import { basename } from 'node:path';
import { finding, type RawFinding } from '../../core/finding.js';
import { withFindings } from '../../core/outcome.js';
import { MANIFEST_PATH, type Manifest } from '../../core/record.js';
import { archiveName } from '../../core/release-names.js';
import { textOf } from '../../core/text.js';
import { FileTree, textFile } from '../../core/tree.js';
import { readIfPresent } from '../../host/files.js';
import { isSignature } from '../../pack/branch-files.js';
import { compressTree } from '../../pack/compress.js';
import { addressOfPack } from '../../pack/remote/address.js';
import { readReleases } from '../../pack/remote/releases.js';
import { scanTree } from '../../scrub/scan-tree.js';
import { isSignatureOf } from '../signature.js';
import { companionsBeside, signatureOf } from '../signature-file.js';
import type { VerifyOptions, VerifyResult } from '../verify/result.js';
import { type Verification, verifyRelease } from '../verify/verify.js';
import { type Delivery, prepareDelivery, type Release, unsignedWarnings } from './deliver.js';
import { destinationOf, type PushOptions, push, shownAddress, useDestination } from './push.js';
import { prepareOrSkip } from './unchanged.js';

export interface PublishOptions extends VerifyOptions, PushOptions {
  /** By default the branch that holds this pack already, or else the remote's own default branch. */
  branch?: string;
}

export interface Published {
  status: 'published' | 'unchanged' | 'dry-run';
  /** The remote's address, without any login or token. */
  remote: string;
  /** Null for a prerelease, which gets only a tag. */
  branch: string | null;
  /** Whether the branch is the remote's default branch, the only one that Hermes's own installer clones. */
  isDefaultBranch: boolean;
  tag: string;
  commit: string;
  /** Whether the commit contains the signature, so that a clone can be verified with `--signers`. */
  signed: boolean;
}

export interface PublishResult extends VerifyResult {
  /** Null when the release was refused. */
  published: Published | null;
}

/** Verifies an archive, commits its files as the root of a git branch, tags the version and pushes both. */
export function publish(path: string, options: PublishOptions): Promise<PublishResult> {
  return publishWith(prepareDelivery, path, options);
}

/** Publishes one archive as `publishAll` would: a pack that nobody changed is skipped. The GitHub Action uses this. */
export function publishOrSkip(path: string, options: PublishOptions): Promise<PublishResult> {
  return publishWith(prepareOrSkip, path, options);
}

async function publishWith(
  prepare: typeof prepareOrSkip,
  path: string,
  options: PublishOptions,
): Promise<PublishResult> {
  const { result, release } = await checkRelease(path, options);
  if (release === undefined) return result;
  const address = await destinationOf(options.to && addressOfPack(options.to, release.manifest.name));
  return useDestination(address, async (remote) => {
    const listing = await readReleases(remote);
    const delivery = await prepare(remote, listing, release, options, address);
    if (Array.isArray(delivery)) return withFindings(result, delivery, options);
    const warned = withFindings(result, unsignedWarnings(listing, release), options);
    if (!warned.ok) return warned;
    if (delivery.refspecs.length > 0) await push(remote.repository, delivery.refspecs, options.dryRun);
    return delivered({ result: warned, release }, delivery, address, options);
  });
}

export interface CheckedRelease {
  result: PublishResult;
  /** Undefined unless the archive passed every check. */
  release?: Release;
}

export async function checkRelease(path: string, options: PublishOptions): Promise<CheckedRelease> {
  const verification = await verifyRelease(path, options);
  const { manifest } = verification.archive;
  const verified = { ...verification.result, published: null };
  if (!verified.ok) return { result: verified };
  if (!manifest) return { result: withFindings(verified, [finding('manifest/missing', MANIFEST_PATH)]) };
  const { release, findings } = await gatherRelease(verification, manifest, options);
  const result = withFindings(verified, findings, options);
  return result.ok ? { result, release } : { result };
}

/** The result for a release that was pushed, was on the remote already, or would be pushed in a dry run. */
export function delivered(
  { result, release }: CheckedRelease,
  { refspecs, ...place }: Delivery,
  address: string,
  options: PublishOptions,
): PublishResult {
  const message = 'the version was published without a signature, and a published commit is never changed';
  const unsigned = release?.signature && !place.signed;
  const signatureFindings = unsigned
    ? [finding('publish/signature-left', '', { message, hint: 'Sign the next version.' })]
    : [];
  const status = refspecs.length === 0 ? 'unchanged' : options.dryRun ? 'dry-run' : 'published';
  return {
    ...withFindings(result, signatureFindings, options),
    published: { status, remote: shownAddress(address), ...place },
  };
}

async function gatherRelease(
  { archive, inspection, result }: Verification,
  manifest: Manifest,
  options: PublishOptions,
): Promise<{ release: Release; findings: RawFinding[] }> {
  const { tree } = archive;
  const notePath = options.changeNote ?? companionsBeside(archive).changeNote;
  const note = textOf(readIfPresent(notePath) ?? Buffer.alloc(0));
  const defaultMessage = `${manifest.name} ${manifest.version}\n\n${archiveName(manifest)} sha256 ${result.archive.sha256}\n`;
  const message = note.trim() === '' ? defaultMessage : note;
  // The note may have been edited since the build, so it is scrubbed again. A value that `verify` accepted in the
  // pack's files is accepted in the note too.
  const passed = new Set(inspection.findings.map(({ digest }) => digest));
  const scans = await scanTree(new FileTree([textFile(basename(notePath), message)]), archive.context);
  const problems = scans.flatMap(({ findings }) => findings).filter(({ digest }) => !passed.has(digest));

  const signature = signatureOf(archive);
  // A signature left over from an earlier build would make every clone fail to verify, and could never be replaced.
  if (signature && isSignature(signature) && !(await isSignatureOf(archive.bytes, signature)))
    problems.push(finding('signature/invalid', '', { hint: 'Build again with --sign, or remove the .sig file.' }));
  // A clone is verified by compressing its files again, so the signature is of use only if that gives the same bytes.
  const canPublishSignature =
    signature === undefined ||
    (isSignature(signature) && (await compressTree(manifest.name, tree)).sha256 === result.archive.sha256);
  const findings = canPublishSignature ? problems : [...problems, finding('publish/signature-left', '')];
  return {
    release: { manifest, subject: archive, message, signature: canPublishSignature ? signature : undefined },
    findings,
  };
}
