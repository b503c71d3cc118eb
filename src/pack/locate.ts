import { basename, dirname, join, resolve } from 'node:path';
import { PackError } from '../core/errors.js';
import { RECIPE_FILE } from '../core/recipe.js';
import { didYouMean } from '../core/suggest.js';
import { shellWord } from '../core/text.js';
import { kindOf, listFolder, readBytes } from '../host/files.js';
import { installedPath } from '../host/installation.js';
import { DISTRIBUTION_PATH } from './assemble/distribution.js';

const WORKSPACE = 'packs';
const MISNAMED = /^pack\.ya?ml(?:\.txt)?$/i;

export interface PackLocation {
  root: string;
  /** The pack is a sample that comes with the tool, so nothing may be written to it. */
  sample: boolean;
  /** The folder has a distribution.yaml and no pack.yaml. */
  distribution?: boolean;
}

export function isDistribution(folder: string): boolean {
  return !isPack(folder) && kindOf(join(folder, DISTRIBUTION_PATH)) === 'file';
}

export function isPack(folder: string): boolean {
  return kindOf(join(folder, RECIPE_FILE)) === 'file';
}

/** The nearest folder, from this one up, that holds a file of this name. */
export function nearestWith(name: string, folder: string): string | undefined {
  if (kindOf(join(folder, name)) === 'file') return join(folder);
  return dirname(resolve(folder)) === resolve(folder) ? undefined : nearestWith(name, join(folder, '..'));
}

function packNamesIn(folder: string): string[] {
  return listFolder(folder).filter((name) => isPack(join(folder, name)));
}

/** The folders of every pack in the working folder's `packs/`. */
export function workspacePacks(): string[] {
  return packNamesIn(WORKSPACE).map((name) => `${WORKSPACE}/${name}`);
}

/** Folders under `packs/` that look like a pack, but whose pack.yaml is missing or misnamed. */
export function unfinishedPacks(): string[] {
  return listFolder(WORKSPACE)
    .map((name) => `${WORKSPACE}/${name}`)
    .filter(
      (folder) => !isPack(folder) && listFolder(folder).some((name) => MISNAMED.test(name) || name === 'SOUL.md'),
    );
}

/**
 * Where packs are looked up by name. The samples are used only if there is no `packs/` folder, so that a sample is
 * never mistaken for the user's own pack.
 */
function namedPacks(): { folder: string; sample: boolean } {
  const sample = kindOf(WORKSPACE) !== 'folder';
  return { folder: sample ? installedPath(WORKSPACE) : WORKSPACE, sample };
}

/** Finds a pack by its folder, or by its name under `packs/` or among the samples. Undefined if there is none. */
export function findPack(nameOrFolder: string): PackLocation | undefined {
  if (isPack(nameOrFolder)) return { root: nameOrFolder, sample: false };
  const { folder, sample } = namedPacks();
  const name = packNamesIn(folder).find((known) => known === nameOrFolder);
  if (name === undefined || (sample && kindOf(nameOrFolder) === 'folder')) return undefined;
  return { root: join(folder, name), sample };
}

/** Finds a pack, or a Hermes distribution that has no pack.yaml. */
export function locateSource(nameOrFolder: string): PackLocation {
  return isDistribution(nameOrFolder)
    ? { root: nameOrFolder, sample: false, distribution: true }
    : locatePack(nameOrFolder);
}

/** Like `findPack`, but also accepts the path of a pack.yaml, and throws an error with a hint if there is no pack. */
export function locatePack(nameOrFolder: string): PackLocation {
  const isRecipe = basename(nameOrFolder) === RECIPE_FILE && kindOf(nameOrFolder) === 'file';
  const location = findPack(isRecipe ? dirname(nameOrFolder) : nameOrFolder);
  if (location) return location;
  const hint = `Give a folder with a ${RECIPE_FILE} or a name under ${WORKSPACE}/, or start a pack with \`pack init <name>\`.`;
  if (kindOf(nameOrFolder) === 'folder') {
    const misnamed = listFolder(nameOrFolder).find((name) => MISNAMED.test(name));
    throw new PackError(
      'not-found',
      `${nameOrFolder} has no ${RECIPE_FILE}`,
      misnamed
        ? `Rename ${misnamed} to ${RECIPE_FILE}.`
        : `\`pack init ${shellWord(nameOrFolder)}\` writes one for a distribution or a folder of skills.`,
    );
  }
  const isSample = packNamesIn(installedPath(WORKSPACE)).includes(nameOrFolder);
  throw new PackError(
    'not-found',
    `no such pack: ${nameOrFolder}${didYouMean(nameOrFolder, packNamesIn(namedPacks().folder))}`,
    isSample ? `The sample of that name is found only from a folder that has no ${WORKSPACE}/.` : hint,
  );
}

export function refuseSample(location: { sample: boolean } | undefined): void {
  if (!location?.sample) return;
  throw new PackError(
    'conflict',
    'this pack is a sample that ships with the tool, so it cannot be changed',
    'Start your own with `pack init <name>`.',
  );
}

/** The text of pack.yaml with any BOM kept, so that an edit preserves it. */
export function recipeAsTyped(root: string): string {
  return readBytes(join(root, RECIPE_FILE)).toString();
}
