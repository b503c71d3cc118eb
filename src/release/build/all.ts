import { PackError } from '../../core/errors.js';
import type { Outcome } from '../../core/outcome.js';
import { optionalNames } from '../../pack/open/source.js';
import { loadSourceFolders } from '../../pack/shared-skills.js';
import { listWorkspace, workspaceOutcome } from '../workspace.js';
import { buildWithPrevious, withEarlierReleases } from './build.js';
import type { BuildOptions, BuildResult } from './result.js';

export interface BuildAllResult extends Outcome {
  packs: (BuildResult & { folder: string })[];
}

/** Builds every pack under `packs/`. A pack that fails does not stop the others. */
export async function buildAll(options: BuildOptions = {}): Promise<BuildAllResult> {
  const plans = listWorkspace(options).map(({ folder, recipe }) => ({
    folder,
    optional: recipe ? optionalNames(loadSourceFolders(folder, recipe).sourceFolders) : [],
  }));
  const unknown = options.with?.find((name) => !plans.some(({ optional }) => optional.includes(name)));
  if (unknown !== undefined) throw new PackError('usage', `no pack has an optional reference named "${unknown}"`);

  const packs: BuildAllResult['packs'] = [];
  await withEarlierReleases(options, async (previous) => {
    for (const { folder, optional } of plans) {
      const chosen = options.with?.filter((name) => optional.includes(name));
      packs.push({ ...(await buildWithPrevious(previous, folder, { ...options, with: chosen })), folder });
    }
  });
  return { ...workspaceOutcome(packs, options), packs };
}
