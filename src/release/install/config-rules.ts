import { words } from '../../core/text.js';
import type { MergeRules } from './merge.js';

// From DEFAULT_CONFIG in Hermes's hermes_cli/config.py, and tools/mcp_tool.py. A * is any one key.

/** Lists that Hermes only searches for a name, and takes for empty when they are absent. */
const SETS = `agent.disabled_toolsets approvals.deny command_allowlist plugins.disabled plugins.enabled
  security.acked_advisories security.website_blocklist.domains skills.disabled skills.platform_disabled.*
  terminal.docker_forward_env terminal.env_passthrough mcp_servers.*.tools.exclude`;

/** The same, but without the list Hermes allows more, not less. So both releases must have had it. */
const SETS_WITH_DEFAULT = 'toolsets platform_toolsets.* mcp_servers.*.tools.include';

/** Keys whose meaning depends on no other key of their block. All other keys of a block are merged as one. */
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
