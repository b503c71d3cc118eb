import type { RawFinding } from '../model/finding.js';
import type { Subject } from '../model/subject.js';
import { type ComponentFile, componentFiles, mentionsRecord } from './component-files.js';
import { recordPlace } from './component-presence.js';
import type { ContractSkill } from './presence.js';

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
export async function checkComponents(subject: Subject, skills: readonly ContractSkill[]): Promise<RawFinding[]> {
  const { checkRecords } = await import('./component-resolve.js');
  return checkRecords(filesOf(subject, skills), subject.tree);
}
