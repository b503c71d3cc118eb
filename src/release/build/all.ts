import { basename } from 'node:path';
import { PackError } from '../../core/errors.js';
import { finding } from '../../core/finding.js';
import { combine, conclude, type Outcome } from '../../core/outcome.js';
import { kindOf } from '../../host/files.js';
import { unfinishedPacks, workspacePacks } from '../../pack/locate.js';
import { optionalNames } from '../../pack/open/source.js';
import { loadRecipe } from '../../pack/recipe/recipe.js';
import { loadHolders } from '../../pack/shared-skills.js';
import { build } from './build.js';
import type { BuildOptions, BuildResult } from './result.js';

export interface BuildAllResult extends Outcome {
  packs: (BuildResult & { folder: string })[];
}

/** Builds every pack under `packs/`. One that fails does not stop the others. */
export async function buildAll(options: BuildOptions = {}): Promise<BuildAllResult> {
  const plans = workspacePacks().map(planOf);
  if (plans.length === 0)
    throw new PackError('not-found', 'there is no pack under packs/', 'Start one with `pack init <name>`.');
  const unknown = options.with?.find((name) => !plans.some(({ optional }) => optional.includes(name)));
  if (unknown !== undefined) throw new PackError('usage', `no pack has an optional reference named "${unknown}"`);
  const twin = plans.find(({ name }, index) => plans.findIndex((other) => other.name === name) !== index);
  if (twin)
    throw new PackError('conflict', `two packs under packs/ are named ${twin.name}`, 'Give each its own `name`.');
  if (plans.length > 1 && options.previous !== undefined && kindOf(options.previous) === 'file')
    throw new PackError('usage', 'with --all, --previous takes a folder of released archives');

  const packs: BuildAllResult['packs'] = [];
  for (const { folder, optional } of plans) {
    const result = await build(folder, { ...options, with: options.with?.filter((name) => optional.includes(name)) });
    packs.push({ ...result, folder });
  }
  const outcomes = packs.map((result) => [result.folder, result] as const);
  return { ...combine([...outcomes, ...passedOver(options)]), packs };
}

/** A misnamed recipe must not drop a pack from a release unnoticed. */
function passedOver({ strict }: BuildOptions): (readonly [string, Outcome])[] {
  const outcome = conclude([finding('source/not-a-pack', '')], { strict });
  return unfinishedPacks().map((folder) => [folder, outcome]);
}

function planOf(folder: string): { folder: string; name: string; optional: string[] } {
  const { value: recipe } = loadRecipe(folder);
  return {
    folder,
    name: recipe?.name ?? basename(folder),
    optional: recipe ? optionalNames(loadHolders(folder, recipe).holders) : [],
  };
}
