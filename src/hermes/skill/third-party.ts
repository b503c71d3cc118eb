import type { RawFinding } from '../../core/finding.js';
import { baseName, folderOf, joinPath } from '../../core/paths.js';
import { SKILL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { isLicenseName } from '../../license/file-names.js';
import { proseRecords } from '../../license/prose-records.js';

/** Drops the warnings in folders that no record declares, but that prose or their own licence shows to be copies. */
export function outsideCopies({ tree, record }: Subject, findings: RawFinding[]): RawFinding[] {
  if (findings.length === 0) return findings;
  const inProse = record ? [] : proseRecords(tree);
  const described = new Set(inProse.map(({ path }) => path));
  const licensed = new Set(tree.files.flatMap(({ path }) => (isLicenseName(baseName(path)) ? [folderOf(path)] : [])));
  // Authors put their own licence beside a SKILL.md or above it, so only one further in counts.
  const isCopy = (folder: string, withinSkill: boolean): boolean => {
    const isBelowSkill = withinSkill && !tree.get(joinPath(folder, SKILL_FILE));
    if (described.has(folder) || (isBelowSkill && licensed.has(folder))) return true;
    return folder !== '' && isCopy(folderOf(folder), isBelowSkill);
  };
  return findings.filter(({ path, severity }) => severity === 'error' || !isCopy(folderOf(path), true));
}
