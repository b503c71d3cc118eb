import type { Check } from '../../core/check.js';
import type { RawFinding } from '../../core/finding.js';
import { hermesNames } from '../../core/hermes-facts.js';
import { valueAt } from '../../core/shape.js';
import type { Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { didYouMean } from '../../core/suggest.js';
import { textOf } from '../../core/text.js';
import { isMapping } from '../../core/yaml.js';
import { configsIn, type SettingsFile } from '../config/settings-file.js';
import { hermesRequirement } from '../requirement.js';
import { listOf } from '../runtime.js';
import { isProfile } from '../settings-paths.js';
import { atKey } from './fields.js';
import { installedSkills } from './layout.js';

/**
 * Finds skills that load, but that the model is never told about (`_skill_should_show` in agent/prompt_builder.py) or
 * that get no slash command (agent/skill_commands.py).
 */
export const check: Check = { area: 'hermes', run: checkOffered };

const LISTS = ['tools', 'toolsets'] as const;

type List = (typeof LISTS)[number];

function checkOffered(subject: Subject): RawFinding[] {
  const skills = installedSkills(subject);
  const versionRange = hermesRequirement(subject);
  let fromPlugins: Set<string> | undefined;
  const isFromPluginOrMcp = (name: string): boolean => {
    fromPlugins ??= pluginWords(subject);
    return /^mcp[_-]/.test(name) || fromPlugins.has(name);
  };
  return [
    ...skills.flatMap((skill) => LISTS.flatMap((list) => unknownNames(skill, list, versionRange, isFromPluginOrMcp))),
    ...skills.flatMap((skill) => withoutCommand(skill, versionRange, isProfile(subject))),
    ...configsIn(subject).flatMap((config) => disabledBy(config, skills)),
  ];
}

function required({ frontMatter }: Skill, list: List): unknown[] {
  const names = valueAt(frontMatter, 'metadata', 'hermes', `requires_${list}`);
  return Array.isArray(names) ? names : [];
}

/**
 * Every word in the shipped plugins. A plugin names its tools in its manifest or its code, so any of these may be one.
 */
function pluginWords({ tree }: Subject): Set<string> {
  const sources = tree.under('plugins').filter(({ path }) => /\.(?:py|ya?ml)$/.test(path));
  return new Set(sources.flatMap(({ bytes }) => textOf(bytes).match(/[\w-]+/g) ?? []));
}

function unknownNames(
  skill: Skill,
  list: List,
  versionRange: string,
  isFromPluginOrMcp: (name: string) => boolean,
): RawFinding[] {
  return required(skill, list).flatMap((entry, index) => {
    const name = isMapping(entry) ? '{…}' : String(entry);
    if (hermesNames(list, versionRange).has(name) || isFromPluginOrMcp(name)) return [];
    const message = `the skill is never offered: Hermes has no ${list.slice(0, -1)} "${name}"${explanation(name, list, versionRange)}`;
    return atKey(skill, 'skill/unknown-tool', ['metadata', 'hermes', `requires_${list}`, index], {
      message,
      value: name,
    });
  });
}

function explanation(name: string, list: List, versionRange: string): string {
  const other = list === 'tools' ? 'toolsets' : 'tools';
  if (hermesNames(list).has(name)) return ` before ${hermesNames(list).get(name)}`;
  if (hermesNames(other).has(name)) return `; it belongs under \`requires_${other}\``;
  if (list === 'toolsets' && hermesNames('toolsetGroups').has(name))
    return ', only a group of that name, which does not count here';
  return didYouMean(name, [...hermesNames(list, versionRange).keys()]);
}

/**
 * A skill gets no slash command if Hermes has a command of that name, or if the name has no ASCII letter or digit. This
 * is only a note if the skill may be written for another agent, or is named in a non-Latin alphabet.
 */
function withoutCommand(skill: Skill, versionRange: string, forHermes: boolean): RawFinding[] {
  const letters = skill.name.toLowerCase().replace(/[^a-z\d _-]/g, '');
  const command = (letters.match(/[a-z\d]+/g) ?? []).join('-');
  if (command !== '' && !hermesNames('commands', versionRange).has(command)) return [];
  const cause =
    command === '' ? 'its name has no ASCII letter or digit' : `/${command} is a built-in command of Hermes`;
  return [
    atKey(skill, 'skill/no-command', ['name'], {
      message: `the skill gets no slash command: ${cause}`,
      severity: forHermes && command !== '' ? 'warning' : 'note',
      value: command,
    }),
  ];
}

function disabledBy({ data, path }: SettingsFile, skills: readonly Skill[]): RawFinding[] {
  const names = new Set(listOf(valueAt(data, 'skills', 'disabled')));
  const toolsets = new Set(listOf(valueAt(data, 'agent', 'disabled_toolsets')));
  return skills.flatMap((skill) => {
    const toolset = required(skill, 'toolsets').find((name) => toolsets.has(name));
    if (!names.has(skill.name) && toolset === undefined) return [];
    const what = names.has(skill.name) ? 'this skill' : `the toolset "${toolset}", which this skill requires`;
    return atKey(skill, 'skill/disabled', ['name'], { message: `${path} turns off ${what}`, value: path });
  });
}
