import { MEASURED_RELEASE } from './hermes-release.js';
import { words } from './text.js';

/** The lists of names that are recorded for each Hermes release. */
export type HermesList =
  | 'bundledSkills'
  /** The folder names of those bundled skills whose folder is not named after the skill. */
  | 'bundledFolders'
  /** Each plugin is listed twice: by its folder below plugins/, and by the name in its manifest. */
  | 'bundledPlugins'
  /** Hermes removes these from the environment of the commands and scripts that it starts. */
  | 'withheldVariables'
  | 'tools'
  /** The toolsets that tools belong to. Only these satisfy a skill's `requires_toolsets`. */
  | 'toolsets'
  /** Other toolset names that a config or a cron job may enable. */
  | 'toolsetGroups'
  /** Slash commands and their aliases. */
  | 'commands'
  /** The files and folders that hold credentials, relative to a profile's root and in lower case. */
  | 'credentialStores'
  /** What `${...}` may hold in an MCP entry, besides a variable. */
  | 'mcpPlaceholders'
  /** Front matter keys that were added after the oldest release in `RELEASES`. */
  | 'skillKeys';

/** What one Hermes release adds to each list. An entry applies to every version up to the next entry. */
export interface HermesRelease extends Partial<Record<HermesList, string>> {
  version: string;
  configVersion: number;
  /** `${env:NAME}` expands outside `mcp_servers` too. */
  envPrefixAnywhere?: boolean;
}

/** The release whose behaviour the checks were compared with. */
export const HERMES = `Hermes ${MEASURED_RELEASE.version}`;

const RELEASES: readonly HermesRelease[] = [
  MEASURED_RELEASE,
  // We have not run this release. Its facts come from merged pull requests of
  // https://github.com/NousResearch/hermes-agent, and from a fork's toolsets.py and hermes_cli/profiles.py.
  {
    version: '0.21',
    configVersion: 44,
    envPrefixAnywhere: true,
    bundledSkills: 'document-to-action-items docx grounded-citations pdf xlsx',
    tools: `annotate_preview browser_exec browser_vault_enter_code browser_vault_fill browser_vault_list
      browser_vault_save_login browser_vault_unlock cronjob_manage desktop_preview desktop_project drive_preview
      focus_pane gui_tour kanban_attach kanban_attach_url kanban_attachments kanban_request_changes
      kanban_request_review manage_catalog manage_connections process_manage react_to_message read_window_below
      setup_choose show_tip start_chat todo_list`,
    toolsets: 'catalog connections desktop_ui setup start_chat',
    toolsetGroups: 'bot_room',
    credentialStores: `.copilot_jwt.json .op.env bot-desktop browser-profile browser-profiles browser_auth
      browser_profiles cache/bws_cache.enc.json chrome-debug feishu_comment_pairing.json
      google_chat_user_client_secret.json google_chat_user_oauth_pending google_chat_user_oauth_pending.json
      google_chat_user_token.json google_chat_user_tokens google_client_secret.json google_oauth_pending.json
      google_token.json honcho.json matrix/store mcp-tokens mem0.json npmrc pairing platforms/matrix/store
      platforms/pairing platforms/whatsapp/session proxy runtime/photon-sidecar.json slack_tokens.json
      state-snapshots teams_pipeline_store.json vault weixin/accounts whatsapp/session
      workspace/meetings/node_token.json`,
    mcpPlaceholders: '/ userHome workspaceFolder',
    skillKeys: 'requires_apps',
  },
];

/** The oldest release that a `hermes` requirement allows. Whatever a pack relies on must work in that release. */
export function oldestRelease(requirement = ''): HermesRelease {
  return RELEASES[allowedReleases(requirement).first] as HermesRelease;
}

const namesCache = new Map<string, ReadonlyMap<string, string>>();

/**
 * The names in a list, over all the releases that a `hermes` requirement allows. Each name maps to the version that
 * introduced it. Without a requirement, every release counts.
 */
export function hermesNames(list: HermesList, requirement = ''): ReadonlyMap<string, string> {
  const { last } = allowedReleases(requirement);
  const key = `${list} ${last}`;
  const names =
    namesCache.get(key) ??
    new Map(
      RELEASES.slice(0, last + 1).flatMap(({ version, [list]: added }) =>
        added ? words(added).map((name) => [name, version] as const) : [],
      ),
    );
  namesCache.set(key, names);
  return names;
}

/**
 * The first and last index in `RELEASES` that a requirement allows. Hermes reads a single comparison, and a bare
 * version means ">=" (hermes_cli/profile_distribution.py). A requirement that cannot be parsed allows every release.
 */
function allowedReleases(requirement: string): { first: number; last: number } {
  const all = { first: 0, last: RELEASES.length - 1 };
  const [, operator = '>=', required] = /^([<>]=?|==)?\s*v?(\d[\d.]*)/.exec(requirement.trim()) ?? [];
  if (required === undefined) return all;
  const row = RELEASES.findLastIndex(
    ({ version }, index) => index === 0 || compareVersions(version, required) < (operator === '<' ? 0 : 1),
  );
  return { first: operator.startsWith('<') ? 0 : row, last: operator.startsWith('>') ? all.last : row };
}

/** Compares Hermes versions, which are up to three plain numbers. For the versions of packs, see versions.ts. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [a.split('.'), b.split('.')];
  const differences = [0, 1, 2].map((index) => Number(left[index] ?? 0) - Number(right[index] ?? 0));
  return Math.sign(differences.find((difference) => difference !== 0) ?? 0);
}
