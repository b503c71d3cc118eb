import type { Subject } from '../core/subject.js';
import { readYaml } from '../core/yaml.js';
import { SETTINGS_PATHS } from './settings-paths.js';

/** The versions of Hermes that a subject asks for, as typed; empty for any. */
export function hermesRequirement({ record, tree }: Subject): string {
  if (record) return record.hermes ?? '';
  const manifest = tree.text(SETTINGS_PATHS.distribution);
  return (manifest && readYaml(manifest, { lastKeyWins: true }).nodeAt(['hermes_requires'])?.text) || '';
}
