import type { Check } from '../../core/check.js';
import { memoizedBriefly, memoizedFor } from '../../core/memoized.js';
import { discoverSkills } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { type ComponentFile, componentFiles, mentionsRecord } from './files.js';
import { type Draft, draftOf, readContent } from './read.js';
import { recordPlace } from './record.js';
import { checkRecords } from './resolve.js';

/**
 * Validates the component records that a pack declares. A record describes a skill, agent or other component for the
 * catalog (see docs/catalog.md). Components without a record are read only so that records can refer to them.
 */
export const check: Check = {
  area: 'contracts',
  run: (subject) => (declaresComponents(subject) ? checkRecords(draftsOf(subject), subject.tree) : []),
};

/** A quick test for any record. Most packs have none, and their agents and commands then need not be parsed. */
export const declaresComponents: (subject: Subject) => boolean = memoizedFor(
  (subject) =>
    discoverSkills(subject).some(({ frontMatter }) => recordPlace(frontMatter)) ||
    filesOf(subject).some((file) => file.type !== 'skill' && mentionsRecord(file)),
);

function draftsOf(subject: Subject): Draft[] {
  const skills = new Map(discoverSkills(subject).map((skill) => [skill.path, skill]));
  return filesOf(subject).map((file) => {
    // A skill's front matter has been parsed already, but with its CRs replaced, which could move a line number.
    const skill = file.bytes.includes(0x0d) ? undefined : skills.get(file.path);
    return draftOf(file, skill ? { yaml: skill.parsed.yaml, data: skill.frontMatter } : readContent(file));
  });
}

const filesOf = memoizedBriefly((subject: Subject): readonly ComponentFile[] => {
  const skillPaths = discoverSkills(subject).map(({ path }) => path);
  return componentFiles(subject.tree.files, skillPaths, subject.name);
});
