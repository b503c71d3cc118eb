import { CATALOGUE, finding } from '../../core/finding.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import type { Waiver } from '../../core/waivers.js';
import { readYaml } from '../../core/yaml.js';
import type { Target } from '../../pack/open/open.js';
import type { Scanner } from '../../scrub/scanner.js';
import type { Edit } from './edits.js';
import type { FixRules } from './fix-file.js';
import type { Rewriter } from './rewrites.js';

export interface FixTools {
  scanner: Scanner;
  rewriter: Rewriter;
  waivers: readonly Waiver[];
  /** Warnings get placeholders too. */
  strict: boolean;
}

// The rest of the recipe holds names and addresses that only their owner can choose.
const PROSE_KEYS = ['description', 'soul', 'env'];

/** Without its list, a fix would put placeholders where rewrites belong. */
export function canBeRewritten({ readable, findings }: Target): boolean {
  return readable && !findings.some(({ code }) => CATALOGUE[code].listUnusable);
}

/** A placeholder for each finding that blocks and is not waived. */
export function fixRules(path: string, { scanner, rewriter, waivers, strict }: FixTools): FixRules {
  const isRecipe = path === RECIPE_FILE;
  // The recipe's words are waived under the names of the files that they end up in.
  const waived = new Set(waivers.filter((waiver) => isRecipe || waiver.path === path).map(({ digest }) => digest));
  return {
    rewriter,
    findSpans: (text) => scanner.findSpans(text, path),
    replaces: ({ code, severity }, value) =>
      (severity === 'error' || (strict && severity === 'warning')) &&
      !waived.has(finding(code, path, { value }).digest ?? ''),
    ...(isRecipe && { within: inProse }),
  };
}

function inProse(recipeText: string): (edit: Edit) => boolean {
  const keys = readYaml(recipeText).root?.keys ?? [];
  return ({ start }) => PROSE_KEYS.includes(keys.findLast((key) => key.start < start)?.text ?? '');
}
