import { resolve } from 'node:path';
import { PackError } from '../../core/errors.js';
import { isUnder, joinPath } from '../../core/paths.js';
import type { PinHolder } from '../../core/recipe.js';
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

/** One path of the pack, with the file that each side has for it. */
export interface FilePair {
  path: string;
  ours: PackFile | undefined;
  theirs: PackFile | undefined;
  /** Tells whether the profile's has changed, where its bytes could not. */
  digest?: string | undefined;
  /** The side that wins unless the user chooses. */
  fallback?: 'keep';
}

/** The files that are synced, as they lie on disk, excluded files too. A shared skill's have their paths in the pack. */
export function readOurs(root: string, shared: readonly PinHolder[], shipped: FileTree): FileTree {
  const isWanted = ({ name, kind }: FolderEntry): boolean => !unwantedEntry(name, kind === 'folder', false);
  const isSynced = (entry: FolderEntry): boolean =>
    [SOUL, ...LIST_FILES].some((file) => file === entry.path || isUnder(file, entry.path)) ||
    (isContent(entry.path) && isWanted(entry) && !shared.some(({ prefix }) => prefix === entry.path));
  // In a repository that is one skill, the rest of the repository is no part of that skill.
  const isOfSkill = ({ root: folder, prefix }: PinHolder, entry: FolderEntry): boolean => {
    const path = joinPath(prefix, entry.path);
    return resolve(folder) === resolve(root) ? Boolean(shipped.get(path) ?? shipped.under(path)[0]) : isWanted(entry);
  };
  return new FileTree([
    ...filesOf(root, '', isSynced),
    ...shared.flatMap((holder) => filesOf(holder.root, holder.prefix, (entry) => isOfSkill(holder, entry))),
  ]);
}

function filesOf(root: string, prefix: string, wanted: (entry: FolderEntry) => boolean): PackFile[] {
  const { files, refusal } = readFolder(root, { wanted });
  if (refusal) throw new PackError('limit', `the pack is past a limit: ${refusal.message}`);
  return files.map((file) => ({ ...file, path: joinPath(prefix, file.path) }));
}

/** The chosen skills are those that the pack has, found by folder or else by name, and those now named. */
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
    if (theirs.has(path)) throw new PackError('conflict', 'the private rewrites give two files the same name');
    theirs.set(path, file);
  }
  const paths = new Set([...theirs.keys(), ...ours.under(folder).map(({ path }) => path)]);
  return [...paths].map((path) => ({ path, ours: ours.get(path), theirs: theirs.get(path) }));
}
