import { compareVersions } from '../core/hermes-facts.js';
import type { Subject } from '../core/subject.js';
import { SETTINGS_PATHS } from './settings-paths.js';
import { settingsYaml } from './settings-yaml.js';

/** The subject's requirement on the version of Hermes, such as ">=0.18.0". It is empty if any version will do. */
export function hermesRequirement({ record, tree }: Subject): string {
  if (record) return record.hermes ?? '';
  const manifest = tree.get(SETTINGS_PATHS.distribution);
  return (manifest && settingsYaml(manifest.bytes).nodeAt(['hermes_requires'])?.text) || '';
}

/**
 * Compares as Hermes's installer does: by three numbers, and a version with no operator is a minimum
 * (`check_hermes_requires` in hermes_cli/profile_distribution.py).
 */
export function meetsRequirement(version: string, requirement: string): boolean {
  const numbers = (text: string): string => /\d+(?:\.\d+)*/.exec(text)?.[0] ?? '';
  const order = compareVersions(numbers(version), numbers(requirement));
  const operator = /[<>!=]+/.exec(requirement)?.[0] ?? '>=';
  return operator === '!=' ? order !== 0 : operator.includes(order === 0 ? '=' : order > 0 ? '>' : '<');
}
