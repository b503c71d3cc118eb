import { basename } from 'node:path';
import { sha256 } from '../../core/bytes.js';
import { PackError } from '../../core/errors.js';
import { finding, hasErrors, type RawFinding } from '../../core/finding.js';
import { LIMITS } from '../../core/limits.js';
import { companionsOf } from '../../core/release-names.js';
import { textOf } from '../../core/text.js';
import { kindOf, readText, readWithin } from '../../host/files.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import type { OpenedRelease } from '../../pack/open/release.js';
import { checkSignature } from '../signature.js';
import { howToAddSignature, signatureOf } from '../signature-file.js';
import { type ArchiveFacts, checkChangeNote } from './change-note.js';
import type { Basis, VerifyOptions } from './result.js';
import { compareWithSource } from './source.js';
import type { UpstreamProof } from './upstream.js';

/** The result of one check of where an archive comes from, such as of its sha256 or its signature. */
export interface Proof {
  /** The checks that passed. */
  basis: Basis[];
  findings: RawFinding[];
  signer?: string | undefined;
  /**
   * Whether the key that the profile remembers signed the release. This is not part of `basis`, and
   * does not make the author's waivers count, because it does not show whose key it is.
   */
  hasRememberedKey?: boolean;
  upstream?: UpstreamProof[];
  /** The vendored folders in which every file is identical to upstream's. */
  proven?: string[];
}

function proofOf(basis: Basis, findings: RawFinding[]): Proof {
  return { basis: hasErrors(findings) ? [] : [basis], findings };
}

/**
 * Checks the archive against each thing that the user gave (a sha256, a changeNote, a signers file or the source), and
 * against a changeNote that is beside the archive.
 */
export async function checkPins(archive: OpenedRelease, digest: string, options: VerifyOptions): Promise<Proof[]> {
  const facts = factsOf(archive, digest);
  const proofs: Proof[] = [];
  if (options.sha256 !== undefined) {
    const message = `the archive's sha256 is ${digest}, not the one given`;
    proofs.push(
      proofOf('sha256', typedHash(options.sha256) === digest ? [] : [finding('manifest/sha256', '', { message })]),
    );
  }
  if (options.changeNote !== undefined) {
    proofs.push(
      proofOf('change-note', checkChangeNote(readText(options.changeNote), basename(options.changeNote), facts, true)),
    );
  }
  proofs.push({ basis: [], findings: checkNoteBeside(companionsOf(archive.root).changeNote, facts) });
  if (options.signers !== undefined) {
    proofs.push(await signatureProof(archive, options.signers));
    const { withdrawal } = archive;
    if (withdrawal && !(await checkSignature(withdrawal.bytes, withdrawal.signature, options.signers)).signer)
      proofs.push({ basis: [], findings: [finding('release/unproven-withdrawal', '')] });
  }
  if (options.source !== undefined) {
    proofs.push(proofOf('source', await compareWithSource(archive, digest, options.source)));
  }
  return proofs;
}

async function signatureProof(archive: ArchiveTarget, signers: string): Promise<Proof> {
  const signature = signatureOf(archive);
  const { signer, findings } = await checkSignature(archive.bytes, signature, signers);
  if (signature) return { ...proofOf('signature', findings), signer };
  const message = 'a signers file was given, but no signature was found for this release';
  const hint = howToAddSignature(archive) ?? 'Ask the publisher for a signed release.';
  return proofOf('signature', [finding('signature/missing', '', { message, hint })]);
}

function checkNoteBeside(path: string, facts: ArchiveFacts): RawFinding[] {
  if (kindOf(path) !== 'file') return [];
  const bytes = readWithin(path, LIMITS.fileBytes);
  if (bytes) return checkChangeNote(textOf(bytes), basename(path), facts, false);
  return [finding('manifest/change-note', basename(path), { message: 'the changeNote is too large to read' })];
}

/** Accepts a hash as tools print it: in either letter case, after "sha256:", or followed by a file name. */
function typedHash(typed: string): string {
  const hash = /^(?:sha-?256[:=-] *)?([0-9a-f]{64})(?:\s.*)?$/i.exec(typed.trim())?.[1];
  if (hash === undefined) throw new PackError('usage', '--sha256 takes 64 hexadecimal digits');
  return hash.toLowerCase();
}

function factsOf({ bytes, tree, contentDigest }: ArchiveTarget, digest: string): ArchiveFacts {
  return {
    sha256: digest,
    bytes: bytes.length,
    files: tree.files.length,
    fileHashes: () => new Set(tree.files.map((file) => sha256(file.bytes))),
    contentDigest,
  };
}
