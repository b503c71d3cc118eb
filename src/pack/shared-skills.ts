import { basename, join, resolve } from 'node:path';
import { finding, type RawFinding } from '../core/finding.js';
import { joinPath } from '../core/paths.js';
import { RECIPE_FILE, type Recipe, SHARED_SKILL_FILE, type SourceFolder } from '../core/recipe.js';
import { didYouMean } from '../core/suggest.js';
import { movedWaiver, type StoredWaiver, type Waiver } from '../core/waivers.js';
import { kindOf, listFolder } from '../host/files.js';
import { installedPath } from '../host/installation.js';
import { sourceProfiles } from '../host/sync-memory.js';
import { withCredentials } from '../scrub/context.js';
import { isLiveProfile, mayBeProfile, profileAround, readProfileCredentials } from '../scrub/local/live-profile.js';
import { redactor } from '../scrub/redactor.js';
import { foldersWithAnswers, packAnswers } from './answers/load.js';
import { inLayout } from './layout.js';
import type { Hygiene } from './open/target.js';
import { loadSharedSkillRecipe } from './recipe/recipe.js';
import { rootSkillName } from './root-skill.js';

export interface SourceFolders {
  /** The pack itself, then each shared skill. */
  sourceFolders: SourceFolder[];
  /** With paths relative to the pack. */
  waivers: Waiver[];
  findings: RawFinding[];
}

/** The skills that come with this tool. A `shared` entry that is a bare name, and not a path, is looked up here. */
const BUILT_IN_SKILLS = 'templates/skills';

/**
 * Loads the folders that a pack is built from, with the vendored references, waivers and answers of each. They are its
 * own folder, and the skills listed under `shared` in its pack.yaml (the `recipe`).
 */
export function loadSourceFolders(root: string, recipe: Recipe): SourceFolders {
  const { sourceFolders, waivers, findings } = loadRecipes(root, recipe);
  const answers = packAnswers(sourceFolders, foldersWithAnswers(sourceFolders));
  return { sourceFolders, waivers: waivers.concat(answers.waivers), findings: findings.concat(answers.findings) };
}

/** Like `loadSourceFolders`, but does not read the answers files. */
export function loadRecipes(root: string, recipe: Recipe): SourceFolders {
  const references = recipe.vendor.filter(({ path }) => path !== '.');
  const pack: SourceFolder = { root, prefix: '', recipeFile: RECIPE_FILE, references };
  const sourceFolders = [pack];
  const waivers = [recipeWaivers(pack, recipe.waivers)];
  const findings = wholePackVendorFindings(recipe);
  for (const [index, typed] of recipe.shared.entries()) {
    const named = typed.replaceAll('\\', '/');
    const folder = /^\.|\//.test(named) ? resolve(root, named) : installedPath(BUILT_IN_SKILLS, named);
    if (kindOf(join(folder, 'SKILL.md')) !== 'file') {
      const message = `shared skill "${typed}" was not found${didYouMean(named, listFolder(installedPath(BUILT_IN_SKILLS)))}`;
      findings.push(finding('source/shared-skill', RECIPE_FILE, { message, line: recipe.lineOf(['shared', index]) }));
      continue;
    }
    const prefix = `skills/${folder === resolve(root) ? rootSkillName(root, recipe) : basename(folder).normalize('NFC')}`;
    const { value, findings: faults } = loadSharedSkillRecipe(folder, prefix);
    findings.push(...faults);
    const skill: SourceFolder = {
      root: folder,
      prefix,
      recipeFile: SHARED_SKILL_FILE,
      references: value?.vendor ?? [],
    };
    sourceFolders.push(skill);
    waivers.push(recipeWaivers(skill, value?.waivers ?? []));
  }
  return { sourceFolders, waivers: waivers.flat(), findings };
}

function wholePackVendorFindings({ vendor, lineOf }: Recipe): RawFinding[] {
  const message = `"." names a whole shared skill in its ${SHARED_SKILL_FILE}; in ${RECIPE_FILE}, name a folder of the pack`;
  return vendor.flatMap(({ path }, index) =>
    path === '.'
      ? finding('source/invalid-recipe', RECIPE_FILE, { message, line: lineOf(['vendor', index, 'path']) })
      : [],
  );
}

/**
 * Adds the credentials of related Hermes profiles to `hygiene`, which holds the private values that the scrub searches
 * for. A profile is related if the pack or a shared skill was copied from it, if a shared skill lies inside it, or if
 * it is the pack's own folder. In that last case, no credentials are taken from settings files that belong to the pack,
 * because the scrub's ordinary rules check those files.
 */
export async function withProfiles(hygiene: Hygiene, sourceFolders: readonly SourceFolder[]): Promise<Hygiene> {
  const [pack, ...shared] = sourceFolders;
  const profiles = new Set([
    ...sourceFolders.flatMap(({ root }) => sourceProfiles(root)),
    ...shared.flatMap(({ root }) => profileAround(root, mayBeProfile) ?? []),
  ]);
  const own = pack && isLiveProfile(pack.root) ? [readProfileCredentials(pack.root, belongsToPack)] : [];
  const credentials = (
    await Promise.all([...own, ...[...profiles].map((root) => readProfileCredentials(root))])
  ).flat();
  if (credentials.length === 0) return hygiene;
  const context = withCredentials(hygiene.context, credentials);
  // The whole process shares one redactor, so from now on it masks these credentials in all output.
  redactor().know(context);
  return { ...hygiene, context };
}

function belongsToPack(path: string): boolean {
  return inLayout(path) || path.startsWith('.git') || /^(?:pack[._]|\.pack-|distribution\.yaml$)/.test(path);
}

/** The waivers of a pack.yaml or pack.skill.yaml, with their paths changed to those in the built pack. */
export function recipeWaivers({ root, prefix, recipeFile }: SourceFolder, entries: readonly StoredWaiver[]): Waiver[] {
  const file = { location: resolve(root, recipeFile), path: joinPath(prefix, recipeFile) };
  return entries.map((entry) =>
    movedWaiver({ ...entry, origin: { ...file, entry } }, (path) => joinPath(prefix, path)),
  );
}
