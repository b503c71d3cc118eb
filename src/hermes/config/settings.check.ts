import type { Check } from '../../core/check.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { oldestRelease } from '../../core/hermes-facts.js';
import type { Subject } from '../../core/subject.js';
import { hermesRequirement } from '../requirement.js';
import { SETTINGS_PATHS, settingsIn } from '../settings-paths.js';
import { checkConfig } from './config.js';
import { checkCronJobs } from './cron.js';
import { checkDistribution, declaredVariables, skippedByInstaller } from './distribution.js';
import { SettingsFile } from './settings-file.js';

export const check: Check = { area: 'hermes', run: checkSettings };

function checkSettings(subject: Subject): RawFinding[] {
  if (settingsIn(subject).length === 0) return [];
  const { tree, record } = subject;
  const open = (path: string): SettingsFile[] => [tree.get(path) ?? []].flat().map((file) => new SettingsFile(file));
  const [distribution] = open(SETTINGS_PATHS.distribution);
  const configs = SETTINGS_PATHS.configs.flatMap(open);
  const names = [
    ...(record?.env ?? []).map(({ name }) => name),
    ...(distribution ? declaredVariables(distribution) : []),
  ];
  if (distribution) checkDistribution(distribution, subject);
  const release = oldestRelease(hermesRequirement(subject));
  for (const config of configs) checkConfig(config, record || distribution ? new Set(names) : undefined, release);
  const jobs = tree.get(SETTINGS_PATHS.jobs);
  return [
    ...configs.flatMap((config) => config.findings),
    ...(distribution ? [...distribution.findings, ...skippedByInstaller(tree)] : []),
    ...(jobs ? checkCronJobs(subject, jobs) : []),
    ...(tree.get(SETTINGS_PATHS.mcp) ? [unreadMcpFile()] : []),
  ];
}

function unreadMcpFile(): RawFinding {
  return finding('config/ignored', SETTINGS_PATHS.mcp, {
    message: 'Hermes copies this file but never loads it',
    hint: 'Put the servers under `mcp_servers` in the config.',
    value: '',
  });
}
