import { finding, type RawFinding } from '../../model/finding.js';
import type { Subject } from '../../model/subject.js';
import type { ContractOptions, ContractSkill } from '../presence.js';
import { readPredicates } from './read.js';

export function checkAppliesWhen(subject: Subject, options: ContractOptions): RawFinding[] {
  const { findings, vocabulary } = readPredicates(subject, options);
  return vocabulary.registry ? findings.concat(options.skills.flatMap(checkLoadable)) : findings;
}

/** A registry says that a router will load these skills, and the contract's own loader forgives less than Hermes. */
function checkLoadable({ path, bytes, frontMatter }: ContractSkill): RawFinding[] {
  const lacking = ['name', 'description'].filter((key) => typeof frontMatter?.[key] !== 'string');
  const messages = [
    ...(bytes[0] === 0xef ? ['a byte order mark stands before the front matter'] : []),
    ...(lacking.length > 0 ? [`the front matter gives no ${lacking.join(' and no ')}`] : []),
  ];
  return messages.map((message) => finding('applies-when/unloadable', path, { line: 1, message }));
}
