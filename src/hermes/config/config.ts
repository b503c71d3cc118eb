import type { HermesRelease } from '../../core/hermes-facts.js';
import { didYouMean } from '../../core/suggest.js';
import { words } from '../../core/text.js';
import { isMapping } from '../../core/yaml.js';
import { checkMcpServers } from './mcp.js';
import { checkModel } from './model.js';
import type { SettingsFile } from './settings-file.js';
import { checkVariables } from './variables.js';

/** The only config that Hermes reads. A template does nothing until a user copies it here. */
export const LIVE_CONFIG = 'config.yaml';

/** The keys of the `memory` section (hermes_cli/config.py, cli-config.yaml.example). */
const MEMORY_KEYS = words(`provider memory_enabled user_profile_enabled write_approval memory_char_limit user_char_limit
  nudge_interval flush_min_turns`);

/** Checks config.yaml, or the template that users copy to it, and adds the findings to `file`. */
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
  // Hermes takes a config without a version for version 0 (`check_config_version` in hermes_cli/config.py).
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
  // A mapping is not reported, because a memory provider may keep its own settings in one.
  for (const key of Object.keys(memory).filter((name) => !MEMORY_KEYS.includes(name) && !isMapping(memory[name]))) {
    const message = `Hermes ignores \`memory.${key}\`${didYouMean(key, MEMORY_KEYS)}`;
    // The source of this hint is plugins/memory/hindsight/__init__.py.
    const hint = 'Hindsight takes its bank and budget from hindsight/config.json, or from its environment variables.';
    file.report('config/ignored', ['memory', key], message, /^bank|budget/.test(key) ? { hint } : {});
  }
}
