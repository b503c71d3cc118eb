import type { RawFinding } from '../../core/finding.js';
import { indexBy } from '../../core/groups.js';
import { HERMES, hermesNames } from '../../core/hermes-facts.js';
import { baseName } from '../../core/paths.js';
import { hidingFolder, owningFolder, type Skill, skillsRoots } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import type { FileTree } from '../../core/tree.js';
import { hermesRequirement } from '../requirement.js';
import { atKey } from './fields.js';

/**
 * Finds skills whose names clash. Hermes looks a skill up by its `name`, by the name of its folder, and as a file
 * called `<name>.md`. It refuses to open the skill if there is more than one match (`skill_view` in
 * tools/skills_tool.py).
 */
export function checkNames(subject: Subject, skills: readonly Skill[]): RawFinding[] {
  const { tree } = subject;
  const requirement = hermesRequirement(subject);
  const rootOf = skillsRoots(subject);
  const inRoot = (path: string, name: string): string => `${rootOf(path)}\0${name}`;
  const skillsByName = indexBy(
    skills,
    ({ path, name, folderName }) => new Set([inRoot(path, name), inRoot(path, folderName)]),
  );
  return [
    ...skills.flatMap((skill) =>
      duplicate(tree, skill, rootOf(skill.path), skillsByName.get(inRoot(skill.path, skill.name))),
    ),
    // This file stops Hermes from copying its bundled skills into the profile (tools/skills_sync.py).
    ...(tree.get('.no-bundled-skills') ? [] : skills.flatMap((skill) => bundled(skill, requirement))),
    ...shadowed(tree, skills, inRoot),
  ];
}

function duplicate(tree: FileTree, skill: Skill, root: string, skillsByName: readonly Skill[] = []): RawFinding[] {
  const other = skillsByName.find((candidate) => candidate !== skill);
  if (!other) return [];
  const more = skillsByName.length > 2 ? ` and ${skillsByName.length - 2} more` : '';
  const message = `"${skill.name}" also names ${other.path}${more}, so Hermes cannot load the skill by that name`;
  // The top of a repository may hold variants that nobody installs together.
  const mayBeVariant = root === '' && tree.get('README.md') !== undefined;
  return [atKey(skill, 'skill/duplicate-name', ['name'], { message, ...(mayBeVariant && { severity: 'warning' }) })];
}

function bundled(skill: Skill, requirement: string): RawFinding[] {
  const names = hermesNames('bundledSkills', requirement);
  const name = hermesNames('bundledFolders', requirement).has(skill.name)
    ? skill.name
    : [skill.name, skill.folderName].find((candidate) => names.has(candidate));
  if (name === undefined) return [];
  const message = `${names.has(name) ? `Hermes ${names.get(name)}` : HERMES} bundles a skill that is also called "${name}"`;
  return [atKey(skill, 'skill/bundled-name', ['name'], { message, value: name })];
}

function shadowed(
  tree: FileTree,
  skills: readonly Skill[],
  inRoot: (path: string, name: string) => string,
): RawFinding[] {
  const fileNames = new Set(skills.map(({ name }) => `${name}.md`));
  const byFileName = new Map(skills.map((skill) => [inRoot(skill.path, `${skill.name}.md`), skill]));
  return tree.files.flatMap(({ path }) => {
    if (!fileNames.has(baseName(path))) return [];
    const key = inRoot(path, baseName(path));
    const skill = byFileName.get(key);
    if (!skill || hidingFolder(tree, path)) return [];
    if (!path.startsWith('skills/') && owningFolder(tree, path) === undefined) return [];
    byFileName.delete(key);
    const message = `${path} also matches the name "${skill.name}", so ${HERMES} refuses to open the skill by that name`;
    return atKey(skill, 'skill/shadowed-name', ['name'], { message, value: path });
  });
}
