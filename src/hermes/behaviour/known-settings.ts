import type { KeyPath } from '../../core/shape.js';
import { words } from '../../core/text.js';

/**
 * The keys that Hermes 0.18.2 knows, by section; '' is the top level. They come from DEFAULT_CONFIG in
 * hermes_cli/config.py, from the defaults in cli.py and from cli-config.yaml.example, plus a few that have no default.
 * A section that is not listed here accepts any key, because the user chooses the names in it.
 */
const KEYS: Readonly<Record<string, string>> = {
  '': `model providers fallback_providers credential_pool_strategies toolsets max_concurrent_sessions max_live_sessions
    agent terminal web browser checkpoints context_file_max_chars file_read_max_chars mcp_discovery_timeout
    tool_output tool_loop_guardrails compression kanban prompt_caching openrouter bedrock auxiliary display
    dashboard privacy tts stt voice human_delay context memory delegation prefill_messages_file goals moa skills
    curator honcho timezone slack discord whatsapp telegram mattermost matrix approvals command_allowlist
    quick_commands platform_hints hooks hooks_auto_accept personalities security cron code_execution tools logging
    model_catalog network gateway streaming sessions onboarding updates lsp x_search secrets
    paste_collapse_threshold paste_collapse_threshold_fallback paste_collapse_char_threshold computer_use desktop
    vertex _config_version clarify session_reset group_sessions_per_user platform_toolsets mcp_servers plugins
    custom_providers fallback_model provider_routing model_aliases known_plugin_toolsets platforms`,
  agent: `max_turns gateway_timeout restart_drain_timeout api_max_retries service_tier tool_use_enforcement
    intent_ack_continuation task_completion_guidance parallel_tool_call_guidance environment_probe environment_hint
    coding_context coding_instructions verify_guidance max_verify_nudges verify_on_stop gateway_timeout_warning
    clarify_timeout gateway_notify_interval gateway_auto_continue_freshness image_input_mode disabled_toolsets
    reasoning_overrides verbose system_prompt prefill_messages_file reasoning_effort personalities`,
  terminal: `backend modal_mode cwd timeout daemon_term_grace_seconds env_passthrough home_mode shell_init_files
    auto_source_bashrc docker_image docker_forward_env docker_env singularity_image modal_image daytona_image
    container_cpu container_memory container_disk container_persistent docker_volumes docker_mount_cwd_to_workspace
    docker_network docker_extra_args docker_run_as_host_user persistent_shell env_type lifetime_seconds`,
  web: 'backend search_backend extract_backend extract_char_limit',
  browser: `inactivity_timeout command_timeout record_sessions allow_private_urls engine auto_local_for_private_urls
    cdp_url allow_unsafe_evaluate dialog_policy dialog_timeout_s camofox`,
  checkpoints: `enabled max_snapshots max_total_size_mb max_file_size_mb auto_prune retention_days delete_orphans
    min_interval_hours`,
  tool_output: 'max_bytes max_lines max_line_length',
  tool_loop_guardrails: 'warnings_enabled hard_stop_enabled warn_after hard_stop_after',
  compression: `enabled threshold target_ratio protect_last_n hygiene_hard_message_limit protect_first_n
    abort_on_summary_failure codex_gpt55_autoraise codex_gpt55_autoraise_notice codex_app_server_auto in_place`,
  kanban: `auto_subscribe_on_create dispatch_in_gateway dispatch_interval_seconds failure_limit
    worker_log_rotate_bytes worker_log_backup_count orchestrator_profile default_assignee
    max_in_progress_per_profile auto_decompose auto_decompose_per_tick dispatch_stale_timeout_seconds`,
  prompt_caching: 'cache_ttl',
  openrouter: 'response_cache response_cache_ttl min_coding_score',
  bedrock: 'region discovery guardrail',
  display: `compact personality resume_display resume_exchanges resume_max_user_chars resume_max_assistant_chars
    resume_max_assistant_lines resume_skip_tool_only busy_input_mode busy_steer_ack_enabled interface
    tui_auto_resume_recent tui_agents_nudge bell_on_complete show_reasoning reasoning_full memory_notifications
    streaming timestamps timestamp_format final_response_markdown persistent_output persistent_output_max_lines
    persist_prompts inline_diffs file_mutation_verifier credits_notices turn_completion_explainer show_cost skin
    language tui_status_indicator cli_refresh_interval user_message_preview interim_assistant_messages
    tool_progress_command tool_progress_overrides tool_preview_length friendly_tool_labels tool_progress_grouping
    status_phrases reasoning_style ephemeral_system_ttl platforms runtime_footer copy_shortcut pet tool_progress
    cleanup_progress long_running_notifications busy_ack_detail background_process_notifications`,
  dashboard: 'theme show_token_analytics oauth basic_auth drain_auth public_url',
  privacy: 'redact_pii',
  voice: 'record_key max_recording_seconds auto_tts beep_enabled silence_threshold silence_duration',
  human_delay: 'mode min_ms max_ms',
  context: 'engine',
  memory: `memory_enabled user_profile_enabled write_approval memory_char_limit user_char_limit provider
    nudge_interval flush_min_turns`,
  delegation: `model provider base_url api_key api_mode inherit_mcp_toolsets max_iterations max_summary_chars
    child_timeout_seconds reasoning_effort max_concurrent_children max_spawn_depth orchestrator_enabled
    subagent_auto_approve`,
  goals: 'max_turns',
  moa: 'default_preset active_preset save_traces trace_dir presets',
  skills: `external_dirs template_vars inline_shell inline_shell_timeout guard_agent_created write_approval
    creation_nudge_interval disabled platform_disabled config`,
  curator: `enabled interval_hours min_idle_hours stale_after_days archive_after_days consolidate prune_builtins
    backup`,
  slack: 'require_mention free_response_channels allowed_channels channel_prompts',
  discord: `require_mention free_response_channels allowed_channels auto_thread thread_require_mention
    bots_require_inline_mention history_backfill history_backfill_limit reactions channel_prompts dm_role_auth_guild
    server_actions allow_any_attachment max_attachment_bytes approval_mentions voice_fx`,
  telegram: 'reactions channel_prompts allowed_chats extra',
  mattermost: 'require_mention free_response_channels allowed_channels channel_prompts',
  matrix: 'require_mention free_response_rooms allowed_rooms',
  approvals: 'mode timeout cron_mode deny mcp_reload_confirm destructive_slash_confirm',
  security: `allow_private_urls redact_secrets tirith_enabled tirith_path tirith_timeout tirith_fail_open
    website_blocklist acked_advisories allow_lazy_installs`,
  cron: 'provider chronos wrap_response mirror_delivery max_parallel_jobs output_retention session_db_timeout_seconds',
  code_execution: 'mode timeout max_tool_calls',
  tools: 'tool_search',
  logging: 'level max_size_mb backup_count',
  model_catalog: 'enabled url ttl_hours providers',
  network: 'force_ipv4',
  gateway: `platform_connect_timeout write_sessions_json scale_to_zero restart_loop_guard message_timestamps
    max_inbound_media_bytes strict media_delivery_allow_dirs trust_recent_files trust_recent_files_seconds
    api_server`,
  streaming: 'enabled transport edit_interval buffer_threshold cursor fresh_final_after_seconds',
  sessions: 'auto_prune retention_days vacuum_after_prune min_interval_hours write_json_snapshots',
  onboarding: 'seen profile_build',
  updates: 'pre_update_backup backup_keep non_interactive_local_changes refresh_cua_driver',
  lsp: 'enabled wait_mode wait_timeout install_strategy servers',
  x_search: 'model timeout_seconds retries',
  secrets: 'bitwarden onepassword',
  computer_use: 'cua_telemetry',
  desktop: 'electron_flags disable_gpu',
  vertex: 'project_id region',
  model: 'default base_url provider model api_key api_mode context_length max_tokens persist_switch_by_default',
  clarify: 'timeout',
  session_reset: 'mode idle_minutes at_hour',
  plugins: 'enabled disabled entries',
};

function acceptsKey(section: string, key: string | number): boolean {
  return !Object.hasOwn(KEYS, section) || words(KEYS[section] as string).includes(String(key));
}

/** Whether Hermes knows a setting. Only the first two levels of its key are checked. */
export function isKnownSetting([section = '', key]: KeyPath): boolean {
  return acceptsKey('', section) && (key === undefined || acceptsKey(String(section), key));
}
