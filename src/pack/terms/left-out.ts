import { join } from 'node:path';
import { finding } from '../../core/finding.js';
import { baseName, joinPath, lineage } from '../../core/paths.js';
import type { PackFile } from '../../core/tree.js';
import { listFolder } from '../../host/files.js';
import { readNamed } from '../../host/read-named.js';
import { isLicenseName, isReusePath, isTermsName } from '../../license/file-names.js';
import { isStatingFolder, pathCoveredBy, statesTerms } from '../../license/stating-files.js';
import { withoutShipped } from '../left-out.js';
import { EXCLUDED, IGNORED, isExcluded, OUTSIDE_LAYOUT, type Selection, type SelectionRules } from '../select.js';
import { NOT_NEEDED } from '../selection-rules.js';

export interface WithTerms extends Selection {
  /**
   * The licence statements that the author excluded, by their paths in the pack. The licence check still takes them
   * into account.
   */
  withheld: PackFile[];
}

/** A file left out for one of these reasons may still state the licence of a file that ships. */
const MAY_STATE_TERMS = [OUTSIDE_LAYOUT, NOT_NEEDED, EXCLUDED, IGNORED];

/**
 * Adds the files that state the licence of what ships, such as a NOTICE outside the layout, unless pack.yaml excludes
 * them or git ignores them.
 */
export function withItsTerms(root: string, selection: Selection, rules: SelectionRules, declared: string): WithTerms {
  const start = rules.prefix === '' ? 0 : rules.prefix.length + 1;
  const leftOut = selection.leftOut.map(({ path, reason }) => ({ path: path.slice(start), reason }));
  const named = leftOut
    .filter(({ reason }) => MAY_STATE_TERMS.includes(reason))
    .flatMap(({ path }) => candidatesAt(root, path));
  if (named.length === 0) return { ...selection, withheld: [] };
  const ships = new Set(['', ...selection.files.flatMap(({ path }) => lineage(path))]);
  const { files, unread, refusal } = readNamed(
    root,
    named.filter((path) => ships.has(pathCoveredBy(path) as string)),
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

/**
 * The paths that may hold a licence statement: the given file, or the files in the given folder. A folder's path ends
 * with "/".
 */
export function candidatesAt(root: string, path: string): string[] {
  const isFolder = path.endsWith('/');
  const names = isFolder && isStatingFolder(baseName(path.slice(0, -1))) ? listFolder(join(root, path)) : [];
  return (isFolder ? names.map((name) => path + name) : [path]).filter((each) => pathCoveredBy(each) !== undefined);
}

/** Whether the name alone shows that a file states terms. A link is never read, so only its name can tell. */
function isPlainStatement(path: string): boolean {
  return isReusePath(path) || isLicenseName(baseName(path)) || isTermsName(baseName(path));
}
