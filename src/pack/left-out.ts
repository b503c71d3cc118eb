import { join } from 'node:path';
import { comparePaths, folderOf, joinPath, lineage } from '../core/paths.js';
import type { PinHolder } from '../core/recipe.js';
import type { LeftOut } from '../core/subject.js';
import type { PackFile } from '../core/tree.js';
import { kindOf, listFolder } from '../host/files.js';
import { holderOf, placeInPack } from './open/places.js';

interface Selected {
  files: readonly PackFile[];
  leftOut: readonly LeftOut[];
}

/** The path in the pack's folder of what ships, or is left out, under a path of the pack. */
export function sourcePaths(holders: readonly PinHolder[]): (path: string) => string {
  const places = new Map(holders.map((holder) => [holder, placeInPack(holders, holder)]));
  return (path) => {
    const [holder, rest] = holderOf(holders, path);
    const within = places.get(holder);
    return within === undefined ? path : joinPath(within, rest);
  };
}

/**
 * What ships under no path at all. A shared skill inside the pack's folder is selected twice, once as part of that folder
 * and once as the skill, and a file is left out only if neither ships it.
 */
export function leftOutOfSource(holders: readonly PinHolder[], { files, leftOut }: Selected): LeftOut[] {
  if (holders.every((holder) => placeInPack(holders, holder) === undefined)) return [...leftOut];
  const inSource = sourcePaths(holders);
  const isOfSkill = ({ path }: LeftOut): boolean => holderOf(holders, path)[0].prefix !== '';
  // Where both give a reason, the skill's comes last and is kept.
  const entries = leftOut.toSorted((a, b) => Number(isOfSkill(a)) - Number(isOfSkill(b)));
  return withoutShipped(
    holders[0]?.root ?? '',
    entries.map(({ path, reason }) => ({ path: inSource(path), reason })),
    files.map(({ path }) => inSource(path)),
  );
}

/** Drops the entries for files that ship after all, and lists a folder of which something ships by what does not. */
export function withoutShipped(root: string, entries: readonly LeftOut[], shipped: readonly string[]): LeftOut[] {
  const bare = (path: string): string => path.replace(/\/$/, '');
  const reasons = new Map(entries.map(({ path, reason }) => [bare(path), reason]));
  const ships = new Set(shipped.flatMap(lineage));
  const absent = (path: string, inherited: string): LeftOut[] => {
    const reason = reasons.get(bare(path)) ?? inherited;
    if (!ships.has(bare(path))) return [{ path, reason }];
    return listFolder(join(root, path)).flatMap((name) => {
      const inner = path + name.normalize('NFC');
      return absent(kindOf(join(root, path, name)) === 'folder' ? `${inner}/` : inner, reason);
    });
  };
  const all = new Map(
    entries.flatMap(({ path, reason }) => absent(path, reason)).map((each) => [bare(each.path), each]),
  );
  return [...all]
    .filter(([path]) => !lineage(folderOf(path)).some((folder) => all.has(folder)))
    .map(([, entry]) => entry)
    .sort((a, b) => comparePaths(a.path, b.path));
}
