import type { Check } from '../../core/check.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { oldestRelease } from '../../core/hermes-facts.js';
import type { Subject } from '../../core/subject.js';
import { isMapping, readYaml } from '../../core/yaml.js';
import { hermesRequirement } from '../requirement.js';
import { isProfile, SETTINGS_PATHS, settingsIn } from '../settings-paths.js';
import { checkConfig } from './config.js';
import { checkDistribution, declaredVariables, skippedByInstaller } from './distribution.js';
import { checkEnabledPlugins } from './plugins.js';
import { configsIn, SettingsFile } from './settings-file.js';

/** Checks a profile's settings: config.yaml and its templates, distribution.yaml and mcp.json. */
export const check: Check = { area: 'hermes', run: checkSettings };

function checkSettings(subject: Subject): RawFinding[] {
  if (settingsIn(subject).length === 0) return [];
  const { tree, record } = subject;
  const open = (path: string): SettingsFile[] => [tree.get(path) ?? []].flat().map((file) => new SettingsFile(file));
  const [distribution] = open(SETTINGS_PATHS.distribution);
  const configs = configsIn(subject);
  const names = [
    ...(record?.env ?? []).map(({ name }) => name),
    ...(distribution ? declaredVariables(distribution) : []),
  ];
  if (distribution) checkDistribution(distribution, subject);
  const release = oldestRelease(hermesRequirement(subject));
  for (const config of configs) checkConfig(config, record || distribution ? new Set(names) : undefined, release);
  for (const config of isProfile(subject) ? configs : []) checkEnabledPlugins(config, tree);
  return [
    ...configs.flatMap((config) => config.findings),
    ...(distribution ? [...distribution.findings, ...skippedByInstaller(tree)] : []),
    ...(tree.get(SETTINGS_PATHS.mcp) ? [unreadMcpFile(subject, configs)] : []),
  ];
}

/**
 * Hermes copies mcp.json but takes its servers only from the config (tools/mcp_tool.py). The file may be meant for
 * another agent, so this is only a note, unless it names a server that the profile's config lacks.
 */
function unreadMcpFile(subject: Subject, configs: readonly SettingsFile[]): RawFinding {
  const { value } = readYaml(subject.tree.text(SETTINGS_PATHS.mcp) ?? '', { lastKeyWins: true });
  const configured = new Set(configs.flatMap(({ data }) => serverNames(data)));
  const hasUnloadedServer = isProfile(subject) && serverNames(value).some((name) => !configured.has(name));
  return finding('config/ignored', SETTINGS_PATHS.mcp, {
    message: 'Hermes copies this file but never loads it',
    hint: 'Put the servers under `mcp_servers` in the config.',
    severity: hasUnloadedServer ? 'warning' : 'note',
    value: '',
  });
}

function serverNames(settings: unknown): string[] {
  const servers = isMapping(settings) && (settings.mcp_servers ?? settings.mcpServers ?? settings.servers);
  return isMapping(servers) ? Object.keys(servers) : [];
}
