import { basename } from 'node:path';
import { type ComponentFile, componentFiles, isYamlName, typeByPlace } from '../../contracts/component/files.js';
import { sha256 } from '../../core/bytes.js';
import { CATALOGUE, finding, hasErrors, type RawFinding } from '../../core/finding.js';
import { baseName } from '../../core/paths.js';
import { hidingFolder, SKILL_FILE } from '../../core/skills.js';
import { FileTree } from '../../core/tree.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { kindOf, realPath } from '../../host/files.js';
import { type FolderEntry, readFolder } from '../../host/read-folder.js';
import { findPack } from '../../pack/locate.js';
import { openTarget } from '../../pack/open/open.js';
import { hygieneFor, type Target } from '../../pack/open/target.js';
import { Redactor } from '../../scrub/redactor.js';
import type { Source } from '../sources.js';

export interface ReadSource {
  /** Undefined when it could not be read whole; the catalog then keeps what it had from there. */
  source: Source | undefined;
  findings: RawFinding[];
}

type Opened = Pick<Target, 'kind' | 'name' | 'root' | 'tree' | 'record' | 'readable' | 'findings' | 'context'>;

export async function readSource(path: string): Promise<ReadSource> {
  const isPlainFolder = kindOf(path) === 'folder' && !findPack(path);
  const opened = isPlainFolder ? await openComponents(path) : await openTarget(path);
  const { kind, name, root, tree, record, readable, context } = opened;
  const findings = opened.findings.filter((found) => isPlainFolder || isReadingFault(found));
  if (!readable || hasErrors(findings)) return { source: undefined, findings };
  const archiveOf = kind === 'archive' ? record?.name : undefined;
  // Its own redactor, so that what is stored for a source does not depend on the others of this run.
  const own = new Redactor().know(context);
  const mask = (text: string): string => own.mask(text);
  const maskDigest = sha256(JSON.stringify(context)).slice(0, 8);
  return { source: { location: realPath(root), archiveOf, files: filesOf(tree, name), mask, maskDigest }, findings };
}

/** Whether it may be published is for `verify` and `build` to say; an archive from elsewhere has no manifest. */
function isReadingFault({ code, severity }: RawFinding): boolean {
  return severity === 'error' && code !== 'manifest/missing' && !CATALOGUE[code].leak;
}

function filesOf(tree: FileTree, rootName: string): ComponentFile[] {
  const files = tree.files.filter(({ path }) => isCandidate(path, rootName) && !hidingFolder(tree, path));
  const skillPaths = files.map(({ path }) => path).filter((path) => baseName(path) === SKILL_FILE);
  return componentFiles(files, skillPaths, rootName);
}

function isCandidate(path: string, rootName: string): boolean {
  return baseName(path) === SKILL_FILE || isYamlName(path) || typeByPlace(path, rootName) !== undefined;
}

/** Reads only what may be a component, so that a folder's media and references cost nothing. */
async function openComponents(root: string): Promise<Opened> {
  const name = basename(realPath(root));
  const isWanted = (entry: FolderEntry): boolean =>
    unwantedEntry(entry.name, entry.kind === 'folder', false) === undefined &&
    (entry.kind === 'folder' || entry.kind === 'link' || isCandidate(entry.path, name));
  const { files, unread, refusal } = readFolder(root, { wanted: isWanted });
  const missed = unread.filter(({ path }) => isCandidate(path, name) || !baseName(path).includes('.'));
  const { context } = await hygieneFor(undefined, { root });
  const findings = refusal ? [refusal] : missed.map(({ path }) => finding('source/not-read', path));
  return { kind: 'folder', name, root, tree: new FileTree(files), readable: !refusal, findings, context };
}
