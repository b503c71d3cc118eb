import { checkUnwanted } from '../../archive/names.js';
import { type ArchiveContents, HEADERS_PATH, readArchive, refuseOversize } from '../../archive/read.js';
import { PackError } from '../../core/errors.js';
import type { Manifest } from '../../core/record.js';
import { textFile } from '../../core/tree.js';
import { kindOf, readBytes, sizeOf } from '../../host/files.js';
import { expectWork } from '../../host/pool.js';
import { redactor } from '../../scrub/redactor.js';
import { createScanner } from '../../scrub/scanner.js';
import { readManifest } from '../manifest.js';
import { hygieneFor, type OpenOptions, type Target } from './target.js';

export interface ArchiveTarget extends Target {
  /** The file as it was read, once; every pin and signature is checked against these bytes. */
  bytes: Buffer;
  manifest: Manifest | undefined;
  contentDigest: ArchiveContents['tarDigest'];
}

const USUAL_RATIO = 3;

export async function openArchive(path: string, options: OpenOptions = {}): Promise<ArchiveTarget> {
  if (kindOf(path) === 'folder')
    throw new PackError('usage', `${path} is a folder, not an archive`, 'Give the .tgz file that `pack build` wrote.');
  const size = kindOf(path) === 'file' ? sizeOf(path) : 0;
  if (options.scrubbing) expectWork(size * USUAL_RATIO);
  const oversize = refuseOversize(size);
  const bytes = oversize ? Buffer.alloc(0) : readBytes(path);
  const { top, tree, readable, headerText, tarDigest, findings: damage } = oversize ?? (await readArchive(bytes));
  redactor().watch(tree.files);
  const { manifest, findings: manifestFaults } = readManifest(tree);
  const { findings, ...hygiene } = await hygieneFor(manifest, { privateFile: options.privateFile });
  // No file holds the top folder's name or the headers' text, so no scrub of the tree would see them.
  const outsideFiles = textFile(HEADERS_PATH, `${top === manifest?.name ? '' : (top ?? '')}\n${headerText}`.trim());
  const leaks = outsideFiles.bytes.length > 0 ? createScanner(hygiene.context).scanFile(outsideFiles).findings : [];
  return {
    kind: 'archive',
    name: top ?? '',
    root: path,
    tree,
    record: manifest,
    leftOut: [],
    readable,
    findings: [...damage, ...checkUnwanted(tree), ...manifestFaults, ...leaks, ...findings],
    waivers: manifest?.waivers ?? [],
    waiversCount: false,
    bytes,
    manifest,
    contentDigest: tarDigest,
    ...hygiene,
  };
}
