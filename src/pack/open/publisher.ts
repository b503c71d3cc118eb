import type { KnowledgeSources } from '../../scrub/local/knowledge.js';
import { isPack, workspacePacks } from '../locate.js';
import { loadRecipe } from '../recipe/recipe.js';
import { type Hygiene, loadHygiene } from './target.js';

/**
 * Loads the private lists for scrubbing text about a published pack: those of the working folder, and those of the
 * pack's source if it is here.
 */
export function publisherHygiene(
  pack: string | undefined,
  sources: Pick<KnowledgeSources, 'privateFile' | 'builder'>,
): Promise<Hygiene> {
  return loadHygiene({ ...sources, root: '.', otherRoots: pack === undefined ? [] : sourceFolders(pack) });
}

function sourceFolders(pack: string): string[] {
  return [pack, ...workspacePacks()].filter((folder) => isPack(folder) && loadRecipe(folder).value?.name === pack);
}
