import { words } from '../../core/text.js';
import type { MergeRules } from './merge.js';

// The rules for merging config.yaml. The keys are from DEFAULT_CONFIG in Hermes's hermes_cli/config.py, and from
// tools/mcp_tool.py. A * matches any one key.

/** Lists that are sets: Hermes only checks whether a name is in them, and treats a missing list as empty. */
const SETS = `agent.disabled_toolsets approvals.deny command_allowlist plugins.disabled plugins.enabled
  security.acked_advisories security.website_blocklist.domains skills.disabled skills.platform_disabled.*
  terminal.docker_forward_env terminal.env_passthrough mcp_servers.*.tools.exclude`;

/** Sets for which a missing list allows more, not less. They are merged as sets only if both releases have the list. */
const SETS_WITH_DEFAULT = 'toolsets platform_toolsets.* mcp_servers.*.tools.include';

/** Keys whose meaning depends on no other key of their block. The other keys of a block are merged as one value. */
const INDEPENDENT = `* agent.* display.* display.platforms.* display.platforms.*.* onboarding.* tool_output.* logging.*
  approvals.timeout approvals.deny approvals.mcp_reload_confirm approvals.destructive_slash_confirm
  auxiliary.* auxiliary.*.timeout
  browser.command_timeout browser.inactivity_timeout browser.record_sessions
  compression.enabled compression.protect_first_n compression.protect_last_n
  cron.max_parallel_jobs cron.output_retention cron.wrap_response
  curator.enabled curator.interval_hours curator.backup
  delegation.child_timeout_seconds delegation.max_concurrent_children delegation.max_iterations
  hooks.* lsp.servers lsp.servers.*
  mcp_servers.* mcp_servers.*.connect_timeout mcp_servers.*.enabled mcp_servers.*.timeout mcp_servers.*.tools
  memory.flush_min_turns memory.memory_char_limit memory.nudge_interval memory.user_char_limit memory.write_approval
  personalities.* platform_hints.* platform_toolsets.* platforms.* plugins.* providers.* quick_commands.*
  security.acked_advisories security.allow_lazy_installs security.allow_private_urls security.redact_secrets
  security.website_blocklist
  skills.config skills.config.* skills.disabled skills.external_dirs skills.guard_agent_created skills.platform_disabled
  skills.platform_disabled.* skills.write_approval
  terminal.container_cpu terminal.container_disk terminal.container_memory terminal.docker_forward_env
  terminal.env_passthrough terminal.lifetime_seconds terminal.timeout`;

/** Returns a test of whether a path of keys matches one of these dotted patterns, which white space separates. */
export function matcher(patterns: string): (keys: readonly string[]) => boolean {
  const split = words(patterns).map((pattern) => pattern.split('.'));
  return (keys) =>
    split.some((parts) => parts.length === keys.length && parts.every((part, at) => part === '*' || part === keys[at]));
}

const [isSet, hasDefault, isIndependent] = [matcher(SETS), matcher(SETS_WITH_DEFAULT), matcher(INDEPENDENT)];

export const CONFIG_RULES: MergeRules = {
  isEntry: matcher('mcp_servers.* providers.* lsp.servers.* quick_commands.*'),
  groupOf: (keys) => (isIndependent(keys) ? undefined : 'the rest'),
  setKind: (keys) => (isSet(keys) ? 'empty if absent' : hasDefault(keys) ? 'has a default' : undefined),
};
