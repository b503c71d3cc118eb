import type { Check, CheckContext } from '../core/check.js';
import type { RawFinding } from '../core/finding.js';
import { discoverSkills } from '../core/skills.js';
import type { Subject } from '../core/subject.js';
import { readAdapters } from './adapter/read.js';
import { checkAppliesWhen } from './applies-when/check.js';
import { capabilityFolders } from './capability/discover.js';
import { readCapabilities } from './capability/read.js';
import { checkComponents, declaresComponents } from './component/check.js';
import {
  adapterCandidates,
  CONTRACT_FILE,
  type ContractOptions,
  mayHoldCapabilities,
  reportCandidates,
  usesAppliesWhen,
} from './presence.js';
import { checkCarriedReports } from './report/check.js';

export const check: Check = { area: 'contracts', run: checkContracts };

/** Validates each contract that the subject carries. */
function checkContracts(subject: Subject, context: CheckContext): RawFinding[] {
  const options = { ...context, skills: discoverSkills(subject) };
  const { skills, above } = options;
  const adapters = adapterCandidates(subject.tree);
  const reports = reportCandidates(subject.tree);
  const found = [
    mayHoldCapabilities(subject) ? readCapabilities(subject, above).findings : [],
    usesAppliesWhen(subject, options) ? checkAppliesWhen(subject, options) : [],
    adapters.length > 0 ? readAdapters(subject, adapters).findings : [],
    reports.length > 0 ? checkCarriedReports(reports) : [],
    declaresComponents(subject, skills) ? checkComponents(subject, skills) : [],
  ];
  return found.flat();
}

/** Is there anything here for `checkContracts` to judge, predicates aside? */
export function carriesContracts(subject: Subject, skills: ContractOptions['skills']): boolean {
  const { tree } = subject;
  if (declaresComponents(subject, skills) || reportCandidates(tree).length > 0) return true;
  if (tree.files.some(({ path }) => path.endsWith(CONTRACT_FILE))) return true;
  const adapters = adapterCandidates(tree);
  if (adapters.length > 0 && readAdapters(subject, adapters).count > 0) return true;
  return mayHoldCapabilities(subject) && capabilityFolders(subject).length > 0;
}
