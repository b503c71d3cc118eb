import { isDeepStrictEqual as same } from 'node:util';
import { isMapping, valueAt } from '../../core/shape.js';
import { words } from '../../core/text.js';
import { definedProviders, providerKey } from '../../hermes/config/provider-names.js';
import { matcher } from './config-rules.js';
import { type Edit, insideAny, singleEdits, withEdits } from './edits.js';
import { type Difference, type Sides, sidesAt } from './merge.js';

// The top-level blocks of config.yaml are merged separately. This file finds the cases where that is unsafe, because
// the release's change to one block affects a choice that the operator made in another.

export const OTHER_HOST =
  'you chose the model provider, and the release names a host here that could be sent your API key';

/** The blocks that can give a host for models. A block with no API key of its own may use the main model's key. */
const MODEL_BLOCKS = `model auxiliary.* providers.* custom_providers delegation fallback_model fallback_providers moa
  model_aliases.*`;
const isModelBlock = matcher(MODEL_BLOCKS);
const HOST_KEYS = words('base_url baseUrl api_base api url');
const CREDENTIAL_KEYS = words('provider api_key apiKey key_env keyEnv api_key_env');
/**
 * The gateway exports each top-level setting as an environment variable (gateway/run.py), and a variable such as
 * DEEPSEEK_BASE_URL sends that provider's requests to another host.
 */
const HOST_VARIABLE = /_BASE_URL$/;

/**
 * Whether the operator chose the model provider, and with it the API key that Hermes sends. The choice stays theirs
 * even if a release later made the same one. `recorded` lists the settings where that happened.
 */
export function hasOwnProvider(config: Sides, recorded: readonly Pick<Edit, 'keys'>[]): boolean {
  const isRecorded = insideAny(recorded);
  return ['base_url', ...CREDENTIAL_KEYS].some((key) => {
    const { base, mine } = sidesAt(config, 'model', key);
    return isRecorded(['model', key]) || !same(mine || undefined, base || undefined);
  });
}

/**
 * Turns a change into a conflict if it would affect a choice that the operator made under another key. In `config`,
 * `base` is the earlier release, `mine` the profile and `theirs` the new release.
 */
export function withConflictsAcrossBlocks(found: Difference[], config: Sides, ownProvider: boolean): Difference[] {
  const edits = found.flatMap(({ outcome, mine, value, keys }) =>
    outcome === 'take' ? singleEdits(mine, value, keys) : [],
  );
  const places = [...newHosts(edits, config, ownProvider), ...setElsewhere(edits, config)];
  const isInside = insideAny(places);
  const isAbove = new Set(places.flatMap(({ keys }) => keys.map((_, depth) => keys.slice(0, depth).join('\0'))));
  const blocks = new Map(places.map(({ keys: [root = ''], reason }) => [root, { keys: [root], reason }]));
  return found.map((each) => {
    const isAffected = each.outcome === 'take' && (isInside(each.keys) || isAbove.has(each.keys.join('\0')));
    const block = isAffected ? blocks.get(each.keys[0] as string) : undefined;
    return block ? { ...each, outcome: 'conflict', block } : each;
  });
}

type Conflict = NonNullable<Difference['block']>;

/** The settings in which the release names a new host that could be sent the key of the operator's own provider. */
function newHosts(edits: readonly Edit[], config: Sides, ownProvider: boolean): Conflict[] {
  const packs = new Set(providersIn(config.base));
  const chosen = new Set(providersIn(config.mine).filter((name) => !packs.has(name)));
  if (ownProvider) chosen.add(providerKey(valueAt(config.mine, 'model', 'provider')));
  if (chosen.size === 0) return [];
  const merged = withEdits(config.mine, edits);
  const isNew = (keys: string[]): boolean => {
    const known = new Set(endpointsIn(valueAt(config.mine, ...keys)));
    return endpointsIn(valueAt(merged, ...keys)).some((endpoint) => !known.has(endpoint));
  };
  // A named provider is used only if it is chosen. The provider "custom" may resolve to any named provider.
  const isInUse = (keys: string[]): boolean =>
    keys[0] === 'providers' || keys[0] === 'custom_providers'
      ? chosen.has('custom') ||
        definedProviders(withEdits({}, [{ keys, value: valueAt(merged, ...keys) }])).some((name) => chosen.has(name))
      : ownProvider;
  const blocks = edits.flatMap(({ keys }) => [keys.slice(0, 1), keys.slice(0, 2)].filter(isModelBlock));
  const variables = edits.filter(({ keys, value }) => keys.length === 1 && value && HOST_VARIABLE.test(keys.join()));
  const changed = [...new Map(blocks.map((keys) => [keys.join('\0'), keys])).values()];
  return [...changed.filter((keys) => isInUse(keys) && isNew(keys)), ...variables.map(({ keys }) => keys)].map(
    (keys) => ({ keys, reason: OTHER_HOST }),
  );
}

function mappingsIn(value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap(mappingsIn);
  return isMapping(value) ? [value, ...Object.values(value).flatMap(mappingsIn)] : [];
}

/**
 * Each host in a block, with the settings that choose its API key. A host that loses its own key is sent the main one,
 * so it then counts as a new endpoint.
 */
function endpointsIn(block: unknown): string[] {
  return mappingsIn(block)
    .filter((entry) => HOST_KEYS.some((key) => valueAt(entry, key)))
    .map((entry) => [...HOST_KEYS, ...CREDENTIAL_KEYS].map((key) => String(valueAt(entry, key) || '')).join('\0'));
}

/** The providers that a config defines, or uses for some model. */
function providersIn(config: unknown): string[] {
  const blocks = words(MODEL_BLOCKS).map((pattern) => valueAt(config, pattern.replace('.*', '')));
  const used = mappingsIn(blocks).map((entry) => valueAt(entry, 'provider') || 'auto');
  return [...used.map(providerKey), ...definedProviders(config)].filter((name) => name !== 'auto');
}

/**
 * One name for all the spellings of a setting. Hermes reads `telegram.allowed_chats` also under `platforms` and
 * `gateway.platforms`, and as TELEGRAM_ALLOWED_CHATS (`load_gateway_config` in gateway/config.py), and one of these
 * overrides the others.
 */
function settingAt(keys: readonly string[]): string {
  return keys
    .join('_')
    .toLowerCase()
    .replace(/^(?:gateway_)?platforms_/, '')
    .replace('_extra_', '_');
}

/** The edits to a setting that the operator has given another value under another spelling. */
function setElsewhere(edits: readonly Edit[], { base, mine }: Sides): Conflict[] {
  const own = new Map(singleEdits(base, mine).map((edit) => [settingAt(edit.keys), edit]));
  return edits.flatMap(({ keys, value }) => {
    const other = own.get(settingAt(keys));
    if (other?.value === undefined || value === undefined || same(other.keys, keys) || same(other.value, value))
      return [];
    return { keys, reason: `you set ${other.keys.join('.')}, and the release gives that setting another value here` };
  });
}
