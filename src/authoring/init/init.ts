import { PackError } from '../../core/errors.js';
import type { CommonOptions, Outcome } from '../../core/outcome.js';
import { PRIVATE_FILE } from '../../core/recipe.js';
import type { LeftOut } from '../../core/subject.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { createFolder, type FileChange } from '../../host/writer/writer.js';
import { redactor } from '../../scrub/redactor.js';
import { copyProfile, type ProfileCopy } from '../profile/copy-profile.js';
import { locateProfile } from '../profile/read-profile.js';
import { reviewCopy } from '../profile/review-copy.js';
import { placeFor, refuseInside } from './place.js';
import { starterFiles } from './starter-files.js';

export interface InitOptions extends CommonOptions {
  /** A Hermes profile: its name, its folder or its export. */
  from?: string;
  /** Takes only these of the profile's skills. */
  skill?: string[];
  description?: string;
  /** An SPDX expression; MIT if absent. */
  license?: string;
  author?: string[];
}

/** The findings are what a build would report now. */
export interface InitResult extends Outcome, Inventory {
  name: string;
  folder: string;
  /** What to give other commands as `<pack>`. */
  pack: string;
}

interface Inventory {
  files: string[];
  /** The skills that were copied, and whose they are. */
  skills: { path: string; origin: 'own' | 'hermes' | 'hub' }[];
  /** The environment variables that pack.yaml declares. */
  variables: string[];
  /** What stays in the profile, and why. */
  leftOut: LeftOut[];
}

/** Starts a pack, empty or from a Hermes profile, in `packs/<name>`; given a path, in that folder. */
export async function init(nameOrFolder: string, options: InitOptions = {}): Promise<InitResult> {
  const { name, folder } = placeFor(nameOrFolder);
  const {
    from,
    skill,
    description,
    license = 'MIT',
    author: authors = [`The ${titleOf(name)} authors`],
    strict,
  } = options;
  if (from === undefined && skill) throw new PackError('usage', '--skill chooses from a profile, so it needs --from');
  if (from !== undefined) refuseInside(folder, locateProfile(from));
  const copy = from === undefined ? undefined : await copyProfile(from, skill ?? [], [name, ...authors].join('\n'));
  const starter = starterFiles(folder, { name, description, license, authors }, copy);
  const { files } = new FileTree([...starter, ...(copy?.files ?? [])]);
  await createFolder(folder, files.map(newFile));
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
