import type { RawFinding } from '../../model/finding.js';
import { baseName, folderOf, joinPath } from '../../model/paths.js';
import type { Subject } from '../../model/subject.js';
import { SKILL_FILE } from '../skills.js';

/** Drops the warnings in folders that no record declares, but that prose or their own licence shows to be copies. */
export async function outsideCopies({ tree, record }: Subject, findings: RawFinding[]): Promise<RawFinding[]> {
  if (findings.length === 0) return findings;
  const { isLicenseName } = await import('../../license/file-names.js');
  const inProse = record ? [] : (await import('../../license/prose-records.js')).proseRecords(tree);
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
