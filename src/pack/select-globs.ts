import picomatch from 'picomatch';
import { finding, type RawFinding } from '../core/finding.js';
import { isUnder, joinPath } from '../core/paths.js';
import { RECIPE_FILE, type Recipe } from '../core/recipe.js';
import { inLayout } from './layout.js';

type GlobKey = 'include' | 'exclude' | 'executable';

interface Glob {
  key: GlobKey;
  typed: string;
  /** The folder that every match lies under. */
  base: string;
  test: (path: string) => boolean;
  used: boolean;
}

/** Where a shared skill lies in the pack's folder, and a path in that skill. */
export interface SourcePlace {
  skill: string;
  path: string;
}

/**
 * The `include`, `exclude` and `executable` globs of pack.yaml. They record which of them matched, so that unused ones
 * can be reported.
 */
export interface Globs {
  /**
   * A file of a shared skill inside the pack's folder has two paths, in the built pack and in the source. A glob may
   * match either.
   */
  matches(key: GlobKey, path: string, inSource?: SourcePlace): boolean;
  /**
   * The `include` globs that explicitly name the file or folder `named`, by starting with its path, and that match
   * `path` or could match below it. `path` is `named` itself or lies under it.
   */
  naming(named: string, path: string, isFolder: boolean): string[];
  /** Whether an `include` glob could match below this folder. */
  reachesInto(folder: string): boolean;
  /** Whether an `include` glob starts with this folder's own name. */
  namesExplicitly(folder: string): boolean;
  unmatched(): RawFinding[];
}

function compile(key: GlobKey, typed: string): Glob {
  const trimmed = typed.normalize('NFC').replaceAll('\\', '/').replace(/\/$/, '');
  // As in .gitignore, a bare name matches at any depth. `include` is the exception, so that it never ships an
  // unexpected file.
  const pattern = key === 'include' || trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  const test = picomatch([pattern, `${pattern}/**`], { dot: true, nocase: true, nonegate: true, windows: false });
  return { key, typed, base: picomatch.scan(pattern).base.toLowerCase(), test, used: false };
}

/**
 * `init` writes globs such as `/plugins` to keep a skill's folders from also shipping at the pack's root. Those globs
 * must not remove the folders from the skill itself.
 */
function matchesInSource({ key, typed, test }: Glob, { skill, path }: SourcePlace): boolean {
  const isForTop =
    skill === '' ? key === 'exclude' && /^\/[^/]+$/.test(typed) && inLayout(typed.slice(1)) : test(skill);
  return !isForTop && test(joinPath(skill, path));
}

export function compileGlobs(recipe: Pick<Recipe, GlobKey | 'lineOf'>): Globs {
  const keys: GlobKey[] = ['include', 'exclude', 'executable'];
  const globs = keys.flatMap((key) => recipe[key].map((typed) => compile(key, typed)));
  return {
    naming(named, typed, isFolder) {
      const [start, path] = [named.toLowerCase(), typed.toLowerCase()];
      const leadsInto = (base: string): boolean => isFolder && (isUnder(`${base}/`, path) || isUnder(path, base));
      return globs
        .filter(
          ({ key, base, test }) => key === 'include' && isUnder(`${base}/`, start) && (test(path) || leadsInto(base)),
        )
        .map(({ typed }) => typed);
    },
    matches(key, path, inSource) {
      const matching = globs.filter(
        (glob) => glob.key === key && (glob.test(path) || (inSource && matchesInSource(glob, inSource))),
      );
      for (const glob of matching) glob.used = true;
      return matching.length > 0;
    },
    reachesInto(typedFolder) {
      const folder = typedFolder.toLowerCase();
      return globs.some(
        ({ key, base }) => key === 'include' && (base === folder || isUnder(base, folder) || isUnder(folder, base)),
      );
    },
    namesExplicitly: (folder) => globs.some(({ key, base }) => key === 'include' && isUnder(`${base}/`, folder)),
    unmatched: () =>
      globs
        .filter(({ used }) => !used)
        .map(({ key, typed }) =>
          finding('source/unmatched-glob', RECIPE_FILE, {
            message: `${key} glob "${typed}" matches nothing that may ship`,
            line: recipe.lineOf([key, recipe[key].indexOf(typed)]),
            // It is normal for an excluded file to be absent from a clean checkout.
            severity: key === 'exclude' ? 'note' : 'warning',
          }),
        ),
  };
}
