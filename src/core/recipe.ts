import type { Declarations, SourceType, StoredWaiver } from './record.js';

export const RECIPE_FILE = 'pack.yaml';
export const SHARED_SKILL_FILE = 'pack.skill.yaml';
export const ANSWERS_FILE = 'pack.answers.yaml';
export const LOCK_FILE = 'pack.lock';
export const PRIVATE_FILE = 'pack.private.yaml';
export const SYNC_FILE = '.pack-sync.json';

/**
 * Returns the line of a key or list item in one of our YAML files. For a missing key, it returns the line of the
 * nearest parent.
 */
export type LineFinder = (keys: readonly (string | number)[]) => number;

/** One entry under `vendor` in pack.yaml: third-party files, and where they come from. */
export interface VendorReference {
  path: string;
  source?: string;
  type?: SourceType;
  ref?: string;
  license?: string;
  copyright?: string;
  /** Each entry is `FROM` or `FROM:TO`: a path in the upstream, and optionally its path here. */
  files?: string[];
  /** The name that `--with` takes. */
  optional?: string;
  modified?: string;
}

/** The content of a shared skill's pack.skill.yaml. Its paths are relative to the skill. */
export interface SharedSkillRecipe {
  vendor: VendorReference[];
  waivers: StoredWaiver[];
}

/** The content of pack.yaml, which the code calls the recipe. A list that the file leaves out is empty here. */
export interface Recipe extends Declarations, SharedSkillRecipe {
  soul?: { goal: string; style: string; authority: string };
  shared: string[];
  include: string[];
  exclude: string[];
  executable: string[];
  /**
   * True if the pack's folder is a repository's root. Ignored files, and files that only the repository needs, do not
   * ship.
   */
  repository?: boolean;
  private?: 'required' | 'optional';
  lineOf: LineFinder;
}

/** A folder that declares vendored files and has their pack.lock. It is either the pack itself or a shared skill. */
export interface SourceFolder {
  /** The folder on disk. */
  root: string;
  /** The folder's path inside the pack: empty for the pack itself, or `skills/<name>` for a shared skill. */
  prefix: string;
  recipeFile: typeof RECIPE_FILE | typeof SHARED_SKILL_FILE;
  references: VendorReference[];
}
