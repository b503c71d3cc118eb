import { finding, type RawFinding } from '../core/finding.js';
import { MANIFEST_PATH } from '../core/record.js';
import { FileTree } from '../core/tree.js';
import { entryFault, type Fault, hasOddMode, isFolder } from './entry-faults.js';
import { checkNames, isAppleDouble } from './names.js';
import { decodeName, type TarEntry } from './tar-stream.js';

export interface Layout {
  top: string | undefined;
  tree: FileTree;
  findings: RawFinding[];
}

interface Placed {
  entry: TarEntry;
  fault: Fault | undefined;
  /** The name as the archive spells it. */
  spelled: string;
  /** Its first part and the rest, without "." and empty parts. */
  first: string;
  rest: string;
}

/** Turns entries into the files below the top folder, and says what is wrong with any other. */
export function layOut(entries: readonly TarEntry[]): Layout {
  const placed = entries.map(place);
  const top = chooseTop(placed.filter(({ fault, first }) => !fault && first !== '' && !isAppleDouble(first)));
  const inside = placed.filter((item) => !item.fault && item.first === top);
  const files = inside.filter(({ entry, rest }) => rest !== '' && !isFolder(entry));
  const findings = [
    ...files.filter(({ entry }) => hasOddMode(entry)).map(({ rest }) => finding('archive/odd-mode', rest)),
    ...placed.flatMap((item) => faultFinding(item, top)),
    ...(top === undefined ? withoutTop(placed) : [...besideTop(placed, top), ...nameFindings(inside, top)]),
  ];
  if (files.length === 0 && findings.length === 0) findings.push(finding('archive/empty', ''));
  const tree = new FileTree(
    files.map(({ entry, rest }) => ({ path: rest, bytes: entry.content, executable: (entry.header.mode & 0o111) > 0 })),
  );
  return { top, tree, findings };
}

function place(entry: TarEntry): Placed {
  const spelled = decodeName(entry.header.name);
  const [first = '', ...rest] = spelled.split('/').filter((part) => part !== '' && part !== '.');
  return { entry, fault: entryFault(entry), spelled, first, rest: rest.join('/') };
}

function isLooseFile({ entry, rest }: Placed): boolean {
  return rest === '' && !isFolder(entry);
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

function nameFindings(inside: readonly Placed[], top: string): RawFinding[] {
  const below = inside.filter(({ rest }) => rest !== '');
  return [
    ...checkNames([top]),
    ...checkNames(below.map(({ entry, rest }) => (isFolder(entry) ? `${rest}/` : rest))),
    ...(inside.some(isLooseFile) ? [finding('archive/file-over-folder', '')] : []),
  ];
}
