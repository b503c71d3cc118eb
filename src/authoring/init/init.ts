import { basename, join, resolve, sep } from 'node:path';
import { PackError } from '../../core/errors.js';
import type { CommonOptions, Outcome } from '../../core/outcome.js';
import { PRIVATE_FILE } from '../../core/recipe.js';
import type { LeftOut } from '../../core/subject.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { isProfileName } from '../../hermes/identity.check.js';
import { workingFolder } from '../../host/environment.js';
import { kindOf, realLocation } from '../../host/files.js';
import { entryAt } from '../../host/writer/disk.js';
import { applyChanges, createFolder, type FileChange } from '../../host/writer/writer.js';
import { isPack } from '../../pack/locate.js';
import { redactor } from '../../scrub/redactor.js';
import { copyProfile, type ProfileCopy } from '../profile/copy-profile.js';
import type { ProfileTerms } from '../profile/profile-terms.js';
import { locateProfile } from '../profile/read-profile.js';
import { reviewCopy } from '../profile/review-copy.js';
import type { Adoption } from './adopt.js';
import { adopt, profileNameFor } from './adopt.js';
import { starterFiles } from './starter-files.js';

export interface InitOptions extends CommonOptions {
  /** A Hermes profile: its name, its folder or its export. */
  from?: string;
  /** Copies only these of the profile's skills. */
  skill?: string[];
  description?: string;
  /** An SPDX licence expression. The default is the profile's own licence, or MIT if it has none. */
  license?: string;
  author?: string[];
}

/** The findings are those that a build of the new pack would report. */
export interface InitResult extends Outcome, Inventory {
  name: string;
  folder: string;
  /** The argument that other commands take as `<pack>` to find this pack. */
  pack: string;
  /** The folder already existed, and was made into a pack by adding a pack.yaml. */
  adopted?: true;
}

interface Inventory {
  files: string[];
  /** The skills that were copied, and where each one came from. */
  skills: { path: string; origin: 'own' | 'hermes' | 'hub' }[];
  /** The environment variables that pack.yaml declares. */
  variables: string[];
  /** What was not copied from the profile, and why. */
  leftOut: LeftOut[];
}

/**
 * `pack init`: creates a pack, either from the starter files or from a Hermes profile. A name creates `packs/<name>`,
 * and a path creates that folder. If the folder exists and is a distribution or holds skills, a pack.yaml is added to
 * it.
 */
export async function init(nameOrFolder: string, options: InitOptions = {}): Promise<InitResult> {
  const { from, skill, description, author = [], strict } = options;
  if (from === undefined && skill) throw new PackError('usage', '--skill chooses from a profile, so it needs --from');
  const isAdoptable = from === undefined && kindOf(nameOrFolder) === 'folder' && !isPack(nameOrFolder);
  const adoption =
    isAdoptable && (await adopt(nameOrFolder, { description, license: options.license, authors: options.author }));
  if (adoption) return adoptInPlace(nameOrFolder, adoption, options);
  const { name, folder } = placeFor(nameOrFolder);
  if (from !== undefined) refuseInside(folder, locateProfile(from));
  const copy = from === undefined ? undefined : await copyProfile(from, skill ?? [], [name, ...author].join('\n'));
  const license = options.license ?? copy?.legal.license ?? 'MIT';
  const authors = authorsOf(name, author, copy?.legal);
  const starter = starterFiles(folder, { name, description, license, authors }, copy);
  const { files } = new FileTree([...starter, ...(copy?.files ?? [])]);
  await createFolder(folder, files.map(newFile));
  copy?.rememberFor(folder);
  const outcome = await reviewCopy(folder, {
    credentials: copy?.credentials ?? [],
    findings: copy?.findings ?? [],
    strict,
  });
  return {
    ...outcome,
    name,
    folder: redactor().location(folder),
    pack: redactor().location(nameOrFolder),
    ...inventory(files, copy),
  };
}

async function adoptInPlace(root: string, { name, files }: Adoption, { strict }: InitOptions): Promise<InitResult> {
  await applyChanges(root, files.map(newFile));
  const outcome = await reviewCopy(root, { credentials: [], findings: [], strict });
  const folder = redactor().location(root);
  return { ...outcome, name, folder, pack: folder, adopted: true, ...inventory(files, undefined) };
}

/**
 * The copyright holders that a profile came with are never dropped. They are listed among the authors, unless the user
 * gave authors and a copied licence text already names the holders.
 */
function authorsOf(name: string, given: readonly string[], legal: ProfileTerms | undefined): string[] {
  const inherited = given.length > 0 && legal?.holdersInText ? [] : (legal?.holders ?? []);
  const authors = [...new Set([...inherited, ...given])];
  return authors.length > 0 ? authors : [`The ${titleOf(name)} authors`];
}

function titleOf(name: string): string {
  return name
    .replace(/[-_]+/g, ' ')
    .replace(/\b[a-z]/g, (letter) => letter.toUpperCase())
    .trim();
}

function inventory(files: readonly PackFile[], copy: ProfileCopy | undefined): Inventory {
  return {
    files: files.map(({ path }) => path),
    skills: (copy?.skills ?? []).map((skill) => ({ path: skill.folder, origin: skill.origin?.from ?? 'own' })),
    variables: (copy?.env ?? []).map((variable) => variable.name),
    leftOut: copy?.leftOut ?? [],
  };
}

function newFile({ path, bytes, executable }: PackFile): FileChange {
  return { path, after: bytes, mode: path === PRIVATE_FILE ? 0o600 : executable ? 0o777 : 0o666 };
}

const WORKSPACE = 'packs';

/** Chooses the new pack's folder. It must not exist yet, and other commands must find it by the name that was typed. */
export function placeFor(typed: string): { name: string; folder: string } {
  const isPath = /[\\/]|^\.\.?$/.test(typed);
  const name = isPath ? basename(resolve(typed)) : typed;
  const folder = isPath || basename(workingFolder()) === WORKSPACE ? typed : join(WORKSPACE, name);
  // Commands look in ./<name> first, so a pack there would be built instead of the new one.
  const taken = entryAt(folder) ? folder : isPack(typed) ? typed : undefined;
  if (taken)
    throw new PackError(
      'conflict',
      `${taken} already exists`,
      'Choose another name, or update a copy of a profile with `pack sync`.',
    );
  if (!isProfileName(name) || name !== name.trim().toLowerCase()) throw badName(name);
  return { name, folder };
}

function badName(name: string): PackError {
  return new PackError(
    'usage',
    profileNameFor(name) === `${name}-agent`
      ? `Hermes reserves the name "${name}"`
      : 'a name must have 1 to 64 characters from a-z, 0-9, "_" and "-", and start with a letter or digit',
    `Try ${profileNameFor(name)}.`,
  );
}

export function refuseInside(folder: string, profile: string): void {
  if (!realLocation(folder).startsWith(realLocation(profile) + sep)) return;
  throw new PackError('conflict', 'the pack would be written inside the profile', 'Run this from a folder outside it.');
}
