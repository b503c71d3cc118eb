import { join } from 'node:path';
import { readBytes } from '../../host/files.js';
import { PackError } from '../../model/errors.js';
import { RECIPE_FILE } from '../../model/recipe.js';

export function refuseSample(location: { sample: boolean } | undefined): void {
  if (!location?.sample) return;
  throw new PackError('this pack is a sample that ships with the tool', 'Start your own with `pack init <name>`.');
}

/** The recipe with its BOM, if it has one, so that an edit gives it back. */
export function recipeAsTyped(root: string): string {
  return readBytes(join(root, RECIPE_FILE)).toString();
}
