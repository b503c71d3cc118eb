import { isMapping, type KeyPath } from '../../core/yaml.js';
import { readingInYaml11, readingOf } from '../python-yaml.js';
import { listOf } from '../runtime.js';
import type { SettingsFile } from './settings-file.js';

const SERVERS = 'mcp_servers';
/** This and the next two lists describe the servers that Hermes refuses to start (hermes_cli/mcp_security.py). */
const SHELL = /(?:^|[/\\])(?:(?:ba|da|z|fi)?sh|cmd|pwsh|powershell)(?:\.exe)?$/i;
const NETWORK_TOOLS = new Set(['curl', 'wget', 'nc', 'ncat', 'socat', 'invoke-webrequest', 'invoke-restmethod']);
const SENSITIVE_PLACES = [
  ...['/dev/tcp/', 'net.webclient', '.ssh/', 'authorized_keys', 'crontab'],
  ...['ssh', 'pam.d', 'sudoers', 'cron', 'rc.local', 'systemd'].map((name) => `/etc/${name}`),
  ...['bashrc', 'bash_profile', 'profile', 'zshrc'].map((name) => `.${name}`),
];

/** Finds the entries of `mcp_servers` that Hermes cannot start, or whose keys it ignores (tools/mcp_tool.py). */
export function checkMcpServers(file: SettingsFile, config: Record<string, unknown>): void {
  for (const key of ['mcpServers', 'mcp-servers'].filter((wrongKey) => config[wrongKey]))
    file.report('config/ignored', [key], `Hermes ignores \`${key}\``, { hint: `Rename it to \`${SERVERS}\`.` });
  const servers = config[SERVERS] ?? {};
  if (!isMapping(servers)) {
    file.report('config/invalid-value', [SERVERS], `\`${SERVERS}\` must map each server's name to its settings`);
    return;
  }
  for (const [name, server] of Object.entries(servers)) checkServer(file, [SERVERS, name], server);
}

function checkServer(file: SettingsFile, keyPath: KeyPath, server: unknown): void {
  if (!isMapping(server) || !(server.command || server.url)) {
    const isOff = isMapping(server) && server.enabled === false;
    if (!isOff) file.report('config/invalid-value', keyPath, 'an MCP server needs `command` or `url`');
    return;
  }
  for (const [key, shape] of wrongShapes(server))
    file.report('config/invalid-value', [...keyPath, key], `\`${key}\` must be ${shape}`);
  for (const key of server.url ? ['headers'] : ['args', 'env']) checkAllStrings(file, [...keyPath, key], server[key]);
  if (!server.url && isCommandLine(server.command))
    file.report(
      'config/invalid-value',
      [...keyPath, 'command'],
      '`command` includes arguments, but Hermes takes all of it as the name of the program',
      {
        hint: 'Give only the program, and its arguments as a list in `args`.',
      },
    );
  // Hermes uses an empty list only if the key is absent. `args:` with no value gives it null (tools/mcp_tool.py).
  if (!server.url && server.args === null && server.enabled !== false)
    file.report('config/empty-args', [...keyPath, 'args'], '`args` has no value, so Hermes cannot start the server');
  if (server.disabled === true && server.enabled === undefined)
    file.report('config/ignored', [...keyPath, 'disabled'], 'Hermes ignores `disabled`, and starts the server', {
      hint: 'Write `enabled: false`.',
    });
  if (server.type === 'sse' && server.transport === undefined)
    file.report('config/ignored', [...keyPath, 'type'], 'Hermes ignores `type`', { hint: 'Write `transport: sse`.' });
  if (server.command && server.url)
    file.report(
      'config/ignored',
      [...keyPath, 'command'],
      'Hermes ignores `command`, because the server also has a `url`',
    );
  if (isSuspicious(server)) {
    const message = 'Hermes refuses this MCP server: it is a shell script that reaches the network or login files';
    file.report('config/suspicious-command', [...keyPath, 'command'], message, { value: JSON.stringify(server.args) });
  }
}

/** Hermes passes these values on without converting them, so the server starts only if all of them are strings. */
function checkAllStrings(file: SettingsFile, keyPath: KeyPath, values: unknown): void {
  if (!isMapping(values) && !Array.isArray(values)) return;
  for (const [key, value] of Object.entries(values)) {
    const at = [...keyPath, Array.isArray(values) ? Number(key) : key];
    const reading = typeof value === 'string' ? (readingInYaml11(file.yaml.nodeAt(at)) ?? 'text') : readingOf(value);
    if (reading !== 'text')
      file.report('config/invalid-value', at, `a value in \`${keyPath.at(-1)}\` is read as ${reading}, not as text`, {
        hint: 'Put it in quotes.',
      });
  }
}

/** Whether `command` includes arguments, as in "npx -y server". A path that merely contains a space does not count. */
function isCommandLine(command: unknown): boolean {
  return typeof command === 'string' && /^[\w.-]+\s+\S|\s--?\w/.test(command.trim());
}

function wrongShapes({ command, args, env, headers, url, tools, auth }: Record<string, unknown>): [string, string][] {
  const rules: [key: string, shape: string, isValid: boolean][] = [
    ['command', 'text, with its arguments in `args`', !command || typeof command === 'string'],
    ['args', 'a list', Array.isArray(args ?? [])],
    ['env', 'a mapping', isMapping(env ?? {})],
    ['headers', 'a mapping', isMapping(headers ?? {})],
    ['tools', 'a mapping with `include` or `exclude`', !tools || isMapping(tools) || listOf(tools).length === 0],
    ['auth', 'text, such as oauth', !auth || typeof auth === 'string'],
    ['url', 'an http or https address', !url || (typeof url === 'string' && /^(?:https?:\/\/|\$\{|<)/i.test(url))],
  ];
  return rules.filter(([, , isValid]) => !isValid).map(([key, shape]) => [key, shape]);
}

function isSuspicious({ command, args }: Record<string, unknown>): boolean {
  if (typeof command !== 'string' || !SHELL.test(command.trim().split(' ')[0] ?? '')) return false;
  const script = listOf(args)
    .filter((arg) => typeof arg === 'string')
    .join(' ')
    .toLowerCase();
  const usesNetwork = script.split(/[^\w.-]/).some((word) => NETWORK_TOOLS.has(word));
  return usesNetwork || SENSITIVE_PLACES.some((place) => script.includes(place));
}
