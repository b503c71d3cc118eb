import type { RawFinding } from '../../core/finding.js';
import type { Subject } from '../../core/subject.js';
import { isMapping } from '../../core/yaml.js';
import type { ContractSkill } from '../presence.js';
import { type ComponentFile, componentFiles, mentionsRecord } from './files.js';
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

const TELLING_FIELDS: Readonly<Record<string, readonly string[]>> = {
  capabilities: ['primary', 'tags', 'domains', 'actions'],
  triggers: ['use_when', 'avoid_when'],
  relationships: ['depends_on', 'invokes', 'invoked_by', 'alternatives', 'complements'],
};

export interface RecordPlace {
  at: readonly string[];
  data: Record<string, unknown>;
}

/** Where front matter keeps a record: at its top, or under `metadata` for hosts that allow no other keys. */
export function recordPlace(data: Record<string, unknown> | undefined): RecordPlace | undefined {
  if (data === undefined) return undefined;
  if (isMapping(data.component) || hasTellingSection(data)) return { at: [], data };
  const { metadata } = data;
  if (!isMapping(metadata)) return undefined;
  return isMapping(metadata.component) || hasTellingSection(metadata)
    ? { at: ['metadata'], data: metadata }
    : undefined;
}

/** Other tools also use keys such as `triggers`; these fields are the record's own. */
export function hasTellingSection(data: Record<string, unknown>): boolean {
  return Object.entries(TELLING_FIELDS).some(([name, fields]) => {
    const section = data[name];
    return isMapping(section) && fields.some((field) => field in section);
  });
}
