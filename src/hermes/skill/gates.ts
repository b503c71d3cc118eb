import type { RawFinding } from '../../core/finding.js';
import type { Skill } from '../../core/skills.js';
import { didYouMean } from '../../core/suggest.js';
import { isMapping, type KeyPath } from '../../core/yaml.js';
import { listOf } from '../runtime.js';
import { atKey } from './fields.js';

const PLATFORMS = ['linux', 'macos', 'windows'];
/** These decide whether the model is told about a skill (`_skill_should_show` in agent/prompt_builder.py). */
const INDEX_FILTERS = ['requires_tools', 'requires_toolsets', 'fallback_for_tools', 'fallback_for_toolsets'];

/**
 * Checks the front matter keys that only Hermes defines. They decide where a skill is offered, and which settings and
 * variables it asks for (agent/skill_utils.py, tools/skills_tool.py).
 */
export function checkGates(skill: Skill, fields: Record<string, unknown>): RawFinding[] {
  const hermes = isMapping(fields.metadata) && isMapping(fields.metadata.hermes) ? fields.metadata.hermes : {};
  return [
    ...checkPlatforms(skill, fields.platforms),
    ...INDEX_FILTERS.flatMap((key) => checkFilter(skill, key, hermes[key])),
    ...checkSettings(skill, hermes.config),
    ...checkVariables(skill, fields.required_environment_variables),
  ];
}

/** The message is also the finding's value, so rewording one would invalidate users' waivers. */
function ignored(skill: Skill, keyPath: KeyPath, message: string): RawFinding {
  return atKey(skill, 'skill/ignored-value', keyPath, { message, value: message });
}

function isPlatform(value: unknown): boolean {
  if (typeof value !== 'string') return false;
  const written = value.trim().toLowerCase();
  // Hermes tests whether Python's `sys.platform` starts with the value, so "win" works and "mac" does not
  // (`skill_matches_platform_list` in agent/skill_utils.py).
  const isPrefix = ['linux', 'darwin', 'win32'].some((system) => system.startsWith(written));
  return isPrefix || [...PLATFORMS, 'android', 'termux'].includes(written);
}

function checkPlatforms(skill: Skill, value: unknown): RawFinding[] {
  const platforms = !value || (isMapping(value) && Object.keys(value).length === 0) ? [] : listOf(value);
  const unknown = platforms.findIndex((platform) => !isPlatform(platform));
  if (unknown === -1) return [];
  if (!platforms.some(isPlatform)) return [atKey(skill, 'skill/unknown-platform', ['platforms'])];
  const written = platforms[unknown];
  const suggestion = typeof written === 'string' ? didYouMean(written, PLATFORMS) : '';
  return [
    ignored(skill, ['platforms', unknown], `item ${unknown + 1} of \`platforms\` is no operating system${suggestion}`),
  ];
}

function checkFilter(skill: Skill, key: string, value: unknown): RawFinding[] {
  if (value === undefined || value === '' || Array.isArray(value)) return [];
  const keyPath = ['metadata', 'hermes', key];
  if (typeof value === 'string' && key.startsWith('fallback'))
    return [ignored(skill, keyPath, `\`${key}\` has no effect unless it is a list`)];
  const message = `\`${key}\` is not a list, so Hermes cannot offer the skill to the model`;
  return [atKey(skill, 'skill/wrong-type', keyPath, { message, hint: `Write ${key}: [name], or leave the key out.` })];
}

function checkSettings(skill: Skill, settings: unknown): RawFinding[] {
  return listOf(settings).flatMap((setting, index) =>
    isMapping(setting) && setting.key && setting.description
      ? []
      : ignored(skill, ['metadata', 'hermes', 'config', index], 'a `config` entry needs both `key` and `description`'),
  );
}

function checkVariables(skill: Skill, variables: unknown): RawFinding[] {
  const key = 'required_environment_variables';
  if (variables && typeof variables !== 'object') return [ignored(skill, [key], `\`${key}\` must be a list`)];
  return listOf(variables || []).flatMap((variable, index) => {
    const name = isMapping(variable) ? (variable.name ?? variable.env_var) : variable;
    if (typeof name === 'string' && /^[a-z_]\w*$/i.test(name.trim())) return [];
    return ignored(skill, [key, index], `item ${index + 1} of \`${key}\` does not name a variable`);
  });
}
