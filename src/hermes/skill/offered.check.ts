import type { Check } from '../../core/check.js';
import type { RawFinding } from '../../core/finding.js';
import { hermesNames } from '../../core/hermes-facts.js';
import type { Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { didYouMean } from '../../core/suggest.js';
import { textOf } from '../../core/text.js';
import { isMapping } from '../../core/yaml.js';
import { configsIn, type SettingsFile } from '../config/settings-file.js';
import { hermesRequirement } from '../requirement.js';
import { listOf, valueAt } from '../runtime.js';
import { isProfile } from '../settings-paths.js';
import { atKey } from './fields.js';
import { installedSkills } from './layout.js';

export const check: Check = { area: 'hermes', run: checkOffered };

const LISTS = ['tools', 'toolsets'] as const;

type List = (typeof LISTS)[number];

function checkOffered(subject: Subject): RawFinding[] {
  const skills = installedSkills(subject);
  const requirement = hermesRequirement(subject);
  let fromPlugins: Set<string> | undefined;
  const isAdded = (name: string): boolean => {
    fromPlugins ??= pluginWords(subject);
    return /^mcp[_-]/.test(name) || fromPlugins.has(name);
  };
  return [
    ...skills.flatMap((skill) => LISTS.flatMap((list) => unknownNames(skill, list, requirement, isAdded))),
    ...skills.flatMap((skill) => withoutCommand(skill, requirement, isProfile(subject))),
    ...configsIn(subject).flatMap((config) => disabledBy(config, skills)),
  ];
}

function required({ frontMatter }: Skill, list: List): unknown[] {
  const names = valueAt(frontMatter, ['metadata', 'hermes', `requires_${list}`]);
  return Array.isArray(names) ? names : [];
}

/** A plugin names its tools in its manifest or its code. */
function pluginWords({ tree }: Subject): Set<string> {
  const sources = tree.under('plugins').filter(({ path }) => /\.(?:py|ya?ml)$/.test(path));
  return new Set(sources.flatMap(({ bytes }) => textOf(bytes).match(/[\w-]+/g) ?? []));
}

function unknownNames(skill: Skill, list: List, requirement: string, isAdded: (name: string) => boolean): RawFinding[] {
  return required(skill, list).flatMap((typed, index) => {
    const name = isMapping(typed) ? '{…}' : String(typed);
    if (hermesNames(list, requirement).has(name) || isAdded(name)) return [];
    const message = `the skill is never offered: Hermes has no ${list.slice(0, -1)} "${name}"${advice(name, list, requirement)}`;
    return atKey(skill, 'skill/unknown-tool', ['metadata', 'hermes', `requires_${list}`, index], {
      message,
      value: name,
    });
  });
}

function advice(name: string, list: List, requirement: string): string {
  const other = list === 'tools' ? 'toolsets' : 'tools';
  if (hermesNames(list).has(name)) return ` before ${hermesNames(list).get(name)}`;
  if (hermesNames(other).has(name)) return `; it belongs under \`requires_${other}\``;
  if (list === 'toolsets' && hermesNames('toolsetGroups').has(name))
    return ', only a group of that name, which does not count here';
  return didYouMean(name, [...hermesNames(list, requirement).keys()]);
}

/** It is a note for skills that may be written for another host, or in a language with its own script. */
function withoutCommand(skill: Skill, requirement: string, forHermes: boolean): RawFinding[] {
  const letters = skill.name.toLowerCase().replace(/[^a-z\d _-]/g, '');
  const command = (letters.match(/[a-z\d]+/g) ?? []).join('-');
  if (command !== '' && !hermesNames('commands', requirement).has(command)) return [];
  const cause = command === '' ? 'its name has no ASCII letter or digit' : `/${command} is Hermes's own`;
  return [
    atKey(skill, 'skill/no-command', ['name'], {
      message: `the skill gets no slash command: ${cause}`,
      severity: forHermes && command !== '' ? 'warning' : 'note',
      value: command,
    }),
  ];
}

function disabledBy({ data, path }: SettingsFile, skills: readonly Skill[]): RawFinding[] {
  const names = new Set(listOf(valueAt(data, ['skills', 'disabled'])));
  const toolsets = new Set(listOf(valueAt(data, ['agent', 'disabled_toolsets'])));
  return skills.flatMap((skill) => {
    const toolset = required(skill, 'toolsets').find((name) => toolsets.has(name));
    if (!names.has(skill.name) && toolset === undefined) return [];
    const what = names.has(skill.name) ? 'this skill' : `the toolset "${toolset}", which this skill requires`;
    return atKey(skill, 'skill/disabled', ['name'], { message: `${path} turns off ${what}`, value: path });
  });
}
