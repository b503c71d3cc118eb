import { SKILL_FILE } from '../core/skills.js';
import type { Subject } from '../core/subject.js';

export const SETTINGS_PATHS = {
  configs: ['config.yaml', 'config/config.template.yaml', 'config.template.yaml'],
  distribution: 'distribution.yaml',
  jobs: 'cron/jobs.json',
  mcp: 'mcp.json',
} as const;

/** The files of Hermes's settings that a subject holds. A lone skill's config.yaml is not one of them. */
export function settingsIn({ tree, record }: Subject): string[] {
  if (!record && tree.get(SKILL_FILE)) return [];
  return Object.values(SETTINGS_PATHS)
    .flat()
    .filter((path) => tree.get(path));
}
