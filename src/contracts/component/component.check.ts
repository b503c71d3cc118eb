import type { Check } from '../../core/check.js';
import { discoverSkills } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { type ComponentFile, componentFiles, mentionsRecord } from './files.js';
import { recordPlace } from './record.js';
import { checkRecords } from './resolve.js';

/** Judges the declared records alone; the other components are only there to be named by them. */
export const check: Check = {
  area: 'contracts',
  run: (subject) => (declaresComponents(subject) ? checkRecords(filesOf(subject), subject.tree) : []),
};

/** Few packs do, and this spares parsing every agent and command. */
export function declaresComponents(subject: Subject): boolean {
  return (
    discoverSkills(subject).some(({ frontMatter }) => recordPlace(frontMatter)) ||
    filesOf(subject).some((file) => file.type !== 'skill' && mentionsRecord(file))
  );
}

function filesOf(subject: Subject): ComponentFile[] {
  const skillPaths = discoverSkills(subject).map(({ path }) => path);
  return componentFiles(subject.tree.files, skillPaths, subject.name);
}
