import { join } from 'node:path';
import { attempt } from '../../core/errors.js';
import { baseName, folderOf, lineage } from '../../core/paths.js';
import type { ManifestFile } from '../../core/record.js';
import { SKILL_FILE } from '../../core/skills.js';
import { FileTree } from '../../core/tree.js';
import { BUNDLED_RECORD, type ProfileSkill, profileSkills } from '../../hermes/profile-skills.js';
import { kindOf, readIfPresent, sha256OfFile } from '../../host/files.js';
import { installedHermes } from '../../host/hermes-version.js';
import { readFolder } from '../../host/read-folder.js';
import type { FileChange } from '../../host/writer/writer.js';
import type { Listing } from '../unpack/upgrade-plan.js';
import { SEEDED_FILES } from './hermes-seeded-files.js';

// Hermes puts files of its own into a profile (tools/skills_sync.py). They are not the operator's, so a release may
// replace them.

const DESCRIPTION = 'DESCRIPTION.md';

/** The bundled skills that nobody has edited, among those whose folders hold one of these paths. */
export function bundledSkillsAt(root: string, paths: readonly string[]): ProfileSkill[] {
  const record = paths.length > 0 ? readIfPresent(join(root, BUNDLED_RECORD)) : undefined;
  if (!record) return [];
  const above = new Set(paths.filter((path) => path.startsWith('skills/')).flatMap((path) => lineage(folderOf(path))));
  const recordFile = { path: BUNDLED_RECORD, bytes: record, executable: false };
  return [...above].flatMap((folder) => {
    const skillsWith = (files: FileTree['files']): ProfileSkill[] =>
      profileSkills(new FileTree([recordFile, ...files]));
    const path = `${folder}/${SKILL_FILE}`;
    const bytes = attempt(() => readIfPresent(join(root, path)));
    // The other files are read only if the record names the skill.
    if (!bytes || !skillsWith([{ path, bytes, executable: false }])[0]?.origin?.bundled) return [];
    const { files } = readFolder(join(root, folder));
    const skills = skillsWith(files.map((file) => ({ ...file, path: `${folder}/${file.path}` })));
    return skills.filter(({ origin }) => origin?.bundled && origin.changed === false);
  });
}

/**
 * Removes these skills from Hermes's record of bundled skills. Hermes never copies a recorded skill again, so this lets
 * its own version come back if the pack's is removed later.
 */
export function removeFromBundledRecord(root: string, skills: readonly ProfileSkill[]): FileChange[] {
  const before = skills.length > 0 ? readIfPresent(join(root, BUNDLED_RECORD)) : undefined;
  if (!before) return [];
  const names = new Set(skills.flatMap(({ name, folder }) => [name, baseName(folder)]));
  const lines = String(before).split(/(?<=\n)/);
  const after = Buffer.from(lines.filter((line) => !names.has(line.split(':')[0]?.trim() ?? '')).join(''));
  return [{ path: BUNDLED_RECORD, before, after }];
}

/** The default SOUL.md and the categories' DESCRIPTION.md, which Hermes writes wherever they are missing. */
export function seededFiles(root: string, present: Listing, earlier: Listing): ManifestFile[] {
  const isSeeded = (file: ManifestFile): boolean =>
    isKnownCopy(file.path, file.sha256) || (baseName(file.path) === DESCRIPTION && isHermesDescription(root, file));
  return [...present.values()].filter((file) => !earlier.has(file.path) && isSeeded(file));
}

function isKnownCopy(path: string, sha256: string | undefined): boolean {
  return Object.hasOwn(SEEDED_FILES, path) && sha256?.startsWith(SEEDED_FILES[path] as string) === true;
}

/** Whether a DESCRIPTION.md is Hermes's own. Hermes keeps no hash of these, and their texts differ between releases. */
function isHermesDescription(root: string, { path, sha256 }: ManifestFile): boolean {
  if (kindOf(join(root, BUNDLED_RECORD)) !== 'file') return false;
  const hashIn = (folder: string, file: string): string | undefined => attempt(() => sha256OfFile(join(folder, file)));
  const hermes = installedHermes();
  const original = hermes && hashIn(hermes.path, path);
  if (original) return original === sha256;
  // If other descriptions in the profile match the known texts, this one was edited. If none matches, the profile is
  // from an unknown release of Hermes, and only the path can decide.
  const known = Object.keys(SEEDED_FILES).filter((each) => baseName(each) === DESCRIPTION);
  return known.includes(path) && !known.some((each) => isKnownCopy(each, hashIn(root, each)));
}
