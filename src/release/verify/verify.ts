import { sha256 } from '../../core/bytes.js';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { combine, type Outcome } from '../../core/outcome.js';
import { MANIFEST_PATH, type VendoredRecord } from '../../core/record.js';
import type { FileTree } from '../../core/tree.js';
import { behaviourOf, factsOf } from '../../hermes/behaviour/behaviour.js';
import { kindOf, sizeOf } from '../../host/files.js';
import { expectWork } from '../../host/pool.js';
import { step } from '../../host/run.js';
import type { Component } from '../../license/component.js';
import { reviewLicenses } from '../../license/licenses.check.js';
import { pinnedPaths } from '../../license/provenance-files.js';
import { judgeWithReviews } from '../../pack/approvals/judge.js';
import { type Reviews, readReviews } from '../../pack/approvals/reviews-file.js';
import { type Inspection, inspect } from '../../pack/checks.js';
import { checkAgainstManifest } from '../../pack/manifest.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { openRelease } from '../../pack/open/release.js';
import { readPolicy } from '../../pack/recipe/recipe.js';
import { checkLimits } from '../../pack/seal.js';
import { redactor } from '../../scrub/redactor.js';
import { hashList, startScan } from '../../scrub/scan-tree.js';
import { unreadFiles } from '../../scrub/unread.js';
import { isInstalledProfile, openProfile, withDrift } from '../install/verify-profile.js';
import { checkKeptSignature } from '../installed/signer.js';
import { checkAgreement } from './agreement.js';
import { checkPins, type Proof } from './pins.js';
import { type Basis, describeBasis, type VerifyOptions, type VerifyResult } from './result.js';
import { compareWithUpstream, provenFiles } from './upstream.js';

export type { VerifyOptions, VerifyResult };

export interface Verification {
  result: VerifyResult;
  /** The exact bytes and files that were checked. A command that goes on to use the release must use these. */
  archive: ArchiveTarget;
  inspection: Reviewed;
  /** The findings from checking the manifest, and each pin that was given. */
  pinFindings: RawFinding[];
  /** The reviewer's decisions, if the verdict used them. */
  reviews: Reviews | undefined;
}

interface Reviewed extends Inspection {
  components: Component[];
}

/** Lets the caller add checks of its own once the release is read, such as against the key that a profile remembers. */
export type MorePins = (archive: ArchiveTarget) => Promise<Proof[]>;

const NOT_INSPECTED: Reviewed = { findings: [], scans: [], components: [] };

/** Runs every check on an archive, or on its files in a folder or at a git URL, and checks each pin that is given. */
export async function verify(path: string, options: VerifyOptions = {}): Promise<VerifyResult> {
  return (await verifyArchive(path, options)).result;
}

/**
 * Verifies for a command that installs, publishes or exports the release. An installed profile is refused, because
 * Hermes has changed its files and it holds the operator's own data.
 */
export async function verifyRelease(path: string, options: VerifyOptions = {}, more?: MorePins): Promise<Verification> {
  if (!isInstalledProfile(path)) return verifyArchive(path, options, more);
  const hint =
    'Give the archive or git URL that it came from. To make a new pack from it, run `pack init <name> --from <profile>`.';
  throw new PackError('usage', `${path} is an installed profile, not a release`, hint);
}

/** Like `verify`, but it also returns the files that were checked, for a command that goes on to use them. */
export async function verifyArchive(path: string, options: VerifyOptions = {}, more?: MorePins): Promise<Verification> {
  const reviewerPolicy = options.policy === undefined ? undefined : readPolicy(options.policy);
  const reviews = options.reviews === undefined ? undefined : readReviews(options.reviews);

  await step('reading the archive');
  if (kindOf(path) === 'file') expectWork(sizeOf(path), { heavy: true });
  const opening = { privateFile: options.privateFile, foreign: options.foreign, scrubbing: true };
  const installed = isInstalledProfile(path) ? await openProfile(path, opening) : undefined;
  const archive = installed?.archive ?? (await openRelease(path, opening));
  const digest = sha256(archive.bytes);
  if (!archive.readable) return verdict(archive, digest, NOT_INSPECTED, [], options);

  const proofs = [...(await checkPins(archive, digest, options)), ...((await more?.(archive)) ?? [])];
  if (installed?.signer && options.signers === undefined)
    proofs.push(await checkKeptSignature(archive, installed.signer));

  if (options.upstream) {
    await step('comparing with upstream');
    proofs.push(await upstreamProof(archive));
  }

  await step('checking and scrubbing');
  // An address in a file that is identical to upstream's is public already, so it is not a leak.
  const proven = proofs.flatMap((proof) => proof.proven ?? []);
  const pinnedFiles = archive.context.pinnedFiles.concat(provenFiles(archive, proven));
  const context = { reviewerPolicy, trustAuthorPolicy: trustsAuthor(proofs, options) };
  const inspection = {
    ...(await inspect(archive, startScan(archive.tree, { ...archive.context, pinnedFiles }, archive.waivers), context)),
    components: reviewLicenses(archive, context).components,
  };
  proofs.unshift(checkManifest(archive, inspection, proofs, options));
  const verification = verdict(archive, digest, inspection, proofs, options, reviews);
  return installed ? { ...verification, result: withDrift(verification.result, installed, options) } : verification;
}

async function upstreamProof(archive: ArchiveTarget): Promise<Proof> {
  const { folders, proven, findings } = await compareWithUpstream(archive);
  return { basis: proven.length > 0 ? ['upstream'] : [], findings, upstream: folders, proven };
}

function passedChecks(proofs: readonly Proof[]): Basis[] {
  return proofs.flatMap(({ basis }) => basis);
}

/**
 * Whether the author's waivers and licence policy count. They do on request, or if a signature or a rebuild from source
 * shows where the archive came from.
 */
function trustsAuthor(proofs: readonly Proof[], { acceptWaivers }: VerifyOptions): boolean {
  return acceptWaivers === true || passedChecks(proofs).some((basis) => basis === 'signature' || basis === 'source');
}

function checkManifest(
  { manifest, name, tree }: ArchiveTarget,
  { scans }: Inspection,
  pins: readonly Proof[],
  { foreign }: VerifyOptions,
): Proof {
  if (manifest === undefined) {
    // A comparison with upstream covers only the vendored folders, so it cannot replace the manifest.
    const excused =
      foreign || passedChecks(pins).some((basis) => basis !== 'upstream') || tree.get(MANIFEST_PATH) !== undefined;
    return { basis: [], findings: excused ? [] : [finding('manifest/missing', MANIFEST_PATH)] };
  }
  const altered = checkAgainstManifest(manifest, name, hashList(tree, scans));
  const findings = altered.length > 0 ? altered : checkAgreement(manifest, tree);
  return {
    basis: findings.every(({ severity }) => severity === 'note') ? ['self-consistent'] : [],
    findings: findings.concat(checkLimits(tree, manifest.limits)),
  };
}

function verdict(
  archive: ArchiveTarget,
  digest: string,
  inspection: Reviewed,
  proofs: readonly Proof[],
  options: VerifyOptions,
  reviews?: Reviews,
): Verification {
  const { manifest } = archive;
  const current = redactor();
  const pinFindings = proofs.flatMap((proof) => proof.findings);
  const reviewable = {
    findings: [...archive.findings, ...inspection.findings],
    pinFindings,
    components: inspection.components,
    facts: archive.readable ? factsOf(archive) : [],
    withContent: true,
  };
  const basis = passedChecks(proofs);
  const signer = proofs.flatMap((proof) => (proof.signer ? current.allow(proof.signer) : []))[0];
  const upstream = proofs.find((proof) => proof.upstream)?.upstream;
  const proven = new Set(proofs.flatMap((proof) => proof.proven ?? []));
  const result: VerifyResult = {
    ...judgeWithReviews(archive, reviewable, reviews, { ...options, acceptWaivers: trustsAuthor(proofs, options) }),
    archive: {
      path: current.location(archive.root),
      sha256: digest,
      bytes: archive.bytes.length,
      files: archive.tree.files.length,
    },
    name: manifest?.name ?? null,
    version: manifest?.version ?? null,
    basis,
    restsOn: current.clear(
      describeBasis(
        basis,
        signer,
        upstream ?? [],
        proofs.some((proof) => proof.hasRememberedKey),
      ),
    ),
    upstream,
    signer,
    ...thirdPartyFolders(manifest?.vendored ?? [], archive.tree, proven),
    notDecoded: unreadFiles(inspection.scans).map(({ path }) => path),
    unread: unreadFiles(inspection.scans),
    behaviour: archive.readable ? behaviourOf(archive) : [],
  };
  return { result, archive, inspection, pinFindings, reviews };
}

/** The vendored folders whose origin is unproven: pinned ones that were not compared, and those with no upstream. */
export function thirdPartyFolders(
  vendored: readonly VendoredRecord[],
  tree: FileTree,
  proven: ReadonlySet<string> = new Set(),
): Pick<VerifyResult, 'takenOnTrust' | 'notCompared'> {
  return {
    takenOnTrust: vendored
      .filter((record) => !proven.has(record.path) && pinnedPaths(record, tree).length > 0)
      .map(({ path }) => path),
    notCompared: vendored.filter(({ type }) => type === 'record').map(({ path }) => path),
  };
}

export interface VerifyAllResult extends Outcome {
  archives: VerifyResult[];
}

// While one archive is checked, others are decompressed or scrubbed on other threads. More at once only costs memory.
const AT_ONCE = 3;

/** Verifies several archives side by side; the results keep the order of the paths. */
export async function verifyAll(paths: readonly string[], options: VerifyOptions = {}): Promise<VerifyAllResult> {
  if (paths.length > 1 && [options.sha256, options.changeNote, options.source].some((pin) => pin !== undefined)) {
    throw new PackError(
      'usage',
      '--sha256, --change-note and --source each describe one archive',
      'Verify the archives one by one, or use --signers.',
    );
  }
  expectWork(paths.reduce((sum, path) => sum + (kindOf(path) === 'file' ? sizeOf(path) : 0), 0));
  const archives: VerifyResult[] = [];
  const waiting = paths.entries();
  const worker = async (): Promise<void> => {
    for (const [index, path] of waiting) archives[index] = await verify(path, options);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  return { ...combine(archives.map((result) => [result.archive.path, result])), archives };
}
