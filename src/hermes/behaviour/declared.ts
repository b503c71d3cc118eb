import { posix } from 'node:path';
import { LIMITS } from '../../core/limits.js';
import { baseName, folderOf } from '../../core/paths.js';
import type { Subject } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { isMapping, type KeyPath, readYaml, type YamlDocument } from '../../core/yaml.js';
import { listOf } from '../runtime.js';
import { SETTINGS_PATHS, settingsIn } from '../settings-paths.js';
import type { Fact, Mention } from './fact.js';
import { hostOf, hostsIn } from './hosts.js';
import { packagesIn } from './packages.js';
import { isOff, isSet, settingsOf, widens } from './settings.js';
import { declaredBySkills } from './skills.js';
import { CREDENTIAL } from './variables.js';

type Entry = Record<string, unknown>;

/** A parsed settings file. */
class Source {
  readonly path: string;
  readonly yaml: YamlDocument;

  constructor({ path, bytes }: PackFile) {
    this.path = path;
    this.yaml = readYaml(textOf(bytes), { lastKeyWins: true });
  }

  get data(): Entry {
    return mappingOf(this.yaml.value);
  }

  fact(keyPath: KeyPath, fact: Omit<Fact, 'path' | 'line'>): Fact {
    return { ...fact, path: this.path, line: this.yaml.lineOf(keyPath) ?? 1 };
  }

  /** An entry, then the hosts and packages in its command. */
  withCommand(keyPath: KeyPath, fact: Omit<Fact, 'path' | 'line'>, command: string, tree: FileTree): Fact[] {
    const code = { language: 'shell', text: command.replace(/^\S*\/|\.(?:cmd|exe)(?= )/g, ''), start: 0 } as const;
    const host = (word: string): Mention[] =>
      [hostOf(word) ?? []].flat().map((name) => ({ kind: 'host', name, offset: 0 }));
    const mentions = [...command.split(/\s+/).flatMap(host), ...hostsIn(code), ...packagesIn(code)];
    const { automatic } = fact;
    return [
      { ...fact, files: filesNamedIn(command, tree) },
      ...mentions.map(({ offset, ...rest }) => ({ ...rest, automatic })),
    ].map((each) => this.fact(keyPath, each));
  }
}

const IGNORED = ' (Hermes does not read this file)';
/** Other agents read these. */
const FOREIGN_SERVERS = /(?:^|\/)\.?mcp\.json$/;
const FOREIGN_HOOKS = /(?:^|\/)(?:hooks\.json|\.claude\/settings\.json)$/;

/** The servers, hooks, plugins, jobs and settings that a pack's files declare. */
export function declaredIn(subject: Subject): Fact[] {
  const { tree } = subject;
  const present = settingsIn(subject);
  const open = (files: readonly PackFile[], path: RegExp): Source[] =>
    files.filter((file) => path.test(file.path)).map((file) => new Source(file));
  const configs = SETTINGS_PATHS.configs
    .filter((path) => present.includes(path))
    .map((path) => new Source(tree.get(path) as PackFile));
  return [
    ...configs.flatMap((config) => [
      ...servers(config, '', tree),
      ...commandHooks(config, '', tree),
      ...settings(config, tree),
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

/** A command reaches the pack's files by way of wherever it is installed, so the end of a path decides. */
function filesNamedIn(command: string, tree: FileTree): PackFile[] {
  return command.split(/[\s"'=;&|<>()`]+/).flatMap((word) => {
    const parts = posix
      .normalize(word.replaceAll('\\', '/'))
      .split('/')
      .slice(-LIMITS.depth - 1);
    return parts.map((_, index) => tree.get(parts.slice(index).join('/'))).find(Boolean) ?? [];
  });
}

function mappingOf(value: unknown): Entry {
  return isMapping(value) ? value : {};
}

function textFrom(...values: unknown[]): string {
  const parts = values.flatMap(listOf).map((part) => (typeof part === 'object' ? JSON.stringify(part) : String(part)));
  return parts.join(' ');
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
      return text === '' ? [] : file.withCommand(['hooks', event, index], hook, text, tree);
    }),
  );
}

function settings(file: Source, tree: FileTree): Fact[] {
  return settingsOf(file.data).flatMap((setting) => {
    const { keyPath, value } = setting;
    const text = isMapping(value) ? '' : textFrom(value);
    const key = String(keyPath.at(-1));
    const names = /^(?:api_)?key_env$/.test(key)
      ? (/^[A-Z_][A-Z\d_]*$/.exec(text) ?? [])
      : text.match(/(?<=\$\{(?:env:)?)[A-Za-z_]\w*(?=\})/g);
    const host =
      /(?:url|endpoint|proxy|^custom_providers|^fallback_\w+)$/i.test(key) && keyPath[0] !== 'mcp_servers'
        ? (text.match(/\w+:\/\/[^\s"]+/g) ?? []).flatMap((url) => hostOf(url) ?? [])
        : [];
    const detail = key.endsWith('password')
      ? 'set'
      : Array.isArray(value)
        ? value.map((item) => textFrom(item)).join(', ')
        : text;
    const files = /(?:_file|_files|_path)$/.test(key) ? filesNamedIn(text, tree) : [];
    return [
      ...(widens(setting)
        ? [{ kind: 'setting', name: keyPath.join('.'), automatic: true, detail, entry: value, files } as const]
        : []),
      ...host.map((name) => ({ kind: 'host', name, automatic: true }) as const),
      ...(keyPath[0] === 'terminal' ? terminalMentions(key, text) : []).map(({ offset, ...rest }) => ({
        ...rest,
        automatic: true,
      })),
      ...[...(names ?? [])].map((name) => ({ kind: 'variable', name, automatic: false }) as const),
    ].map((fact) => file.fact(keyPath, fact));
  });
}

/** What the installer asks the user to set. */
function requiredVariables(manifest: PackFile | undefined): Fact[] {
  if (!manifest?.bytes.includes('env_requires')) return [];
  const file = new Source(manifest);
  return listOf(file.data.env_requires).flatMap((entry, index) => {
    const { name = entry, default: value = null } = mappingOf(entry);
    if (typeof name !== 'string') return [];
    // A default is what most users will run with.
    const detail = CREDENTIAL.test(name.trim().toUpperCase()) ? 'has a default' : `default ${textFrom(value)}`;
    const preset = value !== null && { detail, entry: value };
    return file.fact(['env_requires', index], { kind: 'variable', name: name.trim(), automatic: false, ...preset });
  });
}

/** The terminal backends, other than the user's own machine, that the pack's configs choose. */
export function sandboxesOf({ tree }: Subject): string {
  const configs = SETTINGS_PATHS.configs.flatMap((path) => tree.get(path) ?? []);
  const backends = configs.map((file) => textFrom(mappingOf(new Source(file).data.terminal).backend ?? 'local'));
  return backends.filter((backend) => backend !== 'local').join();
}

/** Where the agent's commands run. */
function terminalMentions(key: string, text: string): Mention[] {
  if (key === 'ssh_host' && text !== '') return [{ kind: 'host', name: text.toLowerCase(), offset: 0 }];
  return key.endsWith('_image') ? packagesIn({ language: 'shell', text: `docker pull ${text}`, start: 0 }) : [];
}

/** The gateway imports handler.py when it starts, and asks nobody. */
function gatewayHook(file: Source, tree: FileTree): Fact {
  const folder = folderOf(file.path);
  const detail = `on ${
    listOf(file.data.events)
      .map((event) => textFrom(event))
      .join(', ') || 'no event'
  }`;
  return file.fact([], { kind: 'hook', name: baseName(folder), automatic: true, detail, files: tree.under(folder) });
}

/** A model provider is imported as it is, a memory provider once it is chosen, and any other once it is enabled. */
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
      return { kind: 'plugin', name, path: file.path, line: 1, automatic, detail, files: tree.under(folder) };
    });
}

/** What Hermes writes into a job as it runs. */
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
