import { compareVersions } from '../core/hermes-facts.js';
import type { Subject } from '../core/subject.js';
import { readYaml } from '../core/yaml.js';
import { SETTINGS_PATHS } from './settings-paths.js';

/** The versions of Hermes that a subject asks for, as typed; empty for any. */
export function hermesRequirement({ record, tree }: Subject): string {
  if (record) return record.hermes ?? '';
  const manifest = tree.text(SETTINGS_PATHS.distribution);
  return (manifest && readYaml(manifest, { lastKeyWins: true }).nodeAt(['hermes_requires'])?.text) || '';
}

/** As Hermes's installer compares: three numbers, and a bare version is a minimum. */
export function meetsRequirement(version: string, requirement: string): boolean {
  const numbers = (text: string): string => /\d+(?:\.\d+)*/.exec(text)?.[0] ?? '';
  const order = compareVersions(numbers(version), numbers(requirement));
  const operator = /[<>!=]+/.exec(requirement)?.[0] ?? '>=';
  return operator === '!=' ? order !== 0 : operator.includes(order === 0 ? '=' : order > 0 ? '>' : '<');
}
