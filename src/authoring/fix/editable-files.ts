import { dirname, join, relative, resolve, sep } from 'node:path';
import { memoizedFor } from '../../core/memoized.js';
import { baseName, comparePaths, folderOf, isUnder, isUnderAny, joinPath } from '../../core/paths.js';
import { RECIPE_FILE, SHARED_SKILL_FILE } from '../../core/recipe.js';
import { MANIFEST_PATH } from '../../core/record.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { unwantedPart } from '../../core/unwanted.js';
import { isMapping, readYaml } from '../../core/yaml.js';
import { originalsFolder } from '../../host/environment.js';
import { readBytes, readIfPresent } from '../../host/files.js';
import { readFolder } from '../../host/read-folder.js';
import { isWritable, type OutsideFolders } from '../../host/writer/places.js';
import { LEGAL_FILE, layoutPath } from '../../pack/layout.js';
import type { Target } from '../../pack/open/open.js';
import { isInside } from '../../pack/open/places.js';
import { isLiveProfile, profileAround } from '../../scrub/local/live-profile.js';
import { writableSourceFolders } from '../../vendor/operations/opened-pack.js';

const DECLARING_FILES = [RECIPE_FILE, SHARED_SKILL_FILE, MANIFEST_PATH];

/** A licence or notice below the pack's root, which is assumed to be a third party's and is never edited. */
export function isOthersNotice(path: string): boolean {
  return folderOf(path) !== '' && LEGAL_FILE.test(baseName(path));
}

/**
 * The folders of the shared skills that a fix may edit, keyed by their paths in the pack. A skill that lies in a live
 * profile is never edited. They are found once, so that the plan and the writer agree on them.
 */
export const editableSharedSkills: (target: Target) => OutsideFolders = memoizedFor(({ source, findings }) => {
  // A skill's pack.skill.yaml says which of its files are third-party work. If it is invalid, no file is edited.
  const isKnown = (prefix: string): boolean =>
    !findings.some(({ code, path }) => code === 'source/invalid-recipe' && isUnder(path, prefix));
  const skills = source ? writableSourceFolders(source).filter(({ prefix }) => prefix !== '' && isKnown(prefix)) : [];
  const isEditable = (folder: string): boolean =>
    isWritable(folder) && (isInside(source?.root ?? '', folder) || !profileAround(folder, isLiveProfile));
  return new Map(skills.flatMap(({ prefix, root }) => (isEditable(root) ? [[prefix, root]] : [])));
});

/**
 * The files that a fix may edit, read from disk. Generated files and unmodified vendored files are not among them. The
 * files of the `shared` skills are given the paths that they have in the pack.
 */
export function editableFiles(target: Target, shared: OutsideFolders = new Map()): PackFile[] {
  const isPack = target.kind === 'pack';
  const files = isPack
    ? shippedFromDisk(target, shared)
    : target.tree.files.filter(({ path }) => !unwantedPart(`./${path}`));
  const verbatim = target.record?.vendored.filter(({ modified }) => modified === undefined) ?? [];
  const offLimits = isPack ? verbatim.map(({ path }) => path) : protectedFolders(target);
  return files.filter(({ path }) => !isOthersNotice(path) && !isUnderAny(path, offLimits));
}

function shippedFromDisk({ root, tree }: Target, shared: OutsideFolders): PackFile[] {
  const ships = (path: string): boolean => tree.get(path) !== undefined || tree.under(path).length > 0;
  const own = readFolder(root, { wanted: ({ path }) => ships(layoutPath(path)) && !shared.has(path) }).files;
  // If the repository itself is the skill, one file may ship both at the top and inside the skill. It is listed once.
  const taken = new Set(own.map(({ path }) => resolve(root, path)));
  const ofSkills = [...shared].flatMap(([prefix, folder]) =>
    readFolder(folder, {
      wanted: ({ path }) => ships(joinPath(prefix, path)) && !taken.has(resolve(folder, path)),
    }).files.map((file) => ({ ...file, path: joinPath(prefix, file.path) })),
  );
  // pack.yaml is read separately, because it may be a symbolic link.
  const recipe = { path: RECIPE_FILE, bytes: readBytes(join(root, RECIPE_FILE)), executable: false };
  return [...own, ...ofSkills, recipe].sort((a, b) => comparePaths(a.path, b.path));
}

/**
 * The folders that a fix of a plain folder must not edit: the unmodified vendored folders of any pack inside or around
 * it, and the folder of originals that earlier fixes saved.
 */
function protectedFolders({ root, tree }: Target): string[] {
  const inside = tree.files.filter(({ path }) => DECLARING_FILES.includes(baseName(path)));
  const packFolders = new Set([
    ...inside.map(({ path }) => resolve(root, folderOf(path))),
    ...ancestors(resolve(root)),
  ]);
  return [originalsFolder(), ...[...packFolders].flatMap(unmodifiedIn)].map((folder) => {
    const path = relative(root, folder).split(sep).join('/');
    // A protected folder above the root covers every file, so it becomes the empty path.
    return /^(?:\.\.(?:\/|$))+$/.test(path) ? '' : path;
  });
}

function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...ancestors(dirname(folder))];
}

/** The vendored folders that a pack or shared skill declares without `modified`. */
function unmodifiedIn(packFolder: string): string[] {
  return DECLARING_FILES.flatMap((name) => {
    const bytes = readIfPresent(join(packFolder, name));
    const declared = bytes && readYaml(textOf(bytes)).value;
    const entries = isMapping(declared) ? [declared.vendor ?? declared.vendored].flat().filter(isMapping) : [];
    return entries.filter(({ modified }) => !modified).map(({ path }) => join(packFolder, String(path)));
  });
}
