import type { RawFinding } from '../model/finding.js';
import type { Subject } from '../model/subject.js';
import { checkComponents, declaresComponents } from './component-check.js';
import { type ContractOptions, reportCandidates } from './presence.js';

/** Validates each contract that the subject carries. A checker's code loads only when it has something to check. */
export async function checkContracts(subject: Subject, options: ContractOptions): Promise<RawFinding[]> {
  const { skills } = options;
  const reports = reportCandidates(subject.tree);
  const found = [
    reports.length > 0 ? (await import('./report/check.js')).checkCarriedReports(reports) : [],
    declaresComponents(subject, skills) ? await checkComponents(subject, skills) : [],
  ];
  return found.flat();
}
