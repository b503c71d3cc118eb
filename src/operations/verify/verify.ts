import { checkAgainstManifest } from '../../archive/manifest-check.js';
import { checkLimits } from '../../archive/platform-limits.js';
import { checkAgreement } from '../../assemble/agreement.js';
import { sha256 } from '../../model/digest.js';
import { finding, type RawFinding } from '../../model/finding.js';
import { conclude } from '../../model/outcome.js';
import { MANIFEST_PATH } from '../../model/record.js';
import { type Inspection, inspect } from '../inspect.js';
import { type ArchiveTarget, openArchive } from '../open-archive.js';
import { hashList, startScan } from '../scan-tree.js';
import { describeBasis } from './basis.js';
import { checkPins, type Proof } from './pins.js';
import type { Basis, VerifyOptions, VerifyResult } from './result.js';

export type { VerifyOptions, VerifyResult };

export interface Verification {
  result: VerifyResult;
  /** The very bytes and files that were judged, for commands that go on to use them. */
  archive: ArchiveTarget;
  inspection: Inspection;
}

const NOT_INSPECTED: Inspection = { findings: [], scans: [], components: [] };

/** Runs every check on an archive, and checks each pin that is given. */
export async function verify(path: string, options: VerifyOptions = {}): Promise<VerifyResult> {
  return (await verifyArchive(path, options)).result;
}

export async function verifyArchive(path: string, options: VerifyOptions = {}): Promise<Verification> {
  const { onStep = () => {} } = options;
  const reviewerPolicy =
    options.policy === undefined ? undefined : (await import('../../source/policy.js')).readPolicy(options.policy);

  onStep('reading the archive');
  const archive = await openArchive(path, { privateFile: options.privateFile, scrubbing: true });
  const digest = sha256(archive.bytes);
  if (!archive.readable) return verdict(archive, digest, NOT_INSPECTED, [], options);

  const proofs = await checkPins(archive, digest, options);

  if (options.upstream) {
    onStep('comparing with upstream');
    proofs.push(await upstreamProof(archive));
  }

  onStep('checking and scrubbing');
  // An address in a file that is proven to be upstream's is not the author's leak, manifest or not.
  const unmodifiedFolders = archive.context.unmodifiedFolders.concat(proofs.flatMap(({ proven }) => proven ?? []));
  const inspection = await inspect(archive, startScan(archive.tree, { ...archive.context, unmodifiedFolders }), {
    reviewerPolicy,
    trustAuthorPolicy: trustsAuthor(proofs, options),
  });
  proofs.unshift(checkManifest(archive, inspection, proofs, options));
  return verdict(archive, digest, inspection, proofs, options);
}

async function upstreamProof(archive: ArchiveTarget): Promise<Proof> {
  const { compareWithUpstream } = await import('./upstream.js');
  const { folders, proven, findings } = await compareWithUpstream(archive, archive.mask);
  return { basis: proven.length > 0 ? ['upstream'] : [], findings, upstream: folders, proven };
}

function held(proofs: readonly Proof[]): Basis[] {
  return proofs.flatMap(({ basis }) => basis);
}

function trustsAuthor(proofs: readonly Proof[], { acceptWaivers }: VerifyOptions): boolean {
  return acceptWaivers === true || held(proofs).some((basis) => basis === 'signature' || basis === 'source');
}

function checkManifest(
  { manifest, name, tree }: ArchiveTarget,
  { scans }: Inspection,
  pins: readonly Proof[],
  { foreign }: VerifyOptions,
): Proof {
  if (manifest === undefined) {
    // Upstream speaks for the vendored folders alone.
    const excused =
      foreign || held(pins).some((basis) => basis !== 'upstream') || tree.get(MANIFEST_PATH) !== undefined;
    return { basis: [], findings: excused ? [] : [finding('manifest/missing', MANIFEST_PATH)] };
  }
  const altered = checkAgainstManifest(manifest, name, hashList(tree, scans));
  const findings = altered.length > 0 ? altered : checkAgreement(manifest, tree);
  return {
    basis: findings.length === 0 ? ['self-consistent'] : [],
    findings: findings.concat(checkLimits(tree, manifest.limits)),
  };
}

function verdict(
  archive: ArchiveTarget,
  digest: string,
  inspection: Inspection,
  proofs: readonly Proof[],
  options: VerifyOptions,
): Verification {
  const { manifest, mask } = archive;
  const findings: RawFinding[] = [archive, inspection, ...proofs].flatMap((part) => part.findings);
  const basis = held(proofs);
  const signer = proofs.find((proof) => proof.signer)?.signer;
  const upstream = proofs.find((proof) => proof.upstream)?.upstream;
  const proven = new Set(proofs.flatMap((proof) => proof.proven ?? []));
  const result: VerifyResult = {
    ...conclude(findings, { ...archive, waiversCount: trustsAuthor(proofs, options), strict: options.strict }),
    archive: { path: archive.root, sha256: digest, bytes: archive.bytes.length, files: archive.tree.files.length },
    name: manifest ? mask(manifest.name) : null,
    version: manifest ? mask(manifest.version) : null,
    basis,
    restsOn: describeBasis(basis, signer, upstream ?? []),
    upstream,
    signer,
    takenOnTrust: archive.context.unmodifiedFolders.filter((folder) => !proven.has(folder)).map(mask),
    notDecoded: inspection.scans
      .filter(({ coverage }) => coverage === 'media' || coverage === 'unopened')
      .map(({ path }) => mask(path)),
  };
  return { result, archive, inspection };
}
