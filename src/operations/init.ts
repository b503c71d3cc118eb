import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { stringify } from 'yaml';
import { render } from '../assemble/render.js';
import { isProfileName } from '../hermes/identity.js';
import { createFolder, isTaken, realLocation } from '../host/edit-folder.js';
import { workingFolder } from '../host/environment.js';
import { kindOf, readText } from '../host/files.js';
import { installedPath } from '../host/installation.js';
import { PackError } from '../model/errors.js';
import type { Outcome, Strictness } from '../model/outcome.js';
import { PRIVATE_FILE, RECIPE_FILE } from '../model/recipe.js';
import type { LeftOut } from '../model/subject.js';
import { FileTree, type PackFile, textFile } from '../model/tree.js';
import { appendToList } from '../source/edit-recipe.js';
import { isPack } from '../source/locate.js';
import { copyProfile, type ProfileCopy } from './profile/copy-profile.js';
import { locateProfile } from './profile/read-profile.js';
import { reviewCopy } from './profile/review-copy.js';

export interface InitOptions extends Strictness {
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
export interface InitResult extends Outcome {
  name: string;
  folder: string;
  /** What to give other commands as `<pack>`. */
  pack: string;
  files: string[];
  /** The skills that were copied, and whose they are. */
  skills: { path: string; origin: 'own' | 'hermes' | 'hub' }[];
  /** The environment variables that pack.yaml declares. */
  variables: string[];
  /** What stays in the profile, and why. */
  leftOut: LeftOut[];
}

const WORKSPACE = 'packs';
const SCHEMA = 'schemas/pack.schema.json';
const SCHEMA_COPY = '.pack.schema.json';

/** Writes `packs/<name>`; given a path, that folder. */
export async function init(nameOrFolder: string, options: InitOptions = {}): Promise<InitResult> {
  const { name, folder, pack } = placeFor(nameOrFolder);
  if (options.from === undefined && options.skill)
    throw new PackError('--skill chooses from a profile, so it needs --from');
  if (options.from !== undefined) refuseInside(folder, locateProfile(options.from));
  const authors = options.author ?? [`The ${name} authors`];
  const copy =
    options.from === undefined
      ? undefined
      : await copyProfile(options.from, options.skill ?? [], [name, ...authors].join('\n'));
  const tree = new FileTree([
    ...starterFiles(name, folder, { ...options, author: authors }, copy),
    ...(copy?.files ?? []),
  ]);
  createFolder(folder, tree.files.map(withMode));
  const mask = copy?.scanner.mask ?? String;
  return {
    ...(await reviewCopy(folder, {
      credentials: copy?.credentials ?? [],
      findings: copy?.findings ?? [],
      strict: options.strict,
    })),
    name,
    folder,
    pack,
    files: tree.files.map(({ path }) => mask(path)),
    skills: (copy?.skills ?? []).map((skill) => ({ path: mask(skill.folder), origin: skill.origin?.from ?? 'own' })),
    variables: (copy?.env ?? []).map((variable) => mask(variable.name)),
    leftOut: (copy?.leftOut ?? []).map(({ path, reason }) => ({ path: mask(path), reason })),
  };
}

function placeFor(typed: string): Pick<InitResult, 'name' | 'folder' | 'pack'> {
  const isPath = /[\\/]|^\.\.?$/.test(typed);
  const name = isPath ? basename(resolve(typed)) : typed;
  const folder = isPath || basename(workingFolder()) === WORKSPACE ? typed : join(WORKSPACE, name);
  // A pack in ./<name> would be found first, and built instead of the new one.
  const taken = isTaken(folder) ? folder : isPack(typed) ? typed : undefined;
  if (taken)
    throw new PackError(
      `${taken} already exists`,
      'Choose another name, or update a copy of a profile with `pack sync`.',
    );
  if (!isProfileName(name) || name !== name.trim().toLowerCase()) throw badName(name);
  return { name, folder, pack: typed };
}

function badName(name: string): PackError {
  const plain = name
    .toLowerCase()
    .replace(/[^a-z\d_]+/g, '-')
    .replace(/^[-_]+|-$/g, '')
    .slice(0, 58);
  return new PackError(
    plain === name && name !== ''
      ? `Hermes reserves the name "${name}"`
      : 'a name is 1 to 64 of a-z, 0-9, "_" and "-", starting with a letter or digit',
    `Try ${isProfileName(plain) ? plain : `${plain || 'my'}-agent`}.`,
  );
}

function refuseInside(folder: string, profile: string): void {
  if (!realLocation(folder).startsWith(realLocation(profile) + sep)) return;
  throw new PackError('the pack would be written inside the profile', 'Run this from a folder outside it.');
}

function starterFiles(name: string, folder: string, options: InitOptions, copy: ProfileCopy | undefined): PackFile[] {
  const starter = (template: string, path = template): PackFile => textFile(path, render(`starter/${template}`, {}));
  const installedSchema = schemaInProject(folder);
  const profiles =
    copy?.description && copy.scanner.mask(copy.description) === copy.description ? copy.description : undefined;
  const recipe = render('starter/recipe.yaml', {
    schema: installedSchema ?? `./${SCHEMA_COPY}`,
    name: yamlValue(name),
    description: yamlValue((options.description ?? profiles ?? `The ${name} agent.`).replace(/\s+/g, ' ')),
    license: yamlValue(options.license ?? 'MIT'),
    authors: yamlValue(options.author),
    fromProfile: copy !== undefined,
  });
  return [
    textFile(RECIPE_FILE, appendToList(appendToList(recipe, 'env', copy?.env ?? []), 'vendor', copy?.vendor ?? [])),
    starter('SOUL.md'),
    // npm leaves files with these names out of a package.
    starter('gitignore', '.gitignore'),
    starter('gitattributes', '.gitattributes'),
    ...(copy ? [] : [starter('first-task.md', 'skills/first-task/SKILL.md')]),
    ...(installedSchema ? [] : [textFile(SCHEMA_COPY, readText(installedPath(SCHEMA)))]),
  ];
}

function yamlValue(value: unknown): string {
  return stringify(value, {
    lineWidth: 0,
    blockQuote: false,
    collectionStyle: 'flow',
    flowCollectionPadding: false,
  }).trimEnd();
}

/** The project's own install stays current. A global one would put a machine's path into pack.yaml. */
function schemaInProject(folder: string): string | undefined {
  const schema = resolve('node_modules/packwright', SCHEMA);
  const isInProject = !relative('.', dirname(resolve(folder))).startsWith('..');
  return isInProject && kindOf(schema) === 'file' ? relative(folder, schema).split(sep).join('/') : undefined;
}

function withMode(file: PackFile): PackFile & { mode: number } {
  return { ...file, mode: file.path === PRIVATE_FILE ? 0o600 : file.executable ? 0o777 : 0o666 };
}
