import { entriesAt, isMapping, listAt, type Mapping, valueAt } from '../../core/shape.js';
import { words } from '../../core/text.js';
import { type Edit, singleEdits, withEdits } from './edits.js';

// Hermes moves some settings to other keys. Source: hermes_cli/config.py in Hermes 0.18.2.

function at(config: Mapping, path: string): unknown {
  return valueAt(config, ...path.split('.'));
}

function set(path: string, value: unknown): Edit {
  return { keys: path.split('.'), value };
}

/** Removes the old keys. The first of them that has a value fills the new key, unless that has one already. */
function moved(config: Mapping, to: string, ...from: string[]): Edit[] {
  const present = from.filter((path) => at(config, path) !== undefined);
  const value = at(config, to) ? undefined : present.map((path) => at(config, path)).find(Boolean);
  return [...(value ? [set(to, value)] : []), ...present.map((path) => set(path, undefined))];
}

/**
 * Moves settings to their usual keys. Hermes accepts these other spellings, and replaces them when it saves
 * (`_normalize_root_model_keys`).
 */
export function withUsualKeys(given: Mapping): Mapping {
  const config = given.model && typeof given.model === 'string' ? { ...given, model: { default: given.model } } : given;
  return withEdits(config, [
    ...moved(config, 'model.provider', 'provider'),
    ...moved(config, 'model.context_length', 'context_length'),
    ...moved(config, 'model.base_url', 'base_url', 'api_base', 'model.api_base'),
    ...moved(config, 'model.default', 'model.model', 'model.name'),
    ...moved(config, 'agent.max_turns', 'max_turns'),
  ]);
}

/**
 * The edits of `withUsualKeys` for the blocks that are about to change, so that no old spelling overrides the change.
 */
export function usualKeysFor(config: Mapping, changing: readonly Edit[]): Edit[] {
  const blocks = new Set(changing.map(({ keys }) => keys[0]));
  const blockOf = ([root]: readonly string[]): string => (root === 'agent' || root === 'max_turns' ? 'agent' : 'model');
  return singleEdits(config, withUsualKeys(config)).filter(({ keys }) => blocks.has(blockOf(keys)));
}

/** A step of `migrate_config` that moves a setting. It makes no edit if the config does not have the old key. */
export interface Rename {
  /** It is run on a config whose `_config_version` is lower. */
  version: number;
  edits(config: Mapping): Edit[];
}

export const RENAMES: readonly Rename[] = [
  { version: 12, edits: namedProviders },
  { version: 14, edits: speechModel },
  { version: 16, edits: toolProgress },
  {
    version: 17,
    edits: (config) =>
      words('model provider base_url').flatMap((key) =>
        moved(config, `auxiliary.compression.${key}`, `compression.summary_${key}`),
      ),
  },
  { version: 29, edits: (config) => ['memory', 'skills'].flatMap((block) => writeApproval(config, block)) },
  { version: 33, edits: concurrentChildren },
];

const PROVIDER_KEYS = words(`name api_key key_env models context_length rate_limit_delay discover_models extra_body
  extra_headers ssl_ca_cert ssl_verify`);

function namedProviders(config: Mapping): Edit[] {
  const entries = listAt(config, 'custom_providers').filter(isMapping);
  const edits = entries.flatMap((entry): Edit[] => {
    const api = entry.base_url || entry.url || entry.api;
    if (!api) return [];
    const name = String(entry.name ?? '')
      .trim()
      .toLowerCase()
      .replace(/[()]/g, '');
    const key =
      name.split(/[ -]/).filter(Boolean).join('-') || /\/\/([^/:]+)/.exec(String(api))?.[1]?.replaceAll('.', '-');
    const fields = {
      api,
      ...Object.fromEntries(PROVIDER_KEYS.map((field) => [field, entry[field]])),
      api_key: ['no-key', 'no-key-required'].includes(String(entry.api_key)) ? undefined : entry.api_key,
      models: Array.isArray(entry.models) ? Object.fromEntries(entry.models.map((id) => [id, {}])) : entry.models,
      default_model: entry.model || entry.default_model,
      transport: entry.api_mode || entry.transport,
    };
    const filled = Object.entries(fields).filter(([, value]) => (value ?? '') !== '');
    return [{ keys: ['providers', key ?? 'endpoint'], value: Object.fromEntries(filled) }];
  });
  return edits.length > 0 ? [...edits, set('custom_providers', undefined)] : [];
}

function speechModel(config: Mapping): Edit[] {
  const provider = String(at(config, 'stt.provider') ?? 'local').replace('local_command', 'local');
  const edits = moved(config, `stt.${provider}.model`, 'stt.model');
  const isUsable =
    provider !== 'local' || /^(?:distil-)?(?:tiny|base|small|medium|large|turbo)/.test(String(at(config, 'stt.model')));
  return edits.filter(({ value }) => isUsable || value === undefined);
}

function toolProgress(config: Mapping): Edit[] {
  return entriesAt(config, 'display', 'tool_progress_overrides')
    .map(([platform, value]) => ({ keys: ['display', 'platforms', platform, 'tool_progress'], value }))
    .filter(({ keys }) => valueAt(config, ...keys) === undefined);
}

function writeApproval(config: Mapping, block: string): Edit[] {
  const mode = at(config, `${block}.write_mode`);
  const asks = String(mode).trim().toLowerCase() === 'approve';
  return mode === undefined ? [] : [set(`${block}.write_approval`, asks), set(`${block}.write_mode`, undefined)];
}

function concurrentChildren(config: Mapping): Edit[] {
  const [from, to] = ['delegation.max_async_children', 'delegation.max_concurrent_children'];
  const [old, limit] = [at(config, from), Math.max(3, Number(at(config, to) ?? 3))];
  return old === undefined ? [] : [...(Number(old) > limit ? [set(to, old)] : []), set(from, undefined)];
}
