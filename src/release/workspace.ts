import { basename } from 'node:path';
import { PackError } from '../core/errors.js';
import { finding } from '../core/finding.js';
import { type CommonOptions, combine, conclude, type Outcome } from '../core/outcome.js';
import type { Recipe } from '../core/recipe.js';
import { kindOf } from '../host/files.js';
import { unfinishedPacks, workspacePacks } from '../pack/locate.js';
import { loadRecipe } from '../pack/recipe/recipe.js';
import { isGitUrl, splitUrl, urlIfBare } from '../pack/remote/address.js';

export interface WorkspacePack {
  folder: string;
  name: string;
  /** Undefined when pack.yaml cannot be read. */
  recipe: Recipe | undefined;
}

/** Every pack under `packs/`, for a command that was given `--all`. */
export function listWorkspace({ previous = '' }: { previous?: string } = {}): WorkspacePack[] {
  const packs = workspacePacks().map((folder) => {
    const { value: recipe } = loadRecipe(folder);
    return { folder, name: recipe?.name ?? basename(folder), recipe };
  });
  if (packs.length === 0)
    throw new PackError('not-found', 'there is no pack under packs/', 'Start one with `pack init <name>`.');
  const duplicate = packs.find(({ name }, index) => packs.findIndex((other) => other.name === name) !== index);
  if (duplicate)
    throw new PackError('conflict', `two packs under packs/ are named ${duplicate.name}`, 'Give each its own `name`.');
  const url = urlIfBare(previous);
  const isOneRelease = kindOf(previous) === 'file' || (isGitUrl(url) && splitUrl(url).ref !== undefined);
  if (packs.length > 1 && isOneRelease && !previous.includes('{name}'))
    throw new PackError('usage', 'with --all, --previous takes a folder of released archives, or a git remote');
  return packs;
}

/**
 * Combines the outcomes of all packs. It also reports each folder under `packs/` that has no pack.yaml, so that a
 * misspelt file name cannot drop a pack from a release unnoticed.
 */
export function workspaceOutcome(packs: readonly (Outcome & { folder: string })[], { strict }: CommonOptions): Outcome {
  const notAPack = conclude([finding('source/not-a-pack', '')], { strict });
  return combine([
    ...packs.map((result) => [result.folder, result] as const),
    ...unfinishedPacks().map((folder) => [folder, notAPack] as const),
  ]);
}
