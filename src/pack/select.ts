import { dirname, join, relative, resolve, sep } from 'node:path';
import { finding, type RawFinding } from '../core/finding.js';
import { addIfNew } from '../core/groups.js';
import { folderOf, isUnderAny, joinPath, lineage } from '../core/paths.js';
import { DEFAULT_OUTPUT } from '../core/release-names.js';
import type { LeftOut } from '../core/subject.js';
import type { PackFile } from '../core/tree.js';
import { isStorePath, UNWANTED_REASONS, type UnwantedKind, unwantedEntry, unwantedPart } from '../core/unwanted.js';
import { submodulePaths } from '../hermes/files/checkout.check.js';
import { kindOf, readText } from '../host/files.js';
import { type FolderEntry, readFolder } from '../host/read-folder.js';
import { pathCoveredBy } from '../license/stating-files.js';
import { credentialStoresIn } from '../scrub/local/stores.js';
import { checkSparse } from './git/sparse.js';
import type { Ignored } from './git/status.js';
import { inLayout, layoutPath } from './layout.js';
import { outputsAmong } from './outputs.js';
import type { Globs } from './select-globs.js';

export interface Selection {
  /** Relative to the folder that was read. */
  files: PackFile[];
  leftOut: LeftOut[];
  /** The paths on disk of the credential stores, so that the scrub can search the shipped files for their values. */
  credentialStores: string[];
  findings: RawFinding[];
  /** True if the folder could not be read. A finding says why. */
  refused?: boolean;
}

export interface SelectionRules {
  /**
   * The folder's path in the built pack. It is empty for the pack's own folder, where only the standard layout ships by
   * default.
   */
  prefix: string;
  globs: Globs;
  /**
   * Paths that pack.yaml names as vendored folders or as the fact registry. They ship even if they are outside the
   * layout.
   */
  declared: readonly string[];
  /** Where a shared skill lies in the pack's folder, if it does. */
  within?: string | undefined;
  /** Whether git ignores a path of the folder, and pack.yaml does not overrule it. */
  ignored?: (entry: FolderEntry) => Ignored | undefined;
  /** The files of the folder that a sparse checkout lacks. */
  notCheckedOut?: readonly string[];
  /** Returns another reason to leave out a path, if there is one. */
  leavesOut?: (entry: FolderEntry) => string | undefined;
  /** The pack's files from other folders, which count toward the limits. */
  alreadyRead?: readonly PackFile[];
  /** Called with each file as soon as it is read, under its path in the built pack. */
  onFile?: ((file: PackFile) => void) | undefined;
}

export const EXCLUDED = 'excluded by pack.yaml';
export const IGNORED = 'ignored by git';
export const OUTSIDE_LAYOUT = 'outside the pack layout; to ship it, list it under `include` in pack.yaml';
const BUILD_OUTPUT = 'build output';
const WITHOUT_GIT = {
  message: 'a git ignore rule matches this, and git could not be run to find out whether it is tracked anyway',
  hint: 'Install git and check that `git status` works here. Or list the path under `exclude` or `include` in pack.yaml.',
};
const GENERATED = /^(?:manifest\.json|distribution\.yaml)$/i;

/** Reads the files that ship from one folder, and records why each of the others is left out. */
export function selectFiles(root: string, rules: SelectionRules): Selection {
  const selection: Selection = { files: [], leftOut: [], credentialStores: [], findings: [] };

  // Stores are searched for separately, because some are inside folders that the selection never enters.
  if (rules.prefix === '') selection.credentialStores.push(...credentialStoresIn(root));
  const declared = new Set(rules.declared);
  const leadsToDeclared = new Set(rules.declared.flatMap(lineage));
  const isDeclared = (path: string): boolean =>
    leadsToDeclared.has(path) || lineage(path).some((folder) => declared.has(folder));

  const emptyFolders = new Set<string>();

  const reportedIgnores = new Set<string>();

  /**
   * The file is ignored by a rule that another machine may not have, so builds could differ. The author must decide.
   */
  function reportUncertainIgnore({ path, by }: Ignored): string {
    if (addIfNew(reportedIgnores, path))
      selection.findings.push(
        finding('source/ignored-by-git', joinPath(rules.prefix, path), by === 'unknown' ? WITHOUT_GIT : {}),
      );
    return IGNORED;
  }

  function wanted(entry: FolderEntry): boolean {
    emptyFolders.delete(folderOf(entry.path));
    const path = joinPath(rules.prefix, entry.path);
    const ignored = rules.ignored?.(entry);
    const excluded = isExcluded(entry.path, rules) ? EXCLUDED : rules.leavesOut?.(entry);
    const unwanted = unwantedKind(entry, rules.prefix);
    if (unwanted === 'credential-store') {
      selection.credentialStores.push(join(root, entry.path));
      if (!excluded && !ignored) selection.findings.push(finding('source/credential-store', path));
    }
    if (GENERATED.test(path) && !excluded && !ignored) selection.findings.push(finding('source/reserved-name', path));
    // These reasons hold on every machine. A local ignore rule does not, so it is tried last, and is reported.
    const certain = unwanted
      ? UNWANTED_REASONS[unwanted]
      : ignored?.by === 'gitignore' && excluded !== EXCLUDED
        ? IGNORED
        : excluded;
    // The result is unused, because a skill ships whole. The call only marks the glob as used.
    if (!certain && rules.within) rules.globs.matches('include', path, { skill: rules.within, path: entry.path });
    const reason =
      certain ?? layoutReason(path, entry, rules.globs, isDeclared) ?? (ignored && reportUncertainIgnore(ignored));
    if (reason) selection.leftOut.push({ path: entry.kind === 'folder' ? `${path}/` : path, reason });
    else if (entry.kind === 'folder') emptyFolders.add(entry.path);
    return reason === undefined;
  }

  /**
   * Whether a file that the sparse checkout lacks could affect the build: it might ship, or it might state licence
   * terms.
   */
  function mayBeNeeded(path: string): boolean {
    if (pathCoveredBy(path) === '') return true;
    const inPack = joinPath(rules.prefix, path);
    if (isExcluded(path, rules) || unwantedPart(inPack)) return false;
    return layoutReason(inPack, { kind: 'file' }, rules.globs, isDeclared) === undefined;
  }

  selection.findings.push(...checkSparse(root, rules.notCheckedOut?.filter(mayBeNeeded) ?? [], rules.prefix));
  const { files, unread, refusal } = readFolder(root, {
    wanted,
    alreadyRead: rules.alreadyRead,
    onFile: (file) => rules.onFile?.({ ...file, path: joinPath(rules.prefix, file.path) }),
  });
  if (refusal) return { ...selection, findings: [...selection.findings, refusal], refused: true };
  for (const { path, kind } of unread) {
    selection.findings.push(
      finding(kind === 'link' ? 'source/link' : 'source/special-file', joinPath(rules.prefix, path)),
    );
  }
  for (const path of submodulesAmong(root, emptyFolders))
    selection.findings.push(finding('checkout/empty-submodule', joinPath(rules.prefix, path), { value: '' }));
  const outputs = outputsAmong(files);
  for (const file of files) {
    const path = joinPath(rules.prefix, file.path);
    if (outputs.has(file.path) && !isAskedFor(path, rules)) selection.leftOut.push({ path, reason: BUILD_OUTPUT });
    else selection.files.push(rules.prefix === '' ? { ...file, path: layoutPath(file.path) } : file);
  }
  return selection;
}

/** Whether `exclude` matches a path, which is relative to the folder being read. */
export function isExcluded(path: string, { globs, prefix, within }: SelectionRules): boolean {
  return globs.matches('exclude', joinPath(prefix, path), within === undefined ? undefined : { skill: within, path });
}

/** The folders that the repository around `root` lists as submodules. */
function submodulesAmong(root: string, folders: ReadonlySet<string>): string[] {
  if (folders.size === 0) return [];
  for (let top = resolve(root); ; top = dirname(top)) {
    const list = join(top, '.gitmodules');
    if (kindOf(list) === 'file') {
      const paths = submodulePaths(readText(list)).map((path) => relative(root, join(top, path)).replaceAll(sep, '/'));
      return paths.filter((path) => folders.has(path));
    }
    if (top === dirname(top) || kindOf(join(top, '.git')) !== 'missing') return [];
  }
}

/** An output of an earlier run ships only if pack.yaml names it, or names the vendored folder that holds it. */
function isAskedFor(path: string, { globs, declared }: SelectionRules): boolean {
  return globs.namesExplicitly(path.toLowerCase()) || isUnderAny(path, declared);
}

function unwantedKind({ path, name, kind }: FolderEntry, prefix: string): UnwantedKind | undefined {
  if (isStorePath(joinPath(prefix, path))) return 'credential-store';
  const atTop = path === name;
  const asFile = (): UnwantedKind | undefined => unwantedEntry(name, false, atTop);
  const asFolder = (): UnwantedKind | undefined => unwantedEntry(name, true, atTop && prefix === '');
  const found = kind === 'folder' ? asFolder() : (asFile() ?? (kind === 'link' ? asFolder() : undefined));
  // A shared skill's root is not a profile's root, so a name such as `logs` there is not Hermes's state.
  return found === 'runtime-state' && prefix !== '' ? undefined : found;
}

function layoutReason(
  path: string,
  { kind }: Pick<FolderEntry, 'kind'>,
  globs: Globs,
  isDeclared: (path: string) => boolean,
): string | undefined {
  // Without this, `include: ["**"]` would make each build ship the previous one.
  if (path === DEFAULT_OUTPUT && !globs.namesExplicitly(path) && globs.reachesInto(path)) return BUILD_OUTPUT;
  if (globs.matches('include', path) || inLayout(path)) return undefined;
  if (isDeclared(path)) return undefined;
  return kind === 'folder' && globs.reachesInto(path) ? undefined : OUTSIDE_LAYOUT;
}
