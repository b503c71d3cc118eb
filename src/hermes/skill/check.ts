import { finding, type RawFinding } from '../../model/finding.js';
import type { Mask } from '../../model/outcome.js';
import type { Subject } from '../../model/subject.js';
import { characterCount } from '../runtime.js';
import { discoverSkills, type Skill } from '../skills.js';
import { checkFields } from './fields.js';
import { checkFrontMatter } from './front-matter.js';
import { checkGates } from './gates.js';
import { hubAdvisory } from './hub-guard.js';
import { checkLayout } from './layout.js';
import { checkLinks } from './links.js';
import { checkNames } from './names.js';
import { filesBySkill } from './skill-files.js';
import { outsideCopies } from './third-party.js';

const LARGEST_EDITABLE = 100_000;

export async function checkSkills(subject: Subject, mask: Mask | undefined): Promise<RawFinding[]> {
  const skills = discoverSkills(subject);
  const withFiles = filesBySkill(subject.tree, skills);
  return [
    ...checkLayout(subject, skills),
    ...skills.flatMap((skill) => checkSkill(skill, mask)),
    ...checkNames(subject, skills),
    ...(await outsideCopies(subject, checkLinks(subject, withFiles))),
    ...withFiles.flatMap(hubAdvisory),
  ];
}

function checkSkill(skill: Skill, mask: Mask | undefined): RawFinding[] {
  const fields = skill.frontMatter;
  return [
    ...checkFrontMatter(skill),
    ...(fields ? [...checkFields(skill, fields, mask), ...checkGates(skill, fields)] : []),
    ...checkBody(skill),
  ];
}

function checkBody({ path, text, body }: Skill): RawFinding[] {
  if (!/\S/.test(body)) return [finding('skill/empty-body', path, { value: '' })];
  const tooLarge = text.length > LARGEST_EDITABLE && characterCount(text) > LARGEST_EDITABLE;
  return tooLarge ? [finding('skill/too-large', path, { value: '' })] : [];
}
