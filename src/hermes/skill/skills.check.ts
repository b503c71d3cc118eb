import type { Check } from '../../core/check.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { discoverSkills, type Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { characterCount } from '../runtime.js';
import { checkFields } from './fields.js';
import { checkFrontMatter } from './front-matter.js';
import { checkGates } from './gates.js';
import { hubAdvisory } from './hub-guard.js';
import { checkLayout } from './layout.js';
import { checkLinks } from './links.js';
import { checkNames } from './names.js';
import { filesBySkill } from './skill-files.js';
import { outsideCopies } from './third-party.js';

export const check: Check = { area: 'hermes', run: checkSkills };

const LARGEST_EDITABLE = 100_000;

function checkSkills(subject: Subject): RawFinding[] {
  const skills = discoverSkills(subject);
  const withFiles = filesBySkill(subject.tree, skills);
  return [
    ...checkLayout(subject, skills),
    ...skills.flatMap(checkSkill),
    ...checkNames(subject, skills),
    ...outsideCopies(subject, checkLinks(subject, withFiles)),
    ...withFiles.flatMap(hubAdvisory),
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

function checkBody({ path, text, body }: Skill): RawFinding[] {
  if (!/\S/.test(body)) return [finding('skill/empty-body', path, { value: '' })];
  const tooLarge = text.length > LARGEST_EDITABLE && characterCount(text) > LARGEST_EDITABLE;
  return tooLarge ? [finding('skill/too-large', path, { value: '' })] : [];
}
