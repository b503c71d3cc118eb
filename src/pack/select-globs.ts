import picomatch from 'picomatch';
import { finding, type RawFinding } from '../core/finding.js';
import { isUnder } from '../core/paths.js';
import { RECIPE_FILE, type Recipe } from '../core/recipe.js';

type GlobKey = 'include' | 'exclude' | 'executable';

interface Glob {
  key: GlobKey;
  typed: string;
  /** The folder that every match lies under. */
  base: string;
  test: (path: string) => boolean;
  used: boolean;
}

export interface Globs {
  matches(key: GlobKey, path: string): boolean;
  /** Whether an `include` glob could match below this folder. */
  reachesInto(folder: string): boolean;
  /** Whether an `include` glob starts with this folder's own name. */
  spellsOut(folder: string): boolean;
  unmatched(): RawFinding[];
}

function compile(key: GlobKey, typed: string): Glob {
  const trimmed = typed.normalize('NFC').replaceAll('\\', '/').replace(/\/$/, '');
  // As in .gitignore, a bare name matches at any depth; `include` is always anchored, so that it ships no surprise.
  const pattern = key === 'include' || trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  const test = picomatch([pattern, `${pattern}/**`], { dot: true, nocase: true, nonegate: true, windows: false });
  return { key, typed, base: picomatch.scan(pattern).base.toLowerCase(), test, used: false };
}

export function compileGlobs(recipe: Pick<Recipe, GlobKey | 'lineOf'>): Globs {
  const keys: GlobKey[] = ['include', 'exclude', 'executable'];
  const globs = keys.flatMap((key) => recipe[key].map((typed) => compile(key, typed)));
  return {
    matches(key, path) {
      const matching = globs.filter((glob) => glob.key === key && glob.test(path));
      for (const glob of matching) glob.used = true;
      return matching.length > 0;
    },
    reachesInto(typedFolder) {
      const folder = typedFolder.toLowerCase();
      return globs.some(
        ({ key, base }) => key === 'include' && (base === folder || isUnder(base, folder) || isUnder(folder, base)),
      );
    },
    spellsOut: (folder) => globs.some(({ key, base }) => key === 'include' && isUnder(`${base}/`, folder)),
    unmatched: () =>
      globs
        .filter(({ used }) => !used)
        .map(({ key, typed }) =>
          finding('source/unmatched-glob', RECIPE_FILE, {
            message: `${key} glob "${typed}" matches nothing that may ship`,
            line: recipe.lineOf([key, recipe[key].indexOf(typed)]),
            // A clean checkout rightly lacks what is excluded.
            severity: key === 'exclude' ? 'note' : 'warning',
          }),
        ),
  };
}
