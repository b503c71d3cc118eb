import { finding, type RawFinding } from '../model/finding.js';
import type { Subject } from '../model/subject.js';
import { discoverSkills } from './skills.js';

/** Will Hermes load it as written? */
export async function checkHermes(subject: Subject): Promise<RawFinding[]> {
  return discoverSkills(subject).flatMap(({ path, parsed }) => {
    const fault = parsed.yaml?.fault;
    return fault ? [finding('skill/invalid-yaml', path, { line: fault.line, column: fault.column })] : [];
  });
}
