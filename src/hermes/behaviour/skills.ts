import { discoverSkills, type Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { locator } from '../../core/text.js';
import { isMapping } from '../../core/yaml.js';
import { listOf } from '../runtime.js';
import type { Fact } from './fact.js';

/** A command that Hermes runs when it loads a skill, if `skills.inline_shell` is on (agent/skill_preprocessing.py). */
const INLINE_SHELL = /!`([^`\n]+)`/g;

/**
 * The variables and credential files that skills ask Hermes to pass to their commands (tools/skills_tool.py), and the
 * commands that run when a skill loads.
 */
export function declaredBySkills(subject: Subject, runsInline: boolean): Fact[] {
  return discoverSkills(subject).flatMap((skill) => [
    ...requestedSecrets(skill),
    ...(runsInline ? inlineCommands(skill) : []),
  ]);
}

function requestedSecrets({ path, frontMatter, parsed }: Skill): Fact[] {
  const listed = (key: string, field: string): { name: string; line: number }[] =>
    listOf(frontMatter?.[key])
      .map((entry) => (isMapping(entry) ? (entry[field] ?? entry.name) : entry))
      .filter((name) => typeof name === 'string')
      .map((name) => ({ name, line: parsed.yaml?.lineOf([key]) ?? 1 }));
  const key = 'required_credential_files';
  return [
    ...listed('required_environment_variables', 'env_var').map((each) => ({ kind: 'variable', ...each }) as const),
    ...listed(key, 'path').map(({ name, line }) => ({ kind: 'setting', name: key, detail: name, line }) as const),
  ].map((fact) => ({ ...fact, path, automatic: false }));
}

function inlineCommands({ path, text }: Skill): Fact[] {
  const locate = locator(text);
  return Array.from(text.matchAll(INLINE_SHELL), ({ 1: detail = '', index }) => ({
    kind: 'hook',
    name: 'inline shell',
    path,
    line: locate(index).line,
    automatic: true,
    detail,
    entry: detail,
  }));
}
