import type { Check, CheckContext } from '../../core/check.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { memoizedBriefly } from '../../core/memoized.js';
import { baseName, folderOf, joinPath } from '../../core/paths.js';
import { owningFolder, SKILL_FILE, type Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { isLicenseName } from '../../license/file-names.js';
import { proseRecords } from '../../license/prose-records.js';
import { characterCount } from '../runtime.js';
import { checkFields, cutDescription } from './fields.js';
import { checkFrontMatter } from './front-matter.js';
import { checkGates } from './gates.js';
import { hubAdvisories } from './hub-guard.js';
import { checkLayout, installedFiles, installedSkills } from './layout.js';
import { checkLinks } from './links.js';
import { checkNames } from './names.js';

/** Checks that Hermes can find and read each skill, and that the skill's links work. */
export const check: Check = { area: 'hermes', run: checkSkills };

/** The agent cannot save a SKILL.md with more characters than this (tools/skill_manager_tool.py). */
const LARGEST_EDITABLE = 100_000;

function checkSkills(subject: Subject, { advice }: CheckContext): RawFinding[] {
  const skills = installedSkills(subject);
  const withFiles = installedFiles(subject);
  return [
    ...checkLayout(subject, skills),
    ...skills.flatMap(checkSkill),
    ...checkNames(subject, skills),
    ...dropWarningsInCopies(subject, checkLinks(subject, withFiles)),
    ...(advice ? [...skills.flatMap((skill) => cutDescription(skill) ?? []), ...hubAdvisories(withFiles)] : []),
  ];
}

function checkSkill(skill: Skill): RawFinding[] {
  const fields = skill.frontMatter;
  return [
    ...checkFrontMatter(skill),
    ...(fields ? [...checkFields(skill, fields), ...checkGates(skill, fields)] : []),
    ...checkBody(skill),
  ];
}

function checkBody(skill: Skill): RawFinding[] {
  const { path, bytes, hasBody } = skill;
  if (!hasBody) return [finding('skill/empty-body', path, { value: '' })];
  const tooLarge = bytes.length > LARGEST_EDITABLE && characterCount(skill.text) > LARGEST_EDITABLE;
  return tooLarge ? [finding('skill/too-large', path, { value: '' })] : [];
}

/**
 * Drops the warnings and notes in folders that were copied from someone else, which the author should not have to edit.
 * A folder counts as a copy if a notice says where it came from, or if it is inside a skill and has its own licence
 * file.
 */
export function dropWarningsInCopies(subject: Subject, findings: RawFinding[]): RawFinding[] {
  return findings.filter(({ path, severity }) => severity === 'error' || !copyTest(subject)(path));
}

const copyTest = memoizedBriefly(({ tree, record }: Subject): ((path: string) => boolean) => {
  // Without a pack.yaml or a manifest, only the LICENSE and README can say which folders were copied.
  const inProse = record ? [] : proseRecords(tree);
  const described = new Set(inProse.map(({ path }) => path));
  const licensed = new Set(tree.files.flatMap(({ path }) => (isLicenseName(baseName(path)) ? [folderOf(path)] : [])));
  // Authors put their own licence beside a SKILL.md or above it, so only a licence in a subfolder marks a copy.
  const isCopy = (folder: string, withinSkill: boolean): boolean => {
    const isBelowSkill = withinSkill && !tree.get(joinPath(folder, SKILL_FILE));
    if (described.has(folder) || (isBelowSkill && licensed.has(folder))) return true;
    return folder !== '' && isCopy(folderOf(folder), isBelowSkill);
  };
  return (path) => isCopy(folderOf(path), owningFolder(tree, path) !== undefined);
});
