import { resolve } from 'node:path';
import { PackError } from '../../core/errors.js';
import { isUnder, joinPath } from '../../core/paths.js';
import type { SourceFolder } from '../../core/recipe.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { type ProfileSkill, profileSkills } from '../../hermes/profile-skills.js';
import { type FolderEntry, readFolder } from '../../host/read-folder.js';
import type { Rewriter } from '../fix/rewrites.js';
import { isWorthSharing } from '../profile/choose-skills.js';
import { isContent, SOUL } from '../profile/read-profile.js';
import { LIST_FILES } from './entries.js';

/** A skill of the profile, and its folder in the pack. */
export interface SkillPair {
  skill: ProfileSkill;
  folder: string;
  isNew: boolean;
}

/** A path in the pack, with the pack's file (`ours`) and the profile's file (`theirs`) for that path. */
export interface FilePair {
  path: string;
  ours: PackFile | undefined;
  theirs: PackFile | undefined;
  /** Used instead of a digest of the bytes to tell whether the profile's side has changed. MCP servers need it. */
  digest?: string | undefined;
  /** The side that wins a conflict unless the user passes --keep or --take. */
  fallback?: 'keep';
}

/**
 * Reads the pack's side of a sync from disk, including files that the pack excludes from its archive. The files of a
 * shared skill are given the paths that they have in the pack.
 */
export function readOurs(root: string, shared: readonly SourceFolder[], shipped: FileTree): FileTree {
  const isWanted = ({ name, kind }: FolderEntry): boolean => !unwantedEntry(name, kind === 'folder', false);
  const isSynced = (entry: FolderEntry): boolean =>
    [SOUL, ...LIST_FILES].some((file) => file === entry.path || isUnder(file, entry.path)) ||
    (isContent(entry.path) && isWanted(entry) && !shared.some(({ prefix }) => prefix === entry.path));
  // If the repository itself is the skill, only the files that ship belong to the skill.
  const isOfSkill = ({ root: folder, prefix }: SourceFolder, entry: FolderEntry): boolean => {
    const path = joinPath(prefix, entry.path);
    return resolve(folder) === resolve(root) ? Boolean(shipped.get(path) ?? shipped.under(path)[0]) : isWanted(entry);
  };
  return new FileTree([
    ...filesOf(root, '', isSynced),
    ...shared.flatMap((skill) => filesOf(skill.root, skill.prefix, (entry) => isOfSkill(skill, entry))),
  ]);
}

function filesOf(root: string, prefix: string, wanted: (entry: FolderEntry) => boolean): PackFile[] {
  const { files, refusal } = readFolder(root, { wanted });
  if (refusal) throw new PackError('limit', `the pack is past a limit: ${refusal.message}`);
  return files.map((file) => ({ ...file, path: joinPath(prefix, file.path) }));
}

/** Matches each of the pack's skills with one in the profile, by folder or else by name, and adds those in `named`. */
export function pairSkills(
  ours: FileTree,
  theirs: readonly ProfileSkill[],
  named: readonly ProfileSkill[],
  rewriter: Rewriter,
): SkillPair[] {
  const unpaired = new Map(profileSkills(ours).map(({ folder, name }) => [folder, name]));
  const folders = new Map<ProfileSkill, string>();
  const claim = (skill: ProfileSkill, folder: string | undefined): void => {
    if (folder !== undefined && !folders.has(skill) && unpaired.delete(folder)) folders.set(skill, folder);
  };
  for (const skill of theirs) claim(skill, skill.folder);
  for (const skill of theirs) claim(skill, rewriter.path(skill.folder));
  const byName = new Map([...unpaired].map(([folder, name]) => [name, folder]));
  for (const skill of theirs.filter(isWorthSharing))
    claim(skill, byName.get(skill.name) ?? byName.get(rewriter.path(skill.name)));
  return theirs
    .filter((skill) => folders.has(skill) || named.includes(skill))
    .map((skill) => ({ skill, folder: folders.get(skill) ?? rewriter.path(skill.folder), isNew: !folders.has(skill) }));
}

/** Matches the files of one folder in the profile with those in the pack, where a rewrite may have renamed them. */
export function pairFiles(
  ours: FileTree,
  { skill, folder }: { skill: { folder: string; files: readonly PackFile[] }; folder: string },
  rename: (path: string) => string,
): FilePair[] {
  const theirs = new Map<string, PackFile>();
  for (const file of skill.files) {
    const inside = file.path.slice(skill.folder.length + 1);
    const [same, renamed] = [`${folder}/${inside}`, `${folder}/${rename(inside)}`];
    const path = ours.get(same) || theirs.has(renamed) ? same : renamed;
    if (theirs.has(path))
      throw new PackError(
        'conflict',
        'the private rewrites give two files the same name',
        'Rename one of the files in the profile, or change the `rewrite` entries in the private list.',
      );
    theirs.set(path, file);
  }
  const paths = new Set([...theirs.keys(), ...ours.under(folder).map(({ path }) => path)]);
  return [...paths].map((path) => ({ path, ours: ours.get(path), theirs: theirs.get(path) }));
}
