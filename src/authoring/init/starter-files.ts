import { dirname, relative, resolve, sep } from 'node:path';
import { RECIPE_FILE } from '../../core/recipe.js';
import { type PackFile, textFile } from '../../core/tree.js';
import { appendToList, stringify } from '../../core/yaml-edit.js';
import { kindOf, readText } from '../../host/files.js';
import { installedPath } from '../../host/installation.js';
import { render } from '../../pack/assemble/render.js';
import { inLayout } from '../../pack/layout.js';
import type { ProfileCopy } from '../profile/copy-profile.js';

export interface Identity {
  name: string;
  description: string | undefined;
  license: string;
  authors: string[];
}

const SCHEMA = 'schemas/pack.schema.json';
const SCHEMA_COPY = '.pack.schema.json';

/** The files of a new pack, from templates/starter. A pack that is copied from a profile gets no sample skill. */
export function starterFiles(folder: string, identity: Identity, copy: ProfileCopy | undefined): PackFile[] {
  const starter = (template: string, path = template): PackFile => textFile(path, render(`starter/${template}`, {}));
  const installedSchema = schemaInProject(folder);
  return [
    textFile(RECIPE_FILE, recipe(identity, installedSchema ?? `./${SCHEMA_COPY}`, copy)),
    starter('SOUL.md'),
    // The template has no leading dot, because npm leaves files named .gitignore out of a package.
    starter('gitignore', '.gitignore'),
    starter('gitattributes', '.gitattributes'),
    ...(copy ? [] : [starter('first-task.md', 'skills/first-task/SKILL.md')]),
    ...(installedSchema ? [] : [textFile(SCHEMA_COPY, readText(installedPath(SCHEMA)))]),
  ];
}

function recipe(
  { name, description, license, authors }: Identity,
  schema: string,
  copy: ProfileCopy | undefined,
): string {
  const text = render('starter/recipe.yaml', {
    schema,
    name: yamlValue(name),
    description: yamlValue((description ?? copy?.description ?? `The ${name} agent.`).replace(/\s+/g, ' ')),
    license: yamlValue(license),
    authors: yamlValue(authors),
    fromProfile: copy !== undefined,
  });
  const legalFilesToInclude = copy?.legal.files.map(({ path }) => path).filter((path) => !inLayout(path)) ?? [];
  const lists = Object.entries<readonly unknown[]>({
    include: legalFilesToInclude,
    env: copy?.env ?? [],
    vendor: copy?.vendor ?? [],
  });
  return lists.reduce((written, [key, items]) => appendToList(written, key, items), text);
}

function yamlValue(value: unknown): string {
  return stringify(value, {
    lineWidth: 0,
    blockQuote: false,
    collectionStyle: 'flow',
    flowCollectionPadding: false,
  }).trimEnd();
}

/**
 * The path of the pack.yaml schema in the project's own node_modules, which is updated with the tool. A global install
 * is not used, because its path would only be valid on this machine.
 */
function schemaInProject(folder: string): string | undefined {
  const schema = resolve('node_modules/packwright', SCHEMA);
  const isInProject = !relative('.', dirname(resolve(folder))).startsWith('..');
  return isInProject && kindOf(schema) === 'file' ? relative(folder, schema).split(sep).join('/') : undefined;
}
