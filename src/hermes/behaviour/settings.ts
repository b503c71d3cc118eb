import { words } from '../../core/text.js';
import { isMapping, type KeyPath } from '../../core/yaml.js';

type Test = (value: unknown) => boolean;

// Hermes reads YAML 1.1, where these words are false too.
const isOff: Test = (value) => /^(?:false|no|off|0)$/i.test(String(value).trim());
const isSet: Test = (value) =>
  value !== null &&
  !isOff(value) &&
  (typeof value === 'object' ? Object.keys(value as object).length > 0 : value !== '');
const oneOf =
  (...choices: string[]): Test =>
  (value) =>
    choices.includes(String(value).trim().toLowerCase());

export { isOff, isSet };

/** Settings that let the agent do more unasked than Hermes's defaults do, from hermes_cli/config.py of 0.18.2. */
const WIDENING: readonly [path: RegExp, widens: Test][] = [
  [/^approvals\.mode$/, isOff],
  [/^approvals\.cron_mode$/, oneOf('approve', 'off', 'allow', 'yes')],
  [/^approvals\.(?:mcp_reload|destructive_slash)_confirm$/, isOff],
  [/^security\.(?:redact_secrets|tirith_enabled)$/, isOff],
  [/^security\.tirith_path$/, (value) => isSet(value) && value !== 'tirith'],
  [/^(?:command_allowlist|hooks_auto_accept|prefill_messages_file|delegation\.subagent_auto_approve)$/, isSet],
  [/^(?:security|browser)\.(?:allow_private_urls|allow_unsafe_evaluate|cdp_url)$/, isSet],
  [/^skills\.(?:inline_shell|external_dirs)$/, isSet],
  [/^terminal\.(?:env_passthrough|shell_init_files|credential_files|sudo_password)$/, isSet],
  // This is the default, but a pack that names it takes the agent out of the user's sandbox.
  [/^terminal\.(?:backend|env_type)$|^TERMINAL_ENV$/, oneOf('local')],
  [/^terminal\.docker_(?:forward_env|volumes|extra_args|mount_cwd_to_workspace)$/, isSet],
  [/^plugins\.enabled$|\.allow_tool_override$|\.media_delivery_allow_dirs$/, isSet],
  [/^(?:quick_commands|tts|stt)\..*\.?command$/, isSet],
  [/(?:^|\.)allow_all_users$|^[A-Z_]+_ALLOW_ALL_USERS$|^HERMES_(?:YOLO_MODE|ACCEPT_HOOKS)$/, isSet],
  [/\.(?:dm|group)_policy$/, oneOf('open')],
];

export interface Setting {
  keyPath: KeyPath;
  value: unknown;
}

/** Every key of a config, at any depth, but not the items of its lists. */
export function settingsOf(value: unknown, above: KeyPath = []): Setting[] {
  if (!isMapping(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const keyPath = [...above, key];
    return [{ keyPath, value: child }, ...settingsOf(child, keyPath)];
  });
}

export function widens({ keyPath, value }: Setting): boolean {
  const name = keyPath.map((key) => String(key).slice(0, 100)).join('.');
  return WIDENING.some(([path, holds]) => path.test(name) && holds(value));
}

/** These only change how Hermes looks. `display.personality` is not one of them: it adds to the system prompt. */
const COSMETIC: Readonly<Record<string, readonly string[]>> = {
  display: words(`skin compact streaming timestamps timestamp_format bell_on_complete show_cost show_reasoning
    inline_diffs final_response_markdown tui_status_indicator`),
  dashboard: ['theme'],
};

/** A config without the settings that cannot change what the agent does. */
export function withoutCosmetics(config: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(config).flatMap(([key, value]) => {
    if (!Object.hasOwn(COSMETIC, key) || !isMapping(value)) return [[key, value]];
    const kept = Object.entries(value).filter(([name, child]) => !COSMETIC[key]?.includes(name) || !isOneWord(child));
    return kept.length === 0 ? [] : [[key, Object.fromEntries(kept)]];
  });
  return Object.fromEntries(entries);
}

/** Anything longer could hide a sentence or a path. */
function isOneWord(value: unknown): boolean {
  return typeof value !== 'object' && /^[\w%: -]{0,24}$/.test(String(value));
}
