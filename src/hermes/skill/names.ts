import type { RawFinding } from '../../core/finding.js';
import { indexBy } from '../../core/groups.js';
import { HERMES, hermesNames } from '../../core/hermes-facts.js';
import { baseName } from '../../core/paths.js';
import { hidingFolder, owningFolder, type Skill, skillsRoots } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import type { FileTree } from '../../core/tree.js';
import { hermesRequirement } from '../requirement.js';
import { atKey } from './fields.js';

/** Hermes opens a skill by its name, by its folder's name or as `<name>.md`, and refuses when several answer. */
export function checkNames(subject: Subject, skills: readonly Skill[]): RawFinding[] {
  const { tree } = subject;
  const requirement = hermesRequirement(subject);
  const rootOf = skillsRoots(subject);
  const inRoot = (path: string, name: string): string => `${rootOf(path)}\0${name}`;
  const answering = indexBy(
    skills,
    ({ path, name, folderName }) => new Set([inRoot(path, name), inRoot(path, folderName)]),
  );
  return [
    ...skills.flatMap((skill) =>
      duplicate(tree, skill, rootOf(skill.path), answering.get(inRoot(skill.path, skill.name))),
    ),
    ...(tree.get('.no-bundled-skills') ? [] : skills.flatMap((skill) => bundled(skill, requirement))),
    ...shadowed(tree, skills, inRoot),
  ];
}

function duplicate(tree: FileTree, skill: Skill, root: string, answering: readonly Skill[] = []): RawFinding[] {
  const other = answering.find((candidate) => candidate !== skill);
  if (!other) return [];
  const more = answering.length > 2 ? ` and ${answering.length - 2} more` : '';
  const message = `"${skill.name}" also names ${other.path}${more}, so Hermes cannot load the skill by that name`;
  // The top of a repository may hold variants that nobody installs together.
  const isDoubtful = root === '' && tree.get('README.md') !== undefined;
  return [atKey(skill, 'skill/duplicate-name', ['name'], { message, ...(isDoubtful && { severity: 'warning' }) })];
}

function bundled(skill: Skill, requirement: string): RawFinding[] {
  const names = hermesNames('bundledSkills', requirement);
  const name = hermesNames('bundledFolders', requirement).has(skill.name)
    ? skill.name
    : [skill.name, skill.folderName].find((candidate) => names.has(candidate));
  if (name === undefined) return [];
  const message = `${names.has(name) ? `Hermes ${names.get(name)}` : HERMES} bundles a skill that answers to "${name}" too`;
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
    const message = `${path} answers to "${skill.name}" too, so ${HERMES} refuses to open the skill by that name`;
    return atKey(skill, 'skill/shadowed-name', ['name'], { message, value: path });
  });
}
