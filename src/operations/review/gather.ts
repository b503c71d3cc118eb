import { basename } from 'node:path';
import { discoverSkills } from '../../hermes/skills.js';
import type { Component } from '../../license/component.js';
import type { Finding } from '../../model/finding.js';
import { maskStrings } from '../../model/mask-strings.js';
import type { Mask } from '../../model/outcome.js';
import type { PackRecord } from '../../model/record.js';
import type { PackFile } from '../../model/tree.js';
import { createScanner } from '../../scrub/scanner.js';
import { jointContext } from '../diff/diff.js';
import { type VerifyOptions, type VerifyResult, verifyArchive } from '../verify/verify.js';
import { learnSecrets, type ScannedTree } from './known-secrets.js';
import { type Preview, previewsOf } from './previews.js';
import { changesSince, openPrevious, type Since } from './since.js';

export interface ReviewOptions extends VerifyOptions {
  /** The page's file; by default `<name>-<version>.review.html`, beside the archive. */
  out?: string;
  /** An earlier archive, or a pack, to show the changes from. */
  previous?: string;
}

export interface ReviewedFile {
  path: string;
  size: number;
  sha256: string;
  executable: boolean;
  preview: Preview;
}

/** All that the page shows. Every string in it is masked, and none is escaped. */
export interface Review {
  result: VerifyResult;
  fileName: string;
  /** False when the archive could not be opened, so that nothing in it was checked. */
  readable: boolean;
  record: PackRecord | undefined;
  skills: { name: string; description: string; path: string }[];
  files: ReviewedFile[];
  components: Component[];
  since: Since | undefined;
  mask: Mask;
}

export async function gatherReview(path: string, options: ReviewOptions): Promise<Review> {
  const { result, archive, inspection } = await verifyArchive(path, options);
  const previous = options.previous === undefined ? undefined : await openPrevious(options.previous, options);

  options.onStep?.('masking the previews');
  const current = { ...archive, scans: inspection.scans };
  const versions = archive.readable ? [current, ...(previous ? [previous] : [])] : [];
  const { local } = previous ? jointContext(previous, archive) : archive.context;
  const { context, complete } = learnSecrets(versions, { ...archive.context, local });
  const scanner = createScanner(context);
  const previews = archive.readable && complete ? previewsOf(current, scanner) : [];

  const { mask } = scanner;
  // With secrets past counting, no mask over the files' own words is sure.
  const skills = complete && archive.readable ? discoverSkills(archive) : [];
  const canCompare = previous !== undefined && archive.readable;
  return {
    result: remasked(result, mask),
    fileName: mask(basename(path)),
    readable: archive.readable,
    record: archive.manifest && maskStrings({ ...archive.manifest, files: [], waivers: [], vendored: [] }, mask),
    skills: skills.map((skill) =>
      maskStrings({ name: skill.name, description: skill.description, path: skill.path }, mask),
    ),
    // A path is masked twice, as a finding's is, so that the two can be matched.
    files: listFiles(current, previews, (name) => mask(archive.mask(name))),
    components: inspection.components.map((each) => ({
      ...maskStrings(each, mask),
      verdict: each.verdict,
      basis: each.basis,
    })),
    since: canCompare ? changesSince(previous, current, scanner, complete ? context : undefined) : undefined,
    mask,
  };
}

/** `verify` masks what it can recognise in one string; this mask also knows the secrets of every file. */
function remasked(result: VerifyResult, mask: Mask): VerifyResult {
  const { findings, waived, name, version, notDecoded, takenOnTrust } = result;
  const worded = <Found extends Finding>(found: Found): Found => ({
    ...maskStrings(found, mask),
    code: found.code,
    severity: found.severity,
  });
  return {
    ...result,
    ...maskStrings({ name, version, notDecoded, takenOnTrust }, mask),
    findings: findings.map(worded),
    waived: waived.map(worded),
  };
}

function listFiles({ tree, scans }: ScannedTree, previews: readonly Preview[], mask: Mask): ReviewedFile[] {
  return scans.map(({ path, sha256 }, index) => {
    const { bytes, executable } = tree.files[index] as PackFile;
    return {
      path: mask(path),
      size: bytes.length,
      sha256,
      executable,
      preview: previews[index] ?? { withheld: 'unsure' },
    };
  });
}
