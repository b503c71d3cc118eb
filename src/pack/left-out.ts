import { join } from 'node:path';
import { comparePaths, folderOf, joinPath, lineage } from '../core/paths.js';
import type { SourceFolder } from '../core/recipe.js';
import type { LeftOut } from '../core/subject.js';
import type { PackFile } from '../core/tree.js';
import { kindOf, listFolder } from '../host/files.js';
import { isInside, pathFrom, placeInPack, sourceFolderOf } from './open/places.js';
import { NOT_NEEDED, PLUMBING } from './selection-rules.js';

interface Selected {
  files: readonly PackFile[];
  leftOut: readonly LeftOut[];
}

export interface Absent {
  /** For the checks: the files that are missing, by their paths in the built pack. */
  inPack: LeftOut[];
  /** For the author: the files that do not ship at all, by their paths in the source folder. */
  inSource: LeftOut[];
}

/**
 * Works out which files were really left out. A shared skill inside the pack's folder goes through selection twice, as
 * part of that folder and as a skill. A file counts as left out only if neither selection ships it.
 */
export function absentFiles(sourceFolders: readonly SourceFolder[], { files, leftOut }: Selected): Absent {
  const places = new Map(sourceFolders.map((sourceFolder) => [sourceFolder, placeInPack(sourceFolders, sourceFolder)]));
  if ([...places.values()].every((place) => place === undefined))
    return { inPack: [...leftOut], inSource: [...leftOut] };
  const root = sourceFolders[0]?.root ?? '';
  const sourcePath = (path: string): string => {
    const [sourceFolder, rest] = sourceFolderOf(sourceFolders, path);
    const within = places.get(sourceFolder);
    return within === undefined ? path : joinPath(within, rest);
  };
  const shipped = files.map(({ path, location }) =>
    location && isInside(root, location) ? pathFrom(root, location) : sourcePath(path),
  );
  const isOfSkill = ({ path }: LeftOut): boolean => sourceFolderOf(sourceFolders, path)[0].prefix !== '';
  const [ofSkills, own] = [leftOut.filter(isOfSkill), leftOut.filter((entry) => !isOfSkill(entry))];
  // If both selections give a reason, the skill's reason comes last and wins.
  const moved = ofSkills.map(({ path, reason }) => ({ path: sourcePath(path), reason }));
  const inSource = withoutShipped(root, own.concat(moved), shipped);
  // If the skill mentions a file that was left out as not needed, it means a file in its user's project, so nothing is
  // missing.
  const missed = ofSkills.filter(({ reason }) => reason !== NOT_NEEDED && reason !== PLUMBING);
  const inPack = withoutShipped(root, own, shipped).concat(missed);
  return { inPack: inPack.sort((a, b) => comparePaths(a.path, b.path)), inSource };
}

/**
 * Drops the entries for files that ship after all. If part of a listed folder ships, the folder is replaced by the
 * parts that do not.
 */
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
