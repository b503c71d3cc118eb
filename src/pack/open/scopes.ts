import { join, posix, resolve } from 'node:path';
import { groupBy } from '../../core/groups.js';
import { folderOf, lineage } from '../../core/paths.js';
import { ANSWERS_FILE, RECIPE_FILE, SHARED_SKILL_FILE, type SourceFolder } from '../../core/recipe.js';
import { MANIFEST_PATH } from '../../core/record.js';
import { FileTree } from '../../core/tree.js';
import { isPrivateListName } from '../../core/unwanted.js';
import { movedWaiver, type Waiver } from '../../core/waivers.js';
import { kindOf, listFolder } from '../../host/files.js';
import { pinnedPaths } from '../../license/provenance-files.js';
import { joinContexts } from '../../scrub/context.js';
import { privateListsIn } from '../../scrub/local/private-list.js';
import { credentialStoresIn } from '../../scrub/local/stores.js';
import { lockedEntries } from '../../vendor/lock.js';
import { folderAnswers } from '../answers/load.js';
import { DISTRIBUTION_PATH } from '../assemble/distribution.js';
import { layoutPath } from '../layout.js';
import { isPack, nearestWith } from '../locate.js';
import { loadRecipe, loadSharedSkillRecipe } from '../recipe/recipe.js';
import { loadRecipes, recipeWaivers } from '../shared-skills.js';
import { isInside, pathFrom, sourceFolderOf } from './places.js';
import { type Hygiene, loadHygiene, type OpenOptions, type Scope, type Target, withStores } from './target.js';

/** Whether a file gives its folder its own rules, such as answers or a private list, for the files below it. */
export function isScopeMark(name: string): boolean {
  return name === ANSWERS_FILE || setsHygiene(name);
}

function setsHygiene(name: string): boolean {
  return name === RECIPE_FILE || name === SHARED_SKILL_FILE || isPrivateListName(name);
}

/** The private lists and waivers of one folder. All paths are relative to the target's root. */
interface Rules extends Hygiene {
  /** The folder itself, and the skills that it shares. */
  covers: string[];
  waivers: Waiver[];
  lists: string[];
  /** The locations on disk of the skills that it shares from outside its folder. */
  sharedSkills: string[];
}

/**
 * Applies the rules of any packs in or above a plain folder. Each file gets the private lists and waivers of the packs
 * that contain or share it, and the answers of its parent folders. A scope is a group of files with the same private
 * lists. `marked` are the folders that hold a file which `isScopeMark` accepts.
 */
export async function withScopes(target: Target, marked: readonly string[], options: OpenOptions): Promise<Target> {
  const { root } = target;
  const above = [RECIPE_FILE, SHARED_SKILL_FILE].flatMap((name) => nearestWith(name, root) ?? []);
  const rules: Rules[] = [];
  const inner = marked.map((path) => join(root, path)).filter((folder) => listFolder(folder).some(setsHygiene));
  for (const folder of new Set([...above, ...inner])) rules.push(await rulesOf(folder, target, options));
  const answers = folderAnswers(root, marked);

  const lists = new Set(rules.flatMap((each) => each.lists));
  if (target.privateListUsed) for (const list of privateListsIn(root, options.privateFile)) lists.add(list);
  const inUse = options.scrubbing ? [...lists].filter((list) => target.tree.get(list)) : [];
  const tree = inUse.length > 0 ? new FileTree(target.tree.files.filter(({ path }) => !lists.has(path))) : target.tree;
  const scopes = scopesOf({ ...target, tree }, rules);
  const { context, rewrite, privateListUsed } = (scopes.length === 1 && scopes[0]) || target;
  return {
    ...target,
    tree,
    scopes,
    context,
    rewrite,
    privateListUsed,
    leftOut: [...target.leftOut, ...inUse.map((path) => ({ path, reason: 'the private list in use' }))],
    findings: [target, answers, ...rules].flatMap(({ findings }) => findings),
    waivers: [answers, ...rules].flatMap(({ waivers }) => waivers),
    sharedSkills: rules.flatMap(({ sharedSkills }) => sharedSkills),
  };
}

function scopesOf(target: Target, rules: readonly Rules[]): Scope[] {
  const covering = groupBy(
    rules.flatMap((each) => each.covers.map((folder) => ({ folder, rules: each }))),
    ({ folder }) => folder,
  );
  const nearest = (path: string): string => lineage(folderOf(path)).find((folder) => covering.has(folder)) ?? '';
  return [...groupBy(target.tree.files, ({ path }) => nearest(path))].map(([folder, files]) => {
    const inherited = ['', ...lineage(folder).reverse()].flatMap((each) => covering.get(each) ?? []);
    const all: Hygiene[] = [target, ...inherited.map((each) => each.rules)];
    return {
      folder,
      tree: new FileTree(files),
      context: all.map(({ context }) => context).reduce(joinContexts),
      rewrite: Object.assign({}, ...all.map(({ rewrite }) => rewrite)),
      privateListUsed: all.some(({ privateListUsed }) => privateListUsed),
    };
  });
}

async function rulesOf(folder: string, { root, tree }: Target, options: OpenOptions): Promise<Rules> {
  const { privateFile, scrubbing } = options;
  const recipe = isPack(folder) ? loadRecipe(folder).value : undefined;
  const { sourceFolders, waivers } = recipe ? loadRecipes(folder, recipe) : sharedSkillAt(folder);
  const required = recipe?.private === 'required' && scrubbing === true;
  const listed = await loadHygiene({ root: folder, privateFile, required });
  const hygiene = withStores(listed, recipe && scrubbing ? credentialStoresIn(folder) : []);

  const onDisk = diskPaths(sourceFolders);
  const fromHere = (path: string): string => pathFrom(root, join(folder, path));
  const covered = (location: string): string => (isInside(location, root) ? '' : pathFrom(root, location));
  const pinnedFiles = sourceFolders.flatMap((sourceFolder) =>
    lockedEntries(sourceFolder).flatMap((entry) => {
      // The scanned folder may lie inside the vendored one.
      const fromRoot = (path: string): string =>
        pathFrom(root, onDisk(posix.join(sourceFolder.prefix, entry.path, path)));
      const files = entry.files.map((file) => ({ ...file, path: fromRoot(file.path) }));
      return pinnedPaths({ ...entry, path: '', files }, tree);
    }),
  );
  return {
    ...hygiene,
    context: { ...hygiene.context, authors: recipe?.authors ?? [], pinnedFiles },
    // A list that a flag or variable names is reported once, for the whole target.
    findings: hygiene.findings
      .filter(({ path }) => kindOf(join(folder, path)) === 'file')
      .map((found) => ({ ...found, path: fromHere(found.path) })),
    covers: sourceFolders.map((sourceFolder) => covered(sourceFolder.root)),
    // These waivers may be for files that only a build has, so they must not be reported as stale here.
    waivers: waivers.map((each) =>
      movedWaiver({ ...each, reachesFurther: true }, (path) => pathFrom(root, onDisk(path))),
    ),
    sharedSkills: sourceFolders
      .map((sourceFolder) => resolve(sourceFolder.root))
      .filter((skill) => !isInside(folder, skill)),
    lists: hygiene.privateListUsed ? privateListsIn(folder, privateFile).map(fromHere) : [],
  };
}

function sharedSkillAt(root: string): { sourceFolders: SourceFolder[]; waivers: Waiver[] } {
  const { vendor = [], waivers = [] } = loadSharedSkillRecipe(root, '').value ?? {};
  const sourceFolder: SourceFolder = { root, prefix: '', recipeFile: SHARED_SKILL_FILE, references: vendor };
  return { sourceFolders: [sourceFolder], waivers: recipeWaivers(sourceFolder, waivers) };
}

/**
 * Maps a path in the built pack to its location in the source. A generated file maps to pack.yaml, whose content it
 * repeats.
 */
function diskPaths(sourceFolders: readonly SourceFolder[]): (path: string) => string {
  const names = new Map(listFolder(sourceFolders[0]?.root ?? '').map((name) => [layoutPath(name), name]));
  names.set(MANIFEST_PATH, RECIPE_FILE).set(DISTRIBUTION_PATH, RECIPE_FILE);
  return (path) => {
    const [{ root, prefix }, rest] = sourceFolderOf(sourceFolders, path);
    return join(root, prefix === '' ? rest.replace(/^[^/]+/, (name) => names.get(name) ?? name) : rest);
  };
}
