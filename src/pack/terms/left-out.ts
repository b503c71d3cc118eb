import { join } from 'node:path';
import { finding } from '../../core/finding.js';
import { baseName, joinPath, lineage } from '../../core/paths.js';
import type { PackFile } from '../../core/tree.js';
import { listFolder } from '../../host/files.js';
import { type FolderContents, readFolder } from '../../host/read-folder.js';
import { isLicenseName, isReusePath, isTermsName } from '../../license/file-names.js';
import { isStatingFolder, spokenFor, statesTerms } from '../../license/stating-files.js';
import { NOT_NEEDED } from '../holder-rules.js';
import { withoutShipped } from '../left-out.js';
import { EXCLUDED, IGNORED, isExcluded, OUTSIDE_LAYOUT, type Selection, type SelectionRules } from '../select.js';

export interface WithTerms extends Selection {
  /** The statements that the author keeps out, by their paths in the pack. They count all the same. */
  withheld: PackFile[];
}

const OPEN_TO_DOUBT = [OUTSIDE_LAYOUT, NOT_NEEDED, EXCLUDED, IGNORED];

/** A file that states the terms of what ships goes with it, unless the author has said that it must not. */
export function withItsTerms(root: string, selection: Selection, rules: SelectionRules, declared: string): WithTerms {
  const start = rules.prefix === '' ? 0 : rules.prefix.length + 1;
  const leftOut = selection.leftOut.map(({ path, reason }) => ({ path: path.slice(start), reason }));
  const named = leftOut
    .filter(({ reason }) => OPEN_TO_DOUBT.includes(reason))
    .flatMap(({ path }) => candidatesAt(root, path));
  if (named.length === 0) return { ...selection, withheld: [] };
  const ships = new Set(['', ...selection.files.flatMap(({ path }) => lineage(path))]);
  const { files, unread, refusal } = readOnly(
    root,
    named.filter((path) => ships.has(spokenFor(path) as string)),
  );
  const stating = files.filter((file) => statesTerms(file, declared));
  const mayShip = ({ path }: { path: string }): boolean =>
    !isExcluded(path, rules) && !rules.ignored?.({ path, name: baseName(path), kind: 'file' });
  const carried = stating.filter(mayShip);
  const inPack = <Entry extends { path: string }>(entry: Entry): Entry => ({
    ...entry,
    path: joinPath(rules.prefix, entry.path),
  });
  const links = unread.filter((entry) => mayShip(entry) && isPlainStatement(entry.path)).map(inPack);
  return {
    ...selection,
    files: selection.files.concat(carried),
    leftOut: withoutShipped(
      root,
      leftOut,
      carried.map(({ path }) => path),
    ).map(inPack),
    findings: selection.findings.concat(
      refusal ?? [],
      links.map(({ path }) => finding('source/link', path)),
    ),
    withheld: stating.filter((file) => !mayShip(file)).map(inPack),
  };
}

/** The paths that may hold a statement, of one file or in one folder. A folder's path ends with "/". */
export function candidatesAt(root: string, path: string): string[] {
  const isFolder = path.endsWith('/');
  const names = isFolder && isStatingFolder(baseName(path.slice(0, -1))) ? listFolder(join(root, path)) : [];
  return (isFolder ? names.map((name) => path + name) : [path]).filter((each) => spokenFor(each) !== undefined);
}

/** Reads these files as a selection does: within the limits, and never through a link. */
export function readOnly(root: string, paths: readonly string[]): FolderContents {
  const [files, leading] = [new Set(paths), new Set(paths.flatMap((path) => lineage(path).slice(1)))];
  return readFolder(root, { wanted: ({ path, kind }) => (kind === 'folder' ? leading : files).has(path) });
}

function isPlainStatement(path: string): boolean {
  return isReusePath(path) || isLicenseName(baseName(path)) || isTermsName(baseName(path));
}
