import type { FileTree, PackFile } from '../../model/tree.js';
import type { Skill } from '../skills.js';

export interface SkillFiles {
  skill: Skill;
  /** Its SKILL.md and supporting files, less those of skills nested in it. */
  files: PackFile[];
}

export function filesBySkill(tree: FileTree, skills: readonly Skill[]): SkillFiles[] {
  const claimed = new Set<PackFile>();
  return skills
    .toSorted((a, b) => b.folder.length - a.folder.length)
    .map((skill) => ({
      skill,
      files: tree.under(skill.folder).filter((file) => claimed.size < claimed.add(file).size),
    }));
}
