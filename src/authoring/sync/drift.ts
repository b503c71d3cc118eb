import type { EnvRequirement } from '../../core/record.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { settingChanges } from '../../release/install/merge-config.js';
import { fixFile } from '../fix/fix-file.js';
import { variablesIn } from '../profile/config-template.js';
import { rewritesOnly } from '../profile/copy-files.js';
import { neededVariables } from '../profile/copy-settings.js';
import { profileVariables } from '../profile/profile-knowledge.js';
import { SERVERS, settingsIn } from './entries.js';
import type { Sides } from './pair-automation.js';
import type { SyncRules } from './plan-sync.js';

/**
 * A difference between pack and profile that a sync reports but does not change. It never includes the value, because
 * the profile's value may be a secret.
 */
export interface Drift {
  kind: 'setting' | 'variable';
  name: string;
  status: 'differs' | 'profile-only' | 'pack-only';
}

const STATUS = { add: 'profile-only', remove: 'pack-only' } as Record<string, Drift['status']>;

/**
 * The settings that differ between the pack's config and the profile's. MCP servers are synced, so they are left out.
 */
export function driftedSettings({ ours, configPath, settings: { template } }: Sides, rules: SyncRules): Drift[] {
  if (!template) return [];
  const { path, bytes } = template;
  const pack = settingsIn(ours.get(configPath)?.bytes);
  const profile = settingsIn(fixFile(path, bytes, rewritesOnly(path, rules.scanner, rules.rewriter)).bytes);
  if (!pack || !profile) return [];
  return settingChanges({ ...pack, [SERVERS]: null }, { ...profile, [SERVERS]: null }).map(({ name, action }) => ({
    kind: 'setting',
    name,
    status: STATUS[action] ?? 'differs',
  }));
}

/**
 * Finds the profile's variables that the pack's `files` use but pack.yaml does not declare, and the variables that
 * pack.yaml requires but the profile does not set.
 */
export function driftedVariables(
  { profile, settings }: Sides,
  declared: readonly EnvRequirement[],
  files: readonly PackFile[],
  { scanner, rewriter }: SyncRules,
): Drift[] {
  const names = new Set(declared.map(({ name }) => name));
  const undeclared = neededVariables(profile, files, scanner).filter(({ name }) => !names.has(name));
  const set = [...profileVariables(profile).map(([name]) => name), ...settings.env.map(({ name }) => name)];
  const known = new Set([...set, ...set.map(rewriter.path)]);
  // An export has no .env, so it cannot show that a variable is not set.
  const hasEnv = profile.unopened.includes('.env') || profile.tree.get('.env');
  const unset = hasEnv ? declared.filter(({ name, required }) => required !== false && !known.has(name)) : [];
  return [
    ...undeclared.map(({ name }): Drift => ({ kind: 'variable', name, status: 'profile-only' })),
    ...unset.map(({ name }): Drift => ({ kind: 'variable', name, status: 'pack-only' })),
  ];
}

/** The variables to add to pack.yaml, because the MCP servers that this sync copies use them in place of secrets. */
export function newVariables(
  { settings }: Sides,
  declared: readonly EnvRequirement[],
  config: Buffer | undefined,
): EnvRequirement[] {
  const used = new Set(config && variablesIn(textOf(config)));
  for (const { name } of declared) used.delete(name);
  return settings.env.filter(({ name }) => used.has(name));
}
