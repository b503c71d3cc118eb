import type { Skill } from '../../core/skills.js';
import type { FileTree, PackFile } from '../../core/tree.js';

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
