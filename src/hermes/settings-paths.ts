import { SKILL_FILE, SOUL_FILE } from '../core/skills.js';
import type { Subject } from '../core/subject.js';

/** Where a profile keeps its settings. Of the configs, Hermes reads only the first. The others are templates for it. */
export const SETTINGS_PATHS = {
  configs: ['config.yaml', 'config/config.template.yaml', 'config.template.yaml'],
  distribution: 'distribution.yaml',
  jobs: 'cron/jobs.json',
  mcp: 'mcp.json',
} as const;

/**
 * The paths of the settings files that a subject has. A config.yaml in a single skill belongs to that skill, not to
 * Hermes.
 */
export function settingsIn({ tree, record }: Subject): string[] {
  if (!record && tree.get(SKILL_FILE)) return [];
  return Object.values(SETTINGS_PATHS)
    .flat()
    .filter((path) => tree.get(path));
}

/** Whether the whole subject is meant to become a Hermes profile, unlike a skill or a repository of skills. */
export function isProfile({ record, tree }: Subject): boolean {
  if (record || tree.get(SETTINGS_PATHS.distribution)) return true;
  return tree.get(SOUL_FILE) !== undefined && !tree.get(SKILL_FILE);
}
