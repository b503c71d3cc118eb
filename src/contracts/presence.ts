import type { Subject } from '../core/subject.js';
import { adapterCandidates, readAdapters } from './adapter/adapter.check.js';
import { CONTRACT_FILE } from './capability/contract.js';
import { capabilityFolders } from './capability/discover.js';
import { declaresComponents } from './component/component.check.js';
import { reportCandidates } from './report/report.check.js';

/**
 * Whether the files being checked include any contract: a component record, an agent report, a capability or an
 * adapter. `pack check` uses this to say what it checked. A skill's `applies_when` is not considered.
 */
export function carriesContracts(subject: Subject): boolean {
  const { tree } = subject;
  return (
    declaresComponents(subject) ||
    reportCandidates(tree).length > 0 ||
    tree.files.some(({ path }) => path.endsWith(CONTRACT_FILE)) ||
    readAdapters(subject, adapterCandidates(tree)).count > 0 ||
    capabilityFolders(subject).length > 0
  );
}
