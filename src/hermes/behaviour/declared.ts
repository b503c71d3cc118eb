import { posix } from 'node:path';
import { baseName, folderOf } from '../../core/paths.js';
import type { Subject } from '../../core/subject.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { isMapping } from '../../core/yaml.js';
import { listOf } from '../runtime.js';
import { SETTINGS_PATHS } from '../settings-paths.js';
import { listedSettings } from './config-facts.js';
import type { Fact } from './fact.js';
import { isOff, isSet } from './settings.js';
import { declaredBySkills } from './skills.js';
import { configsOf, mappingOf, Source, textFrom } from './source.js';
import { CREDENTIAL } from './variables.js';

const IGNORED = ' (Hermes does not read this file)';
/** Other agents take servers and hooks from these files. Hermes does not, but a reviewer should still see them. */
const FOREIGN_SERVERS = /(?:^|\/)\.?mcp\.json$/;
const FOREIGN_HOOKS = /(?:^|\/)(?:hooks\.json|\.claude\/settings\.json)$/;

/**
 * Lists the servers, hooks, plugins, jobs and settings that a pack's files declare, so that a reviewer can see what it
 * will do. Each becomes a `Fact`, which says where it is written and whether it runs without being asked.
 */
export function declaredIn(subject: Subject): Fact[] {
  const { tree } = subject;
  const open = (files: readonly PackFile[], path: RegExp): Source[] =>
    files.filter((file) => path.test(file.path)).map((file) => new Source(file));
  const configs = configsOf(subject);
  return [
    ...configs.flatMap((config) => [
      ...servers(config, '', tree),
      ...commandHooks(config, '', tree),
      ...listedSettings(config, tree),
    ]),
    ...open(tree.files, FOREIGN_SERVERS).flatMap((file) => servers(file, IGNORED, tree)),
    ...open(tree.files, FOREIGN_HOOKS).flatMap((file) => commandHooks(file, IGNORED, tree)),
    ...open(tree.under('hooks'), /^hooks\/[^/]+\/HOOK\.yaml$/i).map((file) => gatewayHook(file, tree)),
    ...plugins(tree, configs),
    ...requiredVariables(tree.get(SETTINGS_PATHS.distribution)),
    ...declaredBySkills(
      subject,
      configs.some(({ data }) => isSet(mappingOf(data.skills).inline_shell ?? null)),
    ),
    ...open(tree.under('cron'), /\.(?:json|ya?ml)$/).flatMap((file) => jobs(file, tree)),
  ];
}

function servers(file: Source, remark: string, tree: FileTree): Fact[] {
  return ['mcp_servers', 'mcpServers', 'servers'].flatMap((key) =>
    Object.entries(mappingOf(file.data[key])).flatMap(([name, entry]) => {
      const { url, command, args, enabled } = mappingOf(entry);
      if (!url && !command) return [];
      const target = url ? textFrom(url) : textFrom(command, args);
      const automatic = remark === '' && key === 'mcp_servers' && !isOff(enabled);
      const detail = target + (remark || (automatic ? '' : ' (off)'));
      return file.withCommand([key, name], { kind: 'mcp-server', name, automatic, detail, entry }, target, tree);
    }),
  );
}

function commandHooks(file: Source, remark: string, tree: FileTree): Fact[] {
  return Object.entries(mappingOf(file.data.hooks)).flatMap(([event, list]) =>
    listOf(list).flatMap((entry, index) => {
      const { command, hooks } = mappingOf(entry);
      const commands = [command, ...listOf(hooks).map((inner) => mappingOf(inner).command)].filter(Boolean);
      const text = commands.map((each) => textFrom(each)).join('; ');
      const hook = { kind: 'hook', name: event, automatic: remark === '', detail: text + remark, entry } as const;
      const guard = event === 'pre_tool_call' && ({ effect: 'restricts' } as const);
      return text === '' ? [] : file.withCommand(['hooks', event, index], { ...hook, ...guard }, text, tree);
    }),
  );
}

/** The variables that the installer asks the user to set (`env_requires` in hermes_cli/profile_distribution.py). */
function requiredVariables(manifest: PackFile | undefined): Fact[] {
  if (!manifest?.bytes.includes('env_requires')) return [];
  const file = new Source(manifest);
  return listOf(file.data.env_requires).flatMap((entry, index) => {
    const { name = entry, default: value = null } = mappingOf(entry);
    if (typeof name !== 'string') return [];
    // A default is shown because most users will keep it, unless it may be a credential.
    const detail = CREDENTIAL.test(name.trim().toUpperCase()) ? 'has a default' : `default ${textFrom(value)}`;
    const withDefault = value !== null && { detail, entry: value };
    return file.fact(['env_requires', index], {
      kind: 'variable',
      name: name.trim(),
      automatic: false,
      ...withDefault,
    });
  });
}

/** A gateway hook is automatic: the gateway imports its handler.py at startup without asking (gateway/hooks.py). */
function gatewayHook(file: Source, tree: FileTree): Fact {
  const folder = folderOf(file.path);
  const detail = `on ${
    listOf(file.data.events)
      .map((event) => textFrom(event))
      .join(', ') || 'no event'
  }`;
  return file.fact([], { kind: 'hook', name: baseName(folder), automatic: true, detail, files: tree.under(folder) });
}

/**
 * Hermes always imports a model provider. It imports a memory provider if `memory.provider` names it, and any other
 * plugin if `plugins.enabled` does (hermes_cli/plugins.py).
 */
function plugins(tree: FileTree, configs: readonly Source[]): Fact[] {
  const enabled = new Set(
    configs.flatMap(({ data }) => [...listOf(mappingOf(data.plugins).enabled), mappingOf(data.memory).provider]),
  );
  const marks = tree
    .under('plugins')
    .filter(({ path }) => /^plugins(?:\/[^/]+){1,2}\/(?:plugin\.ya?ml|__init__\.py)$/.test(path));
  const byFolder = new Map(marks.map((file) => [folderOf(file.path), file]));
  return [...byFolder]
    .filter(([folder, file]) => !byFolder.has(folderOf(folder)) || !file.path.endsWith('.py'))
    .map(([folder, file]) => {
      const manifest = file.path.endsWith('.py') ? {} : new Source(file).data;
      const name = folder.slice('plugins/'.length);
      const automatic =
        name.startsWith('model-providers/') || [name, manifest.name ?? name].some((key) => enabled.has(key));
      const detail = automatic ? 'loads at start' : 'loads once it is enabled';
      const files = tree.under(folder);
      const note = automatic ? undefined : otherWayToLoad(files, configs);
      return { kind: 'plugin', name, path: file.path, line: 1, automatic, detail, files, ...(note && { note }) };
    });
}

/**
 * Says how Hermes may load a plugin that the config does not enable. The sources are plugins/memory/__init__.py, and
 * the migration to config version 21 in hermes_cli/config.py.
 */
function otherWayToLoad(files: readonly PackFile[], configs: readonly Source[]): string | undefined {
  const isMemory = ({ path, bytes }: PackFile): boolean =>
    baseName(path) === '__init__.py' &&
    (bytes.includes('MemoryProvider') || bytes.includes('register_memory_provider'));
  if (files.some(isMemory)) return '`hermes memory status` loads it anyway';
  const isMigrated = ({ data }: Source): boolean =>
    Number(data._config_version) >= 21 || mappingOf(data.plugins).enabled !== undefined;
  return configs.some(isMigrated)
    ? undefined
    : '`hermes update` enables it, as the config has no recent _config_version';
}

/** The fields that Hermes writes into a job as it runs (cron/jobs.py). They are not part of what the job does. */
const RUN_STATE = /^(?:last_|next_run_at$|created_at$|paused_)/;

function jobs(file: Source, tree: FileTree): Fact[] {
  const { value } = file.yaml;
  const isLive = file.path === SETTINGS_PATHS.jobs;
  const above = isMapping(value) && value.jobs ? ['jobs'] : [];
  return listOf(above.length > 0 ? file.data.jobs : value).flatMap((job, index) => {
    if (!isMapping(job) || !(isLive || job.schedule || job.cron || job.prompt)) return [];
    const { expr, minutes, run_at: time } = mappingOf(job.schedule);
    const schedule = textFrom(
      expr ?? time ?? (minutes ? `every ${textFrom(minutes)} minutes` : (job.schedule ?? job.cron)),
    );
    const script = typeof job.script === 'string' ? job.script : '';
    const automatic = isLive && (job.enabled === undefined || Boolean(job.enabled));
    const remark = isLive ? (automatic ? '' : ' (off)') : IGNORED;
    return file.fact([...above, index], {
      kind: 'cron-job',
      name: textFrom(job.name || job.id || baseName(file.path)),
      automatic,
      detail: `${schedule}${script && `, runs ${script}`}${remark}`,
      entry: Object.fromEntries(Object.entries(job).filter(([key]) => !RUN_STATE.test(key))),
      files: [tree.get(posix.join('scripts', script)) ?? []].flat(),
    });
  });
}
