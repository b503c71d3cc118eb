import { basename, resolve } from 'node:path';
import type { PackRecord } from '../core/record.js';
import { discoverSkills, type Skill } from '../core/skills.js';
import type { PackFile } from '../core/tree.js';
import { isScript } from '../hermes/behaviour/code.js';
import { kindOf } from '../host/files.js';
import { step } from '../host/run.js';
import type { Component } from '../license/component.js';
import type { PackLocation } from '../pack/locate.js';
import { compareSubjects } from '../release/diff/compare.js';
import { type VerifyOptions, type VerifyResult, verifyArchive } from '../release/verify/verify.js';
import { redactor } from '../scrub/redactor.js';
import { approveArguments } from './approve-arguments.js';
import { approvedRelease, type Explained, explain } from './explain.js';
import { needsNarrowMasks } from './masks.js';
import type { ScannedTree } from './previews.js';
import { type Preview, previewsOf } from './previews.js';
import { changesSince, openPrevious, type ShownChanges, scanPrevious } from './since.js';
import { type Judged, judgeSource } from './source.js';

export interface ReviewOptions extends VerifyOptions {
  /** The page's file; by default `<name>-<version>.review.html`, beside an archive, or in `dist/` for a source. */
  out?: string;
  /** An earlier archive, a pack, a folder of releases or a git remote, to show the changes from. */
  previous?: string;
}

export interface ReviewedFile {
  path: string;
  size: number;
  sha256: string;
  executable: boolean;
  script: boolean;
  preview: Preview;
}

/** Everything that the page shows. Every string in it is masked, but only the previews are escaped for HTML yet. */
export interface Review {
  result: VerifyResult;
  fileName: string;
  /** The review is of a pack's source folder, not of a release. */
  isSource: boolean;
  /** The review is of a release or a collection of skills in a folder, not in an archive. */
  isFolder: boolean;
  /** False when the archive could not be opened, so that nothing in it was checked. */
  readable: boolean;
  record: PackRecord | undefined;
  skills: Pick<Skill, 'name' | 'description' | 'path' | 'folder'>[];
  files: ReviewedFile[];
  components: Component[];
  since: ShownChanges | undefined;
  /** What waits for the reviewer's decision. The patches of its changed files are in `since`. */
  pending: Explained[];
  /** The arguments with which `approve` reads the same target and reviews file. */
  approveWith: string[];
  /** The reviewer gave a sha256, a changeNote, signers or a source to check the release against. */
  isPinGiven: boolean;
}

async function judgeRelease(path: string, options: VerifyOptions): Promise<Judged> {
  const { result, archive, inspection, reviews } = await verifyArchive(path, options);
  const version = { ...archive, record: archive.manifest, scans: inspection.scans };
  return { result, version, components: inspection.components, reviews };
}

/** Collects the data for the page. The second value is the command's own result, which is always fully masked. */
export async function gatherReview(
  input: string | PackLocation,
  options: ReviewOptions,
): Promise<[Review, VerifyResult]> {
  const isSource = typeof input !== 'string';
  const { result, version, components, reviews } = await (isSource
    ? judgeSource(input, options)
    : judgeRelease(input, options));
  const undecided = result.reviews?.pending ?? [];
  const old =
    options.previous === undefined
      ? reviews && (await approvedRelease(version, undecided, reviews, options))
      : await openPrevious(options.previous, version, options);
  const scanned = old && (await scanPrevious(old, version));
  const previous = scanned && { old: scanned, changes: compareSubjects(scanned, version) };
  const pending = explain(undecided, version, previous, reviews);

  await step('masking the previews');
  const { readable } = version;
  const masker = redactor();
  masker.prepareToShow();
  const isNarrow = needsNarrowMasks(result);
  // If there were too many unresolved secrets to remember them all, masking may miss one, so no file is shown.
  const canShow = readable && (masker.complete || isNarrow);
  const skills = canShow
    ? discoverSkills(version).map(({ name, description, path, folder }) => ({ name, description, path, folder }))
    : [];
  const record = version.record && { ...version.record, files: [], waivers: [], vendored: [] };
  const fileName = basename(isSource ? resolve(version.root) : version.root);
  const previews = canShow ? await previewsOf(version, result) : [];
  const shown = masker.withMasks(isNarrow, () => ({
    ...masker.redact({ result, fileName, isSource, readable, record, skills, components }),
    // This may quote the previous version, whose values the author has not answered for, so it is fully masked.
    pending: masker.withMasks(false, () => masker.redact(pending)),
    approveWith: approveArguments(isSource ? input.root : input, options, result),
    isFolder: !isSource && kindOf(version.root) === 'folder',
    isPinGiven: (options.sha256 ?? options.changeNote ?? options.signers ?? options.source) !== undefined,
    files: listFiles(version, previews),
    since: previous && readable ? changesSince(previous, version) : undefined,
  }));
  return [shown, masker.redact(result)];
}

function listFiles({ tree, scans }: ScannedTree, previews: readonly Preview[]): ReviewedFile[] {
  return scans.map(({ path, sha256 }, index) => {
    const file = tree.files[index] as PackFile;
    const { bytes, executable } = file;
    const preview = previews[index] ?? { withheld: 'unsure' };
    return { path: redactor().mask(path), size: bytes.length, sha256, executable, script: isScript(file), preview };
  });
}
