import { finding, type RawFinding } from '../../model/finding.js';
import type { Subject } from '../../model/subject.js';
import { SETTINGS_PATHS } from '../settings-paths.js';
import { checkConfig, LIVE_CONFIG } from './config.js';
import { checkDistribution, declaredVariables, skippedByInstaller } from './distribution.js';
import { SettingsFile } from './settings-file.js';

export interface SettingsReview {
  findings: RawFinding[];
  /** The SOUL's cap, where the config that Hermes reads sets one. */
  soulCap?: number | undefined;
}

export async function reviewSettings(subject: Subject): Promise<SettingsReview> {
  const { tree, record } = subject;
  const open = (path: string): SettingsFile[] => [tree.get(path) ?? []].flat().map((file) => new SettingsFile(file));
  const [distribution] = open(SETTINGS_PATHS.distribution);
  const configs = SETTINGS_PATHS.configs.flatMap(open);
  const names = [
    ...(record?.env ?? []).map(({ name }) => name),
    ...(distribution ? declaredVariables(distribution) : []),
  ];
  if (distribution) checkDistribution(distribution, subject);
  for (const config of configs) checkConfig(config, record || distribution ? new Set(names) : undefined);
  const jobs = tree.get(SETTINGS_PATHS.jobs);
  const findings = [
    ...configs.flatMap((config) => config.findings),
    ...(distribution ? [...distribution.findings, ...skippedByInstaller(tree)] : []),
    ...(jobs ? (await import('./cron.js')).checkCronJobs(subject, jobs) : []),
    ...(tree.get(SETTINGS_PATHS.mcp) ? [unreadMcpFile()] : []),
  ];
  const cap = configs.find(({ path }) => path === LIVE_CONFIG)?.data?.context_file_max_chars;
  return { findings, soulCap: typeof cap === 'number' && cap > 0 ? cap : undefined };
}

function unreadMcpFile(): RawFinding {
  return finding('config/ignored', SETTINGS_PATHS.mcp, {
    message: 'Hermes copies this file but never loads it',
    hint: 'Put the servers under `mcp_servers` in the config.',
    value: '',
  });
}
