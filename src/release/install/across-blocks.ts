import { isDeepStrictEqual as same } from 'node:util';
import { isMapping, valueAt } from '../../core/shape.js';
import { words } from '../../core/text.js';
import { definedProviders, providerKey } from '../../hermes/config/provider-names.js';
import { matcher } from './config-rules.js';
import { type Edit, insideAny, singleEdits, withEdits } from './edits.js';
import { type Difference, type Sides, sidesAt } from './merge.js';

// Top-level blocks are merged separately. These are the changes to one block that act on a choice made in another.

export const OTHER_HOST =
  'you chose the model provider, and the release names a host here that could be sent your API key';

/** Blocks that can name a host for models. One that names no key of its own may use the main one. */
const MODEL_BLOCKS = `model auxiliary.* providers.* custom_providers delegation fallback_model fallback_providers moa
  model_aliases.*`;
const isModelBlock = matcher(MODEL_BLOCKS);
const HOST_KEYS = words('base_url baseUrl api_base api url');
const CREDENTIAL_KEYS = words('provider api_key apiKey key_env keyEnv api_key_env');
/** The gateway exports each top-level value as a variable (gateway/run.py), and DEEPSEEK_BASE_URL moves that provider. */
const HOST_VARIABLE = /_BASE_URL$/;

/**
 * Whether the operator chose the provider, and so the key, that Hermes uses for models. The choice is still theirs when
 * a release makes it too: `recorded` lists such places.
 */
export function hasOwnProvider(config: Sides, recorded: readonly Pick<Edit, 'keys'>[]): boolean {
  const isRecorded = insideAny(recorded);
  return ['base_url', ...CREDENTIAL_KEYS].some((key) => {
    const { base, mine } = sidesAt(config, 'model', key);
    return isRecorded(['model', key]) || !same(mine || undefined, base || undefined);
  });
}

/** Turns each change into a conflict that would act on a choice of the operator's under another key. */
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

type Place = NonNullable<Difference['block']>;

function newHosts(edits: readonly Edit[], config: Sides, ownProvider: boolean): Place[] {
  const packs = new Set(providersIn(config.base));
  const chosen = new Set(providersIn(config.mine).filter((name) => !packs.has(name)));
  if (ownProvider) chosen.add(providerKey(valueAt(config.mine, 'model', 'provider')));
  if (chosen.size === 0) return [];
  const merged = withEdits(config.mine, edits);
  const isNew = (keys: string[]): boolean => {
    const known = new Set(endpointsIn(valueAt(config.mine, ...keys)));
    return endpointsIn(valueAt(merged, ...keys)).some((endpoint) => !known.has(endpoint));
  };
  // A named provider is used only when it is chosen. Plain "custom" may get any of them.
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

/** Each host with what decides its key. A host that loses its own key gets the main one, so it counts as new. */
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
 * Hermes reads `telegram.allowed_chats` also under `platforms` and `gateway.platforms`, and as the variable
 * TELEGRAM_ALLOWED_CHATS (`load_gateway_config` in gateway/config.py). One of them overrides the others.
 */
function settingAt(keys: readonly string[]): string {
  return keys
    .join('_')
    .toLowerCase()
    .replace(/^(?:gateway_)?platforms_/, '')
    .replace('_extra_', '_');
}

function setElsewhere(edits: readonly Edit[], { base, mine }: Sides): Place[] {
  const own = new Map(singleEdits(base, mine).map((edit) => [settingAt(edit.keys), edit]));
  return edits.flatMap(({ keys, value }) => {
    const other = own.get(settingAt(keys));
    if (other?.value === undefined || value === undefined || same(other.keys, keys) || same(other.value, value))
      return [];
    return { keys, reason: `you set ${other.keys.join('.')}, and the release gives that setting another value here` };
  });
}
