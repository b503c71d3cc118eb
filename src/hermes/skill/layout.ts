import { isInTemplates, isInTests } from '../../core/file-roles.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { intendedFrontMatter, readFrontMatter } from '../../core/front-matter.js';
import { memoizedBriefly } from '../../core/memoized.js';
import { baseName, folderOf, isUnder } from '../../core/paths.js';
import {
  discoverSkills,
  filesBySkill,
  hidingFolder,
  isToolState,
  owningFolder,
  SKILL_FILE,
  type Skill,
  type SkillFiles,
  skillsFolder,
  skillsRoots,
} from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';

const NEARLY_SKILL_FILE = /(?:^|\/)skills?\.(?:md|markdown)(?:\.txt|\.md)?$/i;

function isFixtureOrTemplate(path: string): boolean {
  return isInTests(path) || (path.startsWith('docs/') && isInTemplates(path));
}

/**
 * The skills that users will get. A repository with skills/ folders is installed from those, so test fixtures and
 * templates elsewhere in it are left out. A fixture still counts if it is inside skills/, inside another skill, or in a
 * folder that is installed whole, because Hermes loads every SKILL.md at any depth (agent/skill_utils.py).
 */
export const installedSkills: (subject: Subject) => readonly Skill[] = memoizedBriefly((subject) => {
  const skills = discoverSkills(subject);
  const rootOf = skillsRoots(subject);
  const isNeverInstalled = (path: string): boolean =>
    isFixtureOrTemplate(path) &&
    (rootOf(path) === '' || isFixtureOrTemplate(`${rootOf(path)}/`)) &&
    owningFolder(subject.tree, folderOf(path)) === undefined;
  const isRepository =
    skillsFolder(subject) === '' &&
    subject.name !== 'skills' &&
    skills.some(({ path }) => /^(?:plugins\/[^/]+\/|\.[^/]+\/)?skills\//.test(path));
  return skills.filter(({ path }) => !(isRepository && isNeverInstalled(path)));
});

/** Those skills, each with its files. */
export const installedFiles: (subject: Subject) => readonly SkillFiles[] = memoizedBriefly((subject) =>
  filesBySkill(subject.tree, installedSkills(subject)),
);

/** Finds files and folders that look like skills, but that Hermes does not discover. */
export function checkLayout(subject: Subject, skills: readonly Skill[]): RawFinding[] {
  const { tree } = subject;
  const root = skillsFolder(subject);
  const found = new Set(skills.map(({ path }) => path));
  const lookalikes = tree.files.filter(
    ({ path }) => NEARLY_SKILL_FILE.test(path) && !found.has(path) && !isToolState(folderOf(folderOf(path))),
  );
  return [
    ...lookalikes.flatMap((file) =>
      baseName(file.path) === SKILL_FILE ? notDiscovered(tree, file.path) : misnamed(tree, file, root),
    ),
    ...(root === '' ? [] : withoutSkillFile(tree, root)),
  ];
}

function notDiscovered(tree: FileTree, path: string): RawFinding {
  const hiding = hidingFolder(tree, path);
  const message = `Hermes does not look for skills ${hiding ? `in ${hiding}/` : 'outside skills/'}`;
  // A SKILL.md among another skill's templates or references is usually an example.
  const isExample = hiding !== undefined && owningFolder(tree, hiding) !== undefined;
  // A skill in a folder such as optional-skills/, .github/skills/ or docs/ja/skills/ was put there on purpose.
  const isDeliberate =
    /^(?:[^/]+[-_]|(?:\.[^/]+|docs)\/(?:.+\/)?)skills\//.test(path) ||
    (isFixtureOrTemplate(path) && !path.startsWith('skills/'));
  return finding('skill/not-discovered', path, {
    message,
    severity: isExample || isDeliberate ? 'note' : 'warning',
    value: '',
  });
}

function misnamed(tree: FileTree, { path, bytes }: PackFile, root: string): RawFinding[] {
  if (!isUnder(path, root) || owningFolder(tree, path) !== undefined || hidingFolder(tree, path)) return [];
  // A documentation site's skills.md has front matter too, with a title and no name.
  const fields = readFrontMatter(textOf(bytes)).yaml?.text ?? '';
  const isMeantAsSkill = /^name:/m.test(fields) || (root !== '' && /\/skill\.md$/i.test(path));
  return isMeantAsSkill ? [finding('skill/misnamed-file', path, { value: '' })] : [];
}

/** One finding for each entry of skills/ that holds no skill at any depth. */
function withoutSkillFile(tree: FileTree, root: string): RawFinding[] {
  if (tree.get(`${root}/${SKILL_FILE}`)) return [];
  const hasSkill = new Map<string, boolean>();
  for (const { path, bytes } of tree.under(root)) {
    const isLoose = folderOf(path) === root;
    if (baseName(path) === 'DESCRIPTION.md' || (isLoose && intendedFrontMatter(bytes).length === 0)) continue;
    const entry = path.split('/', 2).join('/');
    hasSkill.set(entry, hasSkill.get(entry) || NEARLY_SKILL_FILE.test(path));
  }
  const message = 'this has no SKILL.md, so Hermes does not list it as a skill';
  return [...hasSkill].flatMap(([entry, holds]) =>
    holds || baseName(entry).startsWith('.') ? [] : finding('skill/not-discovered', entry, { message, value: '' }),
  );
}
