import { join } from 'node:path';
import { attempt } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { addIfNew } from '../../core/groups.js';
import { baseName, folderOf, lineage } from '../../core/paths.js';
import type { ManifestFile } from '../../core/record.js';
import { discoverSkills, isToolState, SKILL_FILE, type Skill } from '../../core/skills.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { BUNDLED_RECORD, profileSkills } from '../../hermes/profile-skills.js';
import { listFolder, readIfPresent, realPath } from '../../host/files.js';
import type { FileChange } from '../../host/writer/writer.js';
import { manifestEntry } from '../unpack/upgrade-plan.js';

/**
 * Finds name clashes between the operator's skills and the pack's, and skills of the pack that the operator moved.
 * Hermes finds a skill by name in any folder (`skill_view` in tools/skills_tool.py), so a merge by path misses these.
 */
export function checkSkills(
  root: string,
  earlier: readonly ManifestFile[],
  shipped: FileTree,
  writes: readonly FileChange[],
): RawFinding[] {
  const touched = touchedFolders(earlier, shipped);
  if (writes.length === 0 && touched.size === 0) return [];
  const disk = readSkillFiles(root);
  const bundled = new Set(profileSkills(disk).flatMap(({ folder, origin }) => (origin?.bundled ? folder : [])));
  const gone = new Set(writes.filter(({ after }) => !after).map(({ path }) => path));
  const before = skillsIn(disk);
  const others = before.filter(({ path, folder }) => !shipped.get(path) && !gone.has(path) && !bundled.has(folder));
  const names = new Map(before.map(({ path, name }) => [path, name]));
  const written = new Set(writes.map(({ path }) => path));
  const released = skillsIn(shipped);
  const arriving = released.filter(({ path, name }) => written.has(path) && names.get(path) !== name);

  const releasedNames = new Map(released.map(({ path, name }) => [path, name]));
  const away = earlier
    .filter(({ path }) => baseName(path) === SKILL_FILE && !disk.get(path) && touched.has(folderOf(path)))
    .map(({ path }) => releasedNames.get(path) ?? baseName(folderOf(path)));
  const moved = new Set(away);
  return [
    ...clashing(others, arriving).map(({ path }) => finding('install/skill-name', path)),
    ...others.filter(({ name }) => moved.has(name)).map(({ path }) => finding('install/skill-moved', path)),
  ];
}

/** Hermes finds a skill both by its name and by its folder's name, so either can clash. */
function clashing(others: readonly Skill[], arriving: readonly Skill[]): Skill[] {
  const names = new Set(arriving.map(({ name }) => name));
  const folders = new Set(arriving.map(({ folderName }) => folderName));
  return others.filter(({ name, folderName }) => names.has(name) || names.has(folderName) || folders.has(name));
}

/** The folders in which the new release adds, changes or removes a file. */
function touchedFolders(earlier: readonly ManifestFile[], shipped: FileTree): Set<string> {
  const hashes = new Map(earlier.map(({ path, sha256: hash }) => [path, hash]));
  const differing = shipped.under('skills').filter((file) => hashes.get(file.path) !== manifestEntry(file).sha256);
  const dropped = earlier.filter(({ path }) => path.startsWith('skills/') && !shipped.get(path));
  return new Set([...differing, ...dropped].flatMap(({ path }) => lineage(folderOf(path))));
}

function skillsIn(tree: FileTree): Skill[] {
  return discoverSkills({ kind: 'folder', name: '', tree: new FileTree(tree.under('skills')), leftOut: [] });
}

/** Reads each SKILL.md in the profile, following links as Hermes does, and Hermes's record of its bundled skills. */
function readSkillFiles(root: string): FileTree {
  const read = (path: string): PackFile[] => {
    const bytes = attempt(() => readIfPresent(join(root, path)));
    return bytes ? [{ path, bytes, executable: false }] : [];
  };
  const seen = new Set<string>();
  const walk = (folder: string): PackFile[] => {
    const names = attempt(() => listFolder(join(root, folder))) ?? [];
    // Links may form a cycle, so a folder that was seen before is skipped.
    if (names.length === 0 || !addIfNew(seen, realPath(join(root, folder)))) return [];
    return names.flatMap((name) => (isToolState(name) ? [] : (name === SKILL_FILE ? read : walk)(`${folder}/${name}`)));
  };
  return new FileTree([...read(BUNDLED_RECORD), ...walk('skills')]);
}
