import { extname } from 'node:path';
import { checkNames } from '../../archive/names.js';
import {
  type ArchiveContents,
  archiveFormat,
  FORMAT_BYTES,
  HEADERS_PATH,
  readArchive,
  refuseOversize,
} from '../../archive/read.js';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import type { Manifest } from '../../core/record.js';
import { FileTree, textFile } from '../../core/tree.js';
import { kindOf, readBytes, readPart, sizeOf } from '../../host/files.js';
import { expectWork } from '../../host/pool.js';
import type { FolderContents } from '../../host/read-folder.js';
import { redactor } from '../../scrub/redactor.js';
import { createScanner } from '../../scrub/scanner.js';
import { treeAnswers } from '../answers/load.js';
import { withoutBranchFiles } from '../branch-files.js';
import { readManifest } from '../manifest.js';
import { checkUnwanted } from '../unwanted.js';
import { folderLocator } from './places.js';
import { type Hygiene, loadHygiene, type OpenOptions, scanAheadFor, type Target, withRecord } from './target.js';

export interface ArchiveTarget extends Target {
  /** The archive's bytes. The file is read only once, so every pin and signature is checked against the same bytes. */
  bytes: Buffer;
  manifest: Manifest | undefined;
  /** The signature of a release that was read from a folder or from git. An archive's signature is a separate file. */
  signature?: Buffer | undefined;
  contentDigest: ArchiveContents['tarDigest'];
}

/** The typical compression ratio, used to estimate the unpacked size. */
const USUAL_RATIO = 3;
export const ARCHIVE_NAME: RegExp = /\.(?:tgz|tar\.gz|tar|zip|skill)$/i;

/**
 * Recognises an archive by its name, or by its content if a download lost the name. A .docx or a .gz is treated as one
 * file, although it is compressed.
 */
export function isArchiveFile(path: string): boolean {
  if (ARCHIVE_NAME.test(path)) return true;
  const format = archiveFormat(readPart(path, FORMAT_BYTES));
  return format === 'zip' ? extname(path) === '' : format !== undefined && !/\.gz$/i.test(path);
}

/**
 * Reads an archive into memory as a target for the checks. Damage is reported in its findings, and its own waivers are
 * not trusted. The private lists (`hygiene`) are loaded first, so that private names are masked in any message.
 */
export async function openArchive(path: string, options: OpenOptions = {}): Promise<ArchiveTarget> {
  if (kindOf(path) === 'folder')
    throw new PackError('usage', `${path} is a folder, not an archive`, 'Give the .tgz file that `pack build` wrote.');
  const hygiene = await loadHygiene({ privateFile: options.privateFile });
  const size = kindOf(path) === 'file' ? sizeOf(path) : 0;
  if (options.scrubbing) expectWork(size * USUAL_RATIO);
  const oversize = refuseOversize(size);
  const bytes = oversize ? Buffer.alloc(0) : readBytes(path);
  const {
    top,
    tree,
    readable,
    headerText,
    tarDigest,
    findings: damage,
  } = oversize ?? (await readArchive(bytes, scanAheadFor(options, hygiene.context)));
  const release = withManifest(tree, hygiene);
  // The top folder's name and the text in the tar headers are not in any file, so they are scrubbed separately.
  const outsideFiles = textFile(
    HEADERS_PATH,
    `${top === release.manifest?.name ? '' : (top ?? '')}\n${headerText}`.trim(),
  );
  const leaks = outsideFiles.bytes.length > 0 ? createScanner(release.context).scanFile(outsideFiles).findings : [];
  return {
    ...release,
    name: top ?? '',
    root: path,
    readable,
    findings: [...damage, ...release.findings, ...leaks],
    bytes,
    contentDigest: tarDigest,
    locate: () => [{ location: path, exact: false }],
  };
}

/**
 * Makes a target from a release in a folder or a commit, so that it is checked like an archive. `bytes` is empty until
 * it is repacked.
 */
export function releaseTarget(root: string, name: string, contents: FolderContents, hygiene: Hygiene): ArchiveTarget {
  const { unread, refusal } = contents;
  const { files, signature } = withoutBranchFiles(contents.files);
  const release = withManifest(new FileTree(files), hygiene);
  const faults = [
    ...(refusal ? [refusal] : []),
    ...unread.map(({ path, kind }) => finding(kind === 'link' ? 'source/link' : 'source/special-file', path)),
    ...checkNames(files.map(({ path }) => path)),
    ...(refusal || files.length > 0 ? [] : [finding('archive/empty', '')]),
  ];
  return {
    ...release,
    name: release.manifest?.name ?? name,
    root,
    readable: files.length > 0,
    findings: faults.concat(release.findings),
    signature,
    bytes: Buffer.alloc(0),
    contentDigest: () => '',
    locate: folderLocator(root, release.tree),
  };
}

type Release = Omit<ArchiveTarget, 'name' | 'root' | 'readable' | 'bytes' | 'contentDigest' | 'locate'>;

function withManifest(stored: FileTree, hygiene: Hygiene): Release {
  const { manifest, findings } = readManifest(stored);
  const { tree, findings: respelled } = withListedNames(stored, manifest);
  redactor().watch(tree.files);
  const own = manifest ? { waivers: manifest.waivers.concat(manifest.answers ?? []), findings: [] } : treeAnswers(tree);
  return {
    ...withRecord(hygiene, manifest, tree),
    kind: 'archive',
    tree,
    record: manifest,
    manifest,
    leftOut: [],
    findings: [...checkUnwanted(tree), ...findings, ...own.findings, ...respelled, ...hygiene.findings],
    waivers: own.waivers,
    waiversCount: false,
  };
}

/** macOS may store "é" as "e" plus an accent. Such a file is renamed to the form that the manifest lists. */
function withListedNames(tree: FileTree, manifest: Manifest | undefined): { tree: FileTree; findings: RawFinding[] } {
  const missing = new Set(manifest?.files.map(({ path }) => path).filter((path) => tree.get(path) === undefined));
  const findings: RawFinding[] = [];
  if (missing.size === 0) return { tree, findings };
  const files = tree.files.map((file) => {
    const path = file.path.normalize('NFC');
    const isDecomposed = file.path.length > path.length;
    if (!isDecomposed || !missing.delete(path)) return file;
    findings.push(finding('archive/unicode-form', path));
    return { ...file, path };
  });
  return { tree: new FileTree(files), findings };
}
