import { HERMES } from '../../core/hermes-facts.js';
import { didYouMean } from '../../core/suggest.js';
import { words } from '../../core/text.js';
import { isMapping, type KeyPath } from '../../core/yaml.js';
import { definedProviders, providerKey } from './provider-names.js';
import type { SettingsFile } from './settings-file.js';
import { isPlaceholder } from './variables.js';

/** The providers, and their aliases, that accept model names of the form "vendor/model" (hermes_cli/doctor.py). */
const AGGREGATORS = words(`auto openrouter custom ollama vllm llamacpp llama.cpp llama-cpp local nous kilocode kilo
  kilo-code kilo-gateway opencode-zen opencode zen huggingface hf hugging-face huggingface-hub lmstudio lm-studio
  lm_studio nvidia nim nvidia-nim build-nvidia nemotron fireworks fireworks-ai fw deepinfra deep-infra deepinfra-ai`);
/** The other built-in providers and their aliases. Their model names have no slash. */
const DIRECT_PROVIDERS =
  words(`alibaba alibaba-cloud alibaba-coding alibaba-coding-plan aliyun dashscope qwen qwen-oauth
  qwen-portal qwen-cli anthropic claude claude-code arcee arcee-ai azure-foundry bedrock aws aws-bedrock amazon
  amazon-bedrock copilot copilot-acp github github-copilot github-copilot-acp github-models deepseek deep-seek gemini
  google google-gemini google-ai-studio gmi gmi-cloud kimi kimi-coding kimi-coding-cn kimi-cn kimi-for-coding moonshot
  moonshot-cn minimax minimax-cn minimax-china minimax-oauth moa novita novita-ai ollama-cloud openai openai-api
  openai-codex opencode-go go solar upstage step stepfun tencent tencent-tokenhub tokenhub xai x-ai x.ai grok xai-oauth
  grok-oauth xiaomi mimo xiaomi-mimo zai z-ai z.ai glm zhipu`);
const MODEL_KEYS = words('provider base_url api_key api_mode rate_limit_delay');

type Config = Record<string, unknown>;

/**
 * Finds what `hermes doctor` complains about in the model settings (hermes_cli/doctor.py, and
 * `validate_config_structure` in hermes_cli/config.py). A template may have a placeholder as its provider, because
 * users fill it in.
 */
export function checkModel(file: SettingsFile, config: Config, isTemplate: boolean): void {
  for (const key of MODEL_KEYS.filter((candidate) => config[candidate] !== undefined)) {
    const hint = 'Move it under `model:`, or into an entry of `custom_providers`.';
    file.report('config/model', [key], `\`${key}\` does not belong at the top level`, { hint });
  }
  if (isMapping(config.model)) checkProvider(file, config, config.model, isTemplate);
  else if (config.model)
    file.report('config/model', ['model'], '`model` is not a mapping, so Hermes cannot validate it');
  checkCustomProviders(file, config);
  checkFallbacks(file, config.fallback_model);
}

function checkProvider(file: SettingsFile, config: Config, model: Config, isTemplate: boolean): void {
  const provider = typeof model.provider === 'string' ? model.provider.trim().toLowerCase() : '';
  if (provider === '' || provider.includes('${') || (isTemplate && isPlaceholder(provider))) return;
  if (AGGREGATORS.includes(provider) || definedProviders(config).includes(providerKey(provider))) return;
  if (!DIRECT_PROVIDERS.includes(provider)) {
    const message = `${HERMES} knows no such provider${didYouMean(provider, [...AGGREGATORS, ...DIRECT_PROVIDERS])}`;
    const hint = 'Name a built-in provider, or define yours under `custom_providers`.';
    file.report('config/model', ['model', 'provider'], message, { hint });
  } else if (typeof model.default === 'string' && model.default.includes('/')) {
    const hint = 'Drop the part before the slash, or use an aggregator such as openrouter.';
    file.report(
      'config/model',
      ['model', 'default'],
      `${provider} does not accept model names of the form "vendor/model"`,
      { hint },
    );
  }
}

function checkCustomProviders(file: SettingsFile, { custom_providers: providers, model }: Config): void {
  const key = 'custom_providers';
  if (providers === undefined || providers === null) return;
  if (!Array.isArray(providers)) {
    file.report('config/invalid-value', [key], `\`${key}\` must be a list`, { hint: 'Start each entry with "- ".' });
    return;
  }
  for (const [index, entry] of providers.entries()) requireKeys(file, [key, index], entry, ['name', 'base_url']);
  if (providers.length > 0 && !model)
    file.report('config/model', [key], 'there are custom providers, but no `model` to select one');
}

function checkFallbacks(file: SettingsFile, fallbacks: unknown): void {
  const key = 'fallback_model';
  if (!fallbacks || (isMapping(fallbacks) && Object.keys(fallbacks).length === 0)) return;
  const isChain = Array.isArray(fallbacks);
  for (const [index, entry] of (isChain ? fallbacks : [fallbacks]).entries())
    requireKeys(file, isChain ? [key, index] : [key], entry, ['provider', 'model']);
}

function requireKeys(file: SettingsFile, keyPath: KeyPath, entry: unknown, keys: [string, string]): void {
  if (isMapping(entry) && keys.every((key) => entry[key])) return;
  const message = `an entry of \`${keyPath[0]}\` must be a mapping with \`${keys[0]}\` and \`${keys[1]}\``;
  file.report(isMapping(entry) ? 'config/ignored' : 'config/invalid-value', keyPath, message);
}
