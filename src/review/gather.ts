import { basename } from 'node:path';
import type { PackRecord } from '../core/record.js';
import { discoverSkills } from '../core/skills.js';
import type { PackFile } from '../core/tree.js';
import { step } from '../host/run.js';
import type { Component } from '../license/component.js';
import { type VerifyOptions, type VerifyResult, verifyArchive } from '../release/verify/verify.js';
import { redactor } from '../scrub/redactor.js';
import type { ScannedTree } from './previews.js';
import { type Preview, previewsOf } from './previews.js';
import { changesSince, openPrevious, type ShownChanges } from './since.js';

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
  since: ShownChanges | undefined;
}

export async function gatherReview(path: string, options: ReviewOptions): Promise<Review> {
  const { result, archive, inspection } = await verifyArchive(path, options);
  const previous = options.previous === undefined ? undefined : await openPrevious(options.previous, options);

  await step('masking the previews');
  const current = { ...archive, scans: inspection.scans };
  const masker = redactor();
  masker.prepareToShow();
  // With secrets past counting, no mask over the files' own words is sure.
  const canShow = archive.readable && masker.complete;
  const skills = canShow
    ? discoverSkills(archive).map(({ name, description, path }) => ({ name, description, path }))
    : [];
  const record = archive.manifest && { ...archive.manifest, files: [], waivers: [], vendored: [] };
  const { components } = inspection;
  return {
    ...masker.redact({
      result,
      fileName: basename(archive.root),
      readable: archive.readable,
      record,
      skills,
      components,
    }),
    files: listFiles(current, canShow ? previewsOf(current) : []),
    since: previous && archive.readable ? changesSince(previous, current) : undefined,
  };
}

function listFiles({ tree, scans }: ScannedTree, previews: readonly Preview[]): ReviewedFile[] {
  return scans.map(({ path, sha256 }, index) => {
    const { bytes, executable } = tree.files[index] as PackFile;
    const preview = previews[index] ?? { withheld: 'unsure' };
    return { path: redactor().mask(path), size: bytes.length, sha256, executable, preview };
  });
}
