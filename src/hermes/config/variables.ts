import { type HermesRelease, hermesNames } from '../../core/hermes-facts.js';
import { words } from '../../core/text.js';
import { isMapping, type KeyPath } from '../../core/yaml.js';
import type { SettingsFile } from './settings-file.js';

const REFERENCE = /\$\{([^${}]*)\}/g;
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
const ALWAYS_SET = words('HOME USER PATH PWD SHELL LANG TMPDIR TEMP USERPROFILE APPDATA LOCALAPPDATA HERMES_HOME');
const SECRET_KEY =
  /(?:^|[_-])(?:(?:api|access|private|secret)[_-]?key|token|secret|passw(?:or)?d|authorization|bearer|jwt|cookie)$/i;
/** These keys often hold a mode or a label, so a literal value under one is only a warning. */
const VAGUE_SECRET_KEY = /^(?:key|auth)$/i;
const SERVER_SECRET_KEY = /[_-](?:key|auth|pat|pass|credentials?)$/i;
const PLACEHOLDER =
  /^(?:<.*>|\[.*\]|\{\{.*\}\})$|(?:^|[^a-z])(?:your|example|placeholder|change[_-]?me|replace|todo|dummy|redacted|x{3})|\.\.\.|\*{3}|…/i;
const HARMLESS_VALUE =
  /^(?:none|null|no|off|yes|on|empty|n\/a|not[_ -]?(?:needed|required)|no-key-required|ollama|lm-?studio|local|oauth2?|basic|bearer|api[_-]?key|token|header)$/i;

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/**
 * Checks the `${NAME}` references in a config, and finds secrets that are written out where a reference belongs.
 * `declared` is undefined for a plain folder, which has no file in which to declare a variable.
 */
export function checkVariables(
  file: SettingsFile,
  declared: ReadonlySet<string> | undefined,
  release: HermesRelease,
): void {
  const seen = new Set(ALWAYS_SET);
  eachValue(file.data, [], (value, keyPath) => {
    if (String(keyPath.at(-1)).includes('${'))
      file.report('config/unexpanded-variable', keyPath, 'Hermes does not expand variables in keys');
    if (typeof value !== 'string' && typeof value !== 'number') return;
    checkLiteral(file, String(value), keyPath);
    for (const name of variablesIn(file, String(value), keyPath, release)) {
      if (declared && !declared.has(name) && !seen.has(name))
        file.report('config/undeclared-variable', keyPath, `${name} is used but not declared`, {
          value: name,
        });
      seen.add(name);
    }
  });
}

function eachValue(value: unknown, keyPath: KeyPath, visit: (value: unknown, keyPath: KeyPath) => void): void {
  visit(value, keyPath);
  if (isMapping(value) || Array.isArray(value))
    for (const [key, child] of Object.entries(value)) eachValue(child, [...keyPath, key], visit);
}

/**
 * Returns the variables that a value uses, and reports the references that Hermes would not expand. The rules are in
 * `_expand_env_vars` (hermes_cli/config.py) and, for MCP servers, `_interpolate_env_vars` (tools/mcp_tool.py).
 */
function variablesIn(file: SettingsFile, text: string, keyPath: KeyPath, release: HermesRelease): string[] {
  if (/^(?:api_)?key_env$/.test(String(keyPath.at(-1)))) return namedVariable(file, text, keyPath);
  if (/^(?:Bearer )?(?:\$[A-Z_][A-Z\d_]*|%[A-Z_][A-Z\d_]*%)$/.test(text))
    file.report('config/unexpanded-variable', keyPath, 'Hermes expands a variable only when it is in braces');
  return Array.from(text.matchAll(REFERENCE)).flatMap(([, inside = '']) => {
    const inServer = keyPath[0] === 'mcp_servers';
    const name = inServer || release.envPrefixAnywhere ? inside.trim().replace(/^env:/, '') : inside;
    const firstRelease = inServer ? hermesNames('mcpPlaceholders').get(name) : undefined;
    if (firstRelease !== undefined) {
      if (!hermesNames('mcpPlaceholders', `==${release.version}`).has(name))
        file.report('config/unexpanded-variable', keyPath, `Hermes expands \${${name}} only from ${firstRelease} on`, {
          hint: `Require that release: hermes: ">=${firstRelease}".`,
        });
      return [];
    }
    if (VARIABLE_NAME.test(name)) return name;
    const cause = name.startsWith('env:')
      ? '"env:" works only under `mcp_servers`'
      : 'the braces may hold only a name, with no default value';
    file.report('config/unexpanded-variable', keyPath, `Hermes leaves this reference as it is: ${cause}`);
    return [];
  });
}

/** `key_env` and `api_key_env` hold the bare name of a variable, without `${}`. */
function namedVariable(file: SettingsFile, text: string, keyPath: KeyPath): string[] {
  if (/^[A-Z_][A-Z\d_]*$/.test(text)) return [text];
  const message = `\`${keyPath.at(-1)}\` takes the name of a variable, not a value or a reference`;
  if (text !== '' && !VARIABLE_NAME.test(text))
    file.report('config/invalid-value', keyPath, message, { hint: 'Give the bare name, such as MODEL_API_KEY.' });
  return [];
}

function checkLiteral(file: SettingsFile, value: string, keyPath: KeyPath): void {
  const key = String(keyPath.at(-1));
  const isSecretKey = SECRET_KEY.test(key);
  if (!isSecretKey && !VAGUE_SECRET_KEY.test(key) && !(keyPath[0] === 'mcp_servers' && SERVER_SECRET_KEY.test(key)))
    return;
  const text = value.trim();
  // A variable reference or a file path says where the secret is, without giving it away.
  if (text === '' || /\$\{|^(?:Bearer )?\$[A-Z_]+$|^[~.]?\//.test(text) || HARMLESS_VALUE.test(text)) return;
  // Hermes resolves these through 1Password (agent/secret_sources/onepassword.py).
  if (keyPath.slice(0, -1).join('.') === 'secrets.onepassword.env' && text.startsWith('op://')) return;
  const kind = isPlaceholder(text) ? 'placeholder' : 'literal';
  const severity = kind === 'placeholder' ? 'note' : isSecretKey ? 'error' : 'warning';
  file.report('config/literal-secret', keyPath, `\`${key}\` holds a ${kind} value instead of a variable reference`, {
    severity,
    value,
  });
}
