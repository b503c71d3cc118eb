import type { HermesRelease } from '../../core/hermes-facts.js';
import { didYouMean } from '../../core/suggest.js';
import { words } from '../../core/text.js';
import { isMapping } from '../../core/yaml.js';
import { checkMcpServers } from './mcp.js';
import { checkModel } from './model.js';
import type { SettingsFile } from './settings-file.js';
import { checkVariables } from './variables.js';

export const LIVE_CONFIG = 'config.yaml';

const MEMORY_KEYS = words(`provider memory_enabled user_profile_enabled write_approval memory_char_limit user_char_limit
  nudge_interval flush_min_turns`);

/** config.yaml, or the template that users copy to it. */
export function checkConfig(
  file: SettingsFile,
  declared: ReadonlySet<string> | undefined,
  release: HermesRelease,
): void {
  const config = file.data;
  if (!config) return;
  const isTemplate = file.path !== LIVE_CONFIG;
  checkModel(file, config, isTemplate);
  checkMcpServers(file, config);
  checkMemory(file, config.memory);
  checkVariables(file, declared, release);
  const { configVersion } = release;
  const version = config._config_version ?? (isTemplate ? configVersion : 0);
  if (typeof version !== 'number' || version < configVersion)
    file.report(
      'config/outdated',
      ['_config_version'],
      `\`_config_version\` is absent or below ${configVersion}, so \`hermes doctor\` calls the config outdated`,
    );
}

function checkMemory(file: SettingsFile, memory: unknown): void {
  if (!isMapping(memory)) return;
  // A memory provider may keep a mapping of its own here.
  for (const key of Object.keys(memory).filter((typed) => !MEMORY_KEYS.includes(typed) && !isMapping(memory[typed]))) {
    const message = `Hermes ignores \`memory.${key}\`${didYouMean(key, MEMORY_KEYS)}`;
    const hint = 'Hindsight takes its bank and budget from hindsight/config.json, or from its environment variables.';
    file.report('config/ignored', ['memory', key], message, /^bank|budget/.test(key) ? { hint } : {});
  }
}
