import { finding, type RawFinding } from '../core/finding.js';
import { MANIFEST_PATH } from '../core/record.js';
import { FileTree, type PackFile } from '../core/tree.js';
import { decodeName, type Entry, entryFault, type Fault, hasOddMode } from './entry.js';
import { checkNames, isAppleDouble } from './names.js';

export interface Layout {
  top: string | undefined;
  tree: FileTree;
  findings: RawFinding[];
}

/** An entry with its name split into parts. */
interface SplitEntry {
  entry: Entry;
  fault: Fault | undefined;
  /** The name exactly as the archive has it. */
  fullName: string;
  /** `first` is the first part of the path, and `rest` is the remainder. Empty parts and "." are dropped from both. */
  first: string;
  rest: string;
}

/**
 * Builds a file tree from an archive's entries, with a finding for each entry that is not acceptable. If the archive
 * has a top folder, paths in the tree are relative to it.
 *
 * `needsTop` is set for a tar archive, because Hermes demands exactly one top folder (`import_profile` in
 * hermes_cli/profiles.py). A zip may have its files at the root.
 */
export function layOut(entries: readonly Entry[], needsTop: boolean): Layout {
  const split = entries.map(splitEntry);
  if (needsTop) return belowTop(split);
  const named = split.filter(({ fault, first }) => fault || first !== '');
  const valid = named.filter(({ fault }) => !fault);
  const hasTop = valid.every((item) => item.first === valid[0]?.first && !isLooseFile(item));
  return hasTop ? belowTop(named) : atRoot(named);
}

function belowTop(split: readonly SplitEntry[]): Layout {
  const top = chooseTop(split.filter(({ fault, first }) => !fault && first !== '' && !isAppleDouble(first)));
  const inside = split.filter((item) => !item.fault && item.first === top);
  const topFindings = top === undefined ? withoutTop(split) : [...besideTop(split, top), ...checkNames([top])];
  if (inside.some(isLooseFile)) topFindings.push(finding('archive/file-over-folder', ''));
  return { top, ...filesOf(inside, [...split.flatMap((item) => faultFinding(item, top)), ...topFindings]) };
}

function atRoot(split: readonly SplitEntry[]): Layout {
  const inside = split
    .filter(({ fault }) => !fault)
    .map((item) => ({ ...item, rest: item.rest === '' ? item.first : `${item.first}/${item.rest}` }));
  const faults = split.flatMap((item) => faultFinding(item, undefined));
  return { top: undefined, ...filesOf(inside, faults) };
}

function filesOf(inside: readonly SplitEntry[], faults: readonly RawFinding[]): Omit<Layout, 'top'> {
  const below = inside.filter(({ rest }) => rest !== '');
  const files = below.filter(({ entry }) => !entry.isFolder);
  const findings = [
    ...files.filter(({ entry }) => hasOddMode(entry)).map(({ rest }) => finding('archive/odd-mode', rest)),
    ...faults,
    ...checkNames(below.map(({ entry, rest }) => (entry.isFolder ? `${rest}/` : rest))),
  ];
  if (files.length === 0 && findings.length === 0) findings.push(finding('archive/empty', ''));
  return { tree: new FileTree(files.map(fileOf)), findings };
}

function fileOf({ entry, rest }: SplitEntry): PackFile {
  return { path: rest, bytes: entry.content, executable: (entry.mode & 0o111) > 0 };
}

/** The file that an entry will become, if the archive turns out to be sound and to have a top folder. */
export function expectedFile(entry: Entry): PackFile {
  return fileOf(splitEntry(entry));
}

function splitEntry(entry: Entry): SplitEntry {
  const fullName = decodeName(entry.name);
  const [first = '', ...rest] = fullName.split('/').filter((part) => part !== '' && part !== '.');
  return { entry, fault: entryFault(entry), fullName, first, rest: rest.join('/') };
}

/** Whether the entry is a file at the root of the archive, outside any folder. */
function isLooseFile({ entry, rest }: SplitEntry): boolean {
  return rest === '' && !entry.isFolder;
}

/** If there are several top folders, picks the one that looks like a pack, so that the findings name the others. */
function chooseTop(valid: readonly SplitEntry[]): string | undefined {
  const marked = valid.find(({ rest }) => rest === MANIFEST_PATH) ?? valid.find(({ rest }) => rest === 'SOUL.md');
  return (marked ?? (valid.some(isLooseFile) ? undefined : valid[0]))?.first;
}

function faultFinding({ fault, fullName, first, rest }: SplitEntry, top: string | undefined): RawFinding[] {
  if (fault === undefined) return [];
  const isInside = first === top && !fullName.startsWith('/');
  return [finding(fault.code, isInside ? rest : fullName, { message: fault.message })];
}

function withoutTop(split: readonly SplitEntry[]): RawFinding[] {
  return split.some((item) => !item.fault && isLooseFile(item)) ? [finding('archive/no-top-folder', '')] : [];
}

function besideTop(split: readonly SplitEntry[], top: string): RawFinding[] {
  const strays = new Map(split.filter(({ fault, first }) => !fault && first !== top).map((item) => [item.first, item]));
  return [...strays].map(([name, item]) => {
    if (name === '')
      return finding('archive/no-top-folder', '', { message: 'the archive has a "./" entry, which Hermes refuses' });
    if (isAppleDouble(name)) return finding('archive/apple-double', name);
    return finding(isLooseFile(item) ? 'archive/outside-top-folder' : 'archive/second-top-folder', name);
  });
}
