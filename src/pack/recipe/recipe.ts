import { join } from 'node:path';
import packSchema from '../../../schemas/pack.schema.json' with { type: 'json' };
import sharedSkillSchema from '../../../schemas/shared-skill.schema.json' with { type: 'json' };
import { PackError } from '../../core/errors.js';
import { joinPath } from '../../core/paths.js';
import { RECIPE_FILE, type Recipe, SHARED_SKILL_FILE, type SharedSkillRecipe } from '../../core/recipe.js';
import type { LicensePolicy } from '../../core/record.js';
import { kindOf } from '../../host/files.js';
import { readSettings, type Settings, type SettingsFormat, settingsBytes } from './settings.js';
import { respellPolicy, respellRecipe } from './spellings.js';

const EMPTY_LISTS = { env: [], shared: [], include: [], exclude: [], executable: [], vendor: [], waivers: [] };

/** Reads and validates the recipe, which is the pack.yaml in this folder. Faults are returned as findings. */
export function loadRecipe(root: string): Settings<Recipe> {
  return recipeFrom(RECIPE_FILE, settingsBytes(join(root, RECIPE_FILE)));
}

export function recipeFrom(
  path: string,
  bytes: Buffer | undefined,
  hintFor?: SettingsFormat['hintFor'],
): Settings<Recipe> {
  const format = { schema: packSchema, respell: respellRecipe, hintFor };
  const { value, lineOf, findings } = readSettings<Recipe>(path, bytes, format);
  return { value: value && lineOf && { ...EMPTY_LISTS, ...value, lineOf }, findings };
}

/**
 * Loads a shared skill's pack.skill.yaml. The file is optional: it is needed only for vendored references or waivers.
 */
export function loadSharedSkillRecipe(root: string, prefix: string): Settings<SharedSkillRecipe> {
  const location = join(root, SHARED_SKILL_FILE);
  const bytes = kindOf(location) === 'file' ? settingsBytes(location) : Buffer.alloc(0);
  const format = { schema: sharedSkillSchema, respell: respellRecipe };
  const { value, findings } = readSettings<Partial<SharedSkillRecipe>>(
    joinPath(prefix, SHARED_SKILL_FILE),
    bytes,
    format,
  );
  return { value: value && { vendor: [], waivers: [], ...value }, findings };
}

/** A reviewer's `--policy` file: the keys of pack.yaml's `policy`, at the top level. */
export function readPolicy(path: string): LicensePolicy {
  const format = { schema: packSchema.definitions.policy, respell: respellPolicy };
  const { value, findings } = readSettings<LicensePolicy>(path, settingsBytes(path), format);
  if (value && Object.keys(value).length > 0) return value;
  // An empty file is refused, because it is more likely a failed download than a request for the default policy.
  const faults = value ? [{ line: 1, message: 'the policy is empty' }] : findings;
  throw new PackError(
    'invalid-input',
    faults.map(({ line, message }) => `${path}:${line ?? 1}: ${message}`).join('; '),
    `A policy file has the keys ${Object.keys(format.schema.properties).join(', ')}.`,
  );
}
