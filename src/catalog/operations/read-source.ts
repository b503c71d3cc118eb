import { basename, resolve } from 'node:path';
import { type ComponentFile, componentFiles, isYamlName, typeByPlace } from '../../contracts/component/files.js';
import { sha256 } from '../../core/bytes.js';
import { CATALOGUE, hasErrors, type Locator, type RawFinding } from '../../core/finding.js';
import { baseName } from '../../core/paths.js';
import { hidingFolder, SKILL_FILE } from '../../core/skills.js';
import type { FileTree } from '../../core/tree.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { kindOf, realPath } from '../../host/files.js';
import type { FolderEntry } from '../../host/read-folder.js';
import { openTarget } from '../../pack/open/open.js';
import { joinContexts } from '../../scrub/context.js';
import { Redactor } from '../../scrub/redactor.js';
import type { Source } from '../sources.js';

export interface ReadSource {
  /** Undefined if the source could not be read completely. The catalog then keeps what it already had from there. */
  source: Source | undefined;
  findings: RawFinding[];
  locate: Locator;
}

/** Opens a pack, archive or folder, and picks out the files that the catalog indexes. */
export async function readSource(path: string): Promise<ReadSource> {
  const rootName = basename(kindOf(path) === 'folder' ? realPath(path) : resolve(path, '..'));
  const target = await openTarget(path, { whole: true, wanted: (entry) => mayBeComponent(entry, rootName) });
  const { kind, root, remote, tree, record, readable, locate, scopes = [] } = target;
  const name = kind === 'folder' && !remote ? basename(realPath(root)) : target.name;
  const findings = target.findings.filter((found) =>
    kind === 'folder' ? isMissed(found, name) : isReadingFault(found),
  );
  if (!readable || hasErrors(findings)) return { source: undefined, findings, locate };
  const archiveOf = kind === 'archive' ? record?.name : undefined;
  const context = scopes.length > 1 ? scopes.map((scope) => scope.context).reduce(joinContexts) : target.context;
  // Each source has its own redactor, so what is stored for it does not depend on the other sources in this run.
  const own = new Redactor().know(context);
  own.prepareToShow(tree.files);
  const mask = (text: string): string => own.mask(text);
  const maskDigest = sha256(JSON.stringify(own.context)).slice(0, 8);
  // A single file is stored under its own path, so that indexing it does not replace the entry for its whole folder.
  const location = remote ? root : realPath(target.partial ? path : root);
  return { source: { location, archiveOf, files: filesOf(tree, name), mask, maskDigest }, findings, locate };
}

/** Decides which entries of a folder to read. Files that cannot be components, such as images, are never opened. */
function mayBeComponent({ path, name, kind }: FolderEntry, rootName: string): boolean {
  if (unwantedEntry(name, kind === 'folder', false)) return false;
  return kind === 'folder' || kind === 'link' || isCandidate(path, rootName);
}

/** Whether a finding means that a component may have been missed, as when a limit was reached or a link was skipped. */
function isMissed({ code, path }: RawFinding, rootName: string): boolean {
  if (code === 'source/not-read') return isCandidate(path, rootName) || !baseName(path).includes('.');
  return code !== 'source/invalid-private-list' && code !== 'source/private-list-tracked';
}

/**
 * Whether a finding means that the source could not be read properly. Leaks do not count, because `verify` and `build`
 * judge those. Nor does a missing manifest, because archives made by other tools have none.
 */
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
