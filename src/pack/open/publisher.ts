import type { KnowledgeSources } from '../../scrub/local/knowledge.js';
import { isPack, workspacePacks } from '../locate.js';
import { loadRecipe } from '../recipe/recipe.js';
import { type Hygiene, loadHygiene } from './target.js';

/** For text about a published pack: the private lists of the working folder, and of the pack's source if that is here. */
export function publisherHygiene(
  pack: string | undefined,
  sources: Pick<KnowledgeSources, 'privateFile' | 'builder'>,
): Promise<Hygiene> {
  return loadHygiene({ ...sources, root: '.', otherRoots: pack === undefined ? [] : sourceFolders(pack) });
}

function sourceFolders(pack: string): string[] {
  return [pack, ...workspacePacks()].filter((folder) => isPack(folder) && loadRecipe(folder).value?.name === pack);
}
