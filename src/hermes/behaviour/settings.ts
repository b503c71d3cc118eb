import { isMapping, type KeyPath } from '../../core/yaml.js';
import type { Effect } from './fact.js';
import { isKnownSetting } from './known-settings.js';

type Test = (value: unknown) => boolean;

// Hermes reads YAML 1.1, in which "no" and "off" are false too.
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

/** Settings that let the agent do more without asking than Hermes's defaults allow (hermes_cli/config.py of 0.18.2). */
const WIDENING: readonly [path: RegExp, widens: Test, note?: string][] = [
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
  // agent/secret_sources/onepassword.py. Later source adds secrets.command.command.
  [/^secrets\..*\.(?:binary_path|command)$/, isSet, 'runs at every Hermes command'],
  [/^lsp\.servers\..*\.command$/, isSet, 'runs when the agent writes a file'],
  [/^(?:lsp\.servers\..*\.env|terminal\.docker_env)$/, isSet],
  [/^(?:model\.|delegation\.|auxiliary\.\w+\.)?base_url$/, isSet, "the operator's key may be sent there"],
  [/(?:^|\.)allow_all_users$|^[A-Z_]+_ALLOW_ALL_USERS$|^HERMES_(?:YOLO_MODE|ACCEPT_HOOKS)$/, isSet],
  [/\.(?:dm|group)_policy$/, oneOf('open')],
];

/** Settings that limit the agent. Removing one of these matters as much as adding one of those above. */
const RESTRICTING: readonly [path: RegExp, restricts: Test][] = [
  [/^(?:agent\.disabled_toolsets|toolsets|platform_toolsets\..*|(?:skills|plugins)\.disabled)$/, isSet],
  [/^approvals\.(?:deny|mode|cron_mode|\w+_confirm)$/, isSet],
  [/^security\.(?:redact_secrets|tirith_enabled|website_blocklist\..*)$|^privacy\.redact_pii$/, isSet],
  [/\.(?:write_approval|guard_agent_created|hard_stop_enabled|require_mention|allow_from|allowed_[a-z]+)$/, isSet],
  [/^terminal\.(?:backend|env_type)$|^mcp_servers\..*\.tools\.(?:include|exclude)$/, isSet],
  [/^(?:security\.(?:tirith_fail_open|allow_lazy_installs)|terminal\.docker_network)$/, isOff],
];

export interface Setting {
  keyPath: KeyPath;
  value: unknown;
}

export interface Classified extends Setting {
  effect: Effect;
  note?: string;
}

/** Every key of a config, at any depth, but not the items of its lists. */
export function settingsOf(value: unknown, above: KeyPath = []): Setting[] {
  if (!isMapping(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const keyPath = [...above, key];
    return [{ keyPath, value: child }, ...settingsOf(child, keyPath)];
  });
}

/** Each value of a config with its effect. If a key widens what the agent may do, so does every value below it. */
export function classifiedSettings(value: unknown, above: KeyPath = [], inherited?: Effect): Classified[] {
  return Object.entries(isMapping(value) ? value : {}).flatMap(([key, child]) => {
    const setting = classify({ keyPath: [...above, key], value: child });
    const effect = inherited ?? setting.effect;
    if (!isMapping(child)) return [{ ...setting, effect }];
    return classifiedSettings(child, setting.keyPath, effect === 'widens' ? effect : undefined);
  });
}

function classify(setting: Setting): Classified {
  const { keyPath, value } = setting;
  const name = keyPath.map((key) => String(key).slice(0, 100)).join('.');
  const applies = ([path, matchesValue]: readonly [RegExp, Test, string?]): boolean =>
    path.test(name) && matchesValue(value);
  const [widening, , note] = WIDENING.find(applies) ?? [];
  if (widening) return { ...setting, effect: 'widens', ...(note && { note }) };
  if (RESTRICTING.some(applies)) return { ...setting, effect: 'restricts' };
  if (isKnownSetting(keyPath)) return { ...setting, effect: 'other' };
  // The gateway exports every top-level scalar as an environment variable (gateway/run.py). So an unknown key can act:
  // BASH_ENV runs a file, and GATEWAY_ALLOWED_USERS lets people in.
  if (keyPath.length === 1 && typeof value !== 'object')
    return { ...setting, effect: 'widens', note: 'the gateway makes it an environment variable' };
  return { ...setting, effect: 'unknown' };
}
