import type { RawFinding } from '../../core/finding.js';
import type { Subject } from '../../core/subject.js';
import type { ContractSkill } from '../presence.js';
import { type ComponentFile, componentFiles, mentionsRecord } from './files.js';
import { recordPlace } from './record.js';
import { checkRecords } from './resolve.js';

function filesOf({ tree, name }: Subject, skills: readonly ContractSkill[]): ComponentFile[] {
  const skillPaths = skills.map(({ path }) => path);
  return componentFiles(tree.files, skillPaths, name);
}

export function declaresComponents(subject: Subject, skills: readonly ContractSkill[]): boolean {
  return (
    skills.some(({ frontMatter }) => recordPlace(frontMatter)) ||
    filesOf(subject, skills).some((file) => file.type !== 'skill' && mentionsRecord(file))
  );
}

/** Judges the declared records alone; the other components are only there to be named by them. */
export function checkComponents(subject: Subject, skills: readonly ContractSkill[]): RawFinding[] {
  return checkRecords(filesOf(subject, skills), subject.tree);
}
