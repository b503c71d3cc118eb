import type { RawFinding } from '../model/finding.js';
import type { Subject } from '../model/subject.js';
import { checkComponents, declaresComponents } from './component-check.js';
import {
  adapterCandidates,
  CONTRACT_FILE,
  type ContractOptions,
  mayHoldCapabilities,
  reportCandidates,
  usesAppliesWhen,
} from './presence.js';

/** Validates each contract that the subject carries. A checker's code loads only when it has something to check. */
export async function checkContracts(subject: Subject, options: ContractOptions): Promise<RawFinding[]> {
  const { skills, above } = options;
  const adapters = adapterCandidates(subject.tree);
  const reports = reportCandidates(subject.tree);
  const found = [
    mayHoldCapabilities(subject)
      ? (await import('./capability/read.js')).readCapabilities(subject, above).findings
      : [],
    usesAppliesWhen(subject, options)
      ? (await import('./applies-when/check.js')).checkAppliesWhen(subject, options)
      : [],
    adapters.length > 0 ? (await import('./adapter/read.js')).readAdapters(subject, adapters).findings : [],
    reports.length > 0 ? (await import('./report/check.js')).checkCarriedReports(reports) : [],
    declaresComponents(subject, skills) ? await checkComponents(subject, skills) : [],
  ];
  return found.flat();
}

/** Is there anything here for `checkContracts` to judge, predicates aside? */
export async function carriesContracts(subject: Subject, skills: ContractOptions['skills']): Promise<boolean> {
  const { tree } = subject;
  if (declaresComponents(subject, skills) || reportCandidates(tree).length > 0) return true;
  if (tree.files.some(({ path }) => path.endsWith(CONTRACT_FILE))) return true;
  const adapters = adapterCandidates(tree);
  if (adapters.length > 0 && (await import('./adapter/read.js')).readAdapters(subject, adapters).count > 0) return true;
  return (
    mayHoldCapabilities(subject) && (await import('./capability/discover.js')).capabilityFolders(subject).length > 0
  );
}
