import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse, stringify } from 'yaml';
import { REPOSITORY } from '../support/cli.js';

const entry = (id, more = {}) => ({ id, description: 'Something.', ...more });

/** The files of a sound capability, with these groups replaced or (undefined) removed. */
export function capability(at, groups = {}) {
  const all = {
    TRIGGERS: { 1: entry('T1', { priority: 'high' }) },
    ARTIFACTS: { 1: entry('A1') },
    VALIDATION: { 1: entry('V1') },
    EXIT_CONDITIONS: { 1: entry('E1') },
    ...groups,
  };
  return { [posix.join(at, 'instructions.md')]: 'Do it.\n', [posix.join(at, 'schemas/main.yaml')]: stringify(all) };
}

export function numbered(prefix, ...fields) {
  return Object.fromEntries(fields.map((more, index) => [index + 1, entry(`${prefix}${index + 1}`, more)]));
}

/** The default contract as a pack's own file, after `edit` has changed it. */
export function contract(edit = () => {}) {
  const data = parse(readFileSync(join(REPOSITORY, 'templates/contracts/capability_schema_contract.yaml'), 'utf8'));
  data.ROUTE_ALIASES.primary_aliases = [{ alias: 'menu', capability: 'plan' }];
  edit(data);
  return { 'capability_schema_contract.yaml': stringify(data) };
}

export function gatedSkill(name, predicate) {
  const text = `---\nname: ${name}\ndescription: Use when planning meals.\napplies_when: ${predicate}\n---\n\nPlan.\n`;
  return { [`skills/${name}/SKILL.md`]: text };
}

export function adapter(fields) {
  return `---\n${stringify({ adapter: fields })}---\n\nNotes.\n`;
}

/** "severity code" for each finding of one area. */
export function verdicts(result, area) {
  return result.findings
    .filter(({ code }) => code.startsWith(`${area}/`))
    .map(({ severity, code }) => `${severity} ${code.slice(area.length + 1)}`);
}
