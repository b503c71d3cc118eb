import { finding, type RawFinding } from '../core/finding.js';
import { MANIFEST_PATH } from '../core/record.js';
import { FileTree } from '../core/tree.js';
import { decodeName, type Entry, entryFault, type Fault, hasOddMode } from './entry.js';
import { checkNames, isAppleDouble } from './names.js';

export interface Layout {
  top: string | undefined;
  tree: FileTree;
  findings: RawFinding[];
}

interface Placed {
  entry: Entry;
  fault: Fault | undefined;
  /** The name as the archive spells it. */
  spelled: string;
  /** Its first part and the rest, without "." and empty parts. */
  first: string;
  rest: string;
}

/** Turns entries into files, and says what is wrong with the others. Paths start below the top folder, if there is one. */
export function layOut(entries: readonly Entry[], needsTop: boolean): Layout {
  const placed = entries.map(place);
  if (needsTop) return belowTop(placed);
  const named = placed.filter(({ fault, first }) => fault || first !== '');
  const sound = named.filter(({ fault }) => !fault);
  const hasTop = sound.every((item) => item.first === sound[0]?.first && !isLooseFile(item));
  return hasTop ? belowTop(named) : atRoot(named);
}

function belowTop(placed: readonly Placed[]): Layout {
  const top = chooseTop(placed.filter(({ fault, first }) => !fault && first !== '' && !isAppleDouble(first)));
  const inside = placed.filter((item) => !item.fault && item.first === top);
  const topFindings = top === undefined ? withoutTop(placed) : [...besideTop(placed, top), ...checkNames([top])];
  if (inside.some(isLooseFile)) topFindings.push(finding('archive/file-over-folder', ''));
  return { top, ...filesOf(inside, [...placed.flatMap((item) => faultFinding(item, top)), ...topFindings]) };
}

function atRoot(placed: readonly Placed[]): Layout {
  const inside = placed
    .filter(({ fault }) => !fault)
    .map((item) => ({ ...item, rest: item.rest === '' ? item.first : `${item.first}/${item.rest}` }));
  const faults = placed.flatMap((item) => faultFinding(item, undefined));
  return { top: undefined, ...filesOf(inside, faults) };
}

function filesOf(inside: readonly Placed[], faults: readonly RawFinding[]): Omit<Layout, 'top'> {
  const below = inside.filter(({ rest }) => rest !== '');
  const files = below.filter(({ entry }) => !entry.isFolder);
  const findings = [
    ...files.filter(({ entry }) => hasOddMode(entry)).map(({ rest }) => finding('archive/odd-mode', rest)),
    ...faults,
    ...checkNames(below.map(({ entry, rest }) => (entry.isFolder ? `${rest}/` : rest))),
  ];
  if (files.length === 0 && findings.length === 0) findings.push(finding('archive/empty', ''));
  const tree = new FileTree(
    files.map(({ entry, rest }) => ({ path: rest, bytes: entry.content, executable: (entry.mode & 0o111) > 0 })),
  );
  return { tree, findings };
}

function place(entry: Entry): Placed {
  const spelled = decodeName(entry.name);
  const [first = '', ...rest] = spelled.split('/').filter((part) => part !== '' && part !== '.');
  return { entry, fault: entryFault(entry), spelled, first, rest: rest.join('/') };
}

function isLooseFile({ entry, rest }: Placed): boolean {
  return rest === '' && !entry.isFolder;
}

/** Of several folders the one that looks like the pack, so that the others are the ones reported. */
function chooseTop(sound: readonly Placed[]): string | undefined {
  const marked = sound.find(({ rest }) => rest === MANIFEST_PATH) ?? sound.find(({ rest }) => rest === 'SOUL.md');
  return (marked ?? (sound.some(isLooseFile) ? undefined : sound[0]))?.first;
}

function faultFinding({ fault, spelled, first, rest }: Placed, top: string | undefined): RawFinding[] {
  if (fault === undefined) return [];
  const isInside = first === top && !spelled.startsWith('/');
  return [finding(fault.code, isInside ? rest : spelled, { message: fault.message })];
}

function withoutTop(placed: readonly Placed[]): RawFinding[] {
  return placed.some((item) => !item.fault && isLooseFile(item)) ? [finding('archive/no-top-folder', '')] : [];
}

function besideTop(placed: readonly Placed[], top: string): RawFinding[] {
  const strays = new Map(
    placed.filter(({ fault, first }) => !fault && first !== top).map((item) => [item.first, item]),
  );
  return [...strays].map(([name, item]) => {
    if (name === '')
      return finding('archive/no-top-folder', '', { message: 'the archive has a "./" entry, which Hermes refuses' });
    if (isAppleDouble(name)) return finding('archive/apple-double', name);
    return finding(isLooseFile(item) ? 'archive/outside-top-folder' : 'archive/second-top-folder', name);
  });
}
