import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { LIMITS } from '../../core/limits.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { byteSize, decodeText } from '../../core/text.js';
import { isPrivateListName } from '../../core/unwanted.js';
import { environmentVariable } from '../../host/environment.js';
import { kindOf, listFolder, readBytes, sizeOf } from '../../host/files.js';
import { isTrackedByGit } from '../../host/git-queries.js';

import type { PrivateList } from './private-syntax.js';
import { parsePrivateList } from './private-syntax.js';

export interface LoadedList {
  list: PrivateList | undefined;
  findings: RawFinding[];
}

interface ListFile {
  location: string;
  /** The name under which findings refer to the file, since its real path may be private too. */
  label: string;
}

/**
 * Finds and parses every private list that applies: those around `roots`, PACK_PRIVATE_FILE and `--private`. A private
 * list is a file in which an author names what must never be published, such as clients.
 */
export function loadPrivateLists(roots: readonly string[], privateFile: string | undefined): Promise<LoadedList[]> {
  return Promise.all(listFiles(roots, privateFile).map(load));
}

/** The lists that apply to a folder, as paths relative to it. */
export function privateListsIn(root: string, privateFile: string | undefined): string[] {
  return listFiles([root], privateFile).map(({ location }) => relative(root, location).split(sep).join('/'));
}

/** The most general list comes first, so that a rewrite in a nearer list overrides it. */
function listFiles(roots: readonly string[], privateFile: string | undefined): ListFile[] {
  const files = [
    ...roots.flatMap((root) => listsAround(resolve(root))),
    ...named(environmentVariable('PACK_PRIVATE_FILE'), 'PACK_PRIVATE_FILE'),
    ...named(privateFile, '--private'),
  ];
  return [...new Map(files.map((file) => [file.location, file])).values()];
}

function named(path: string | undefined, label: string): ListFile[] {
  if (path === undefined) return [];
  if (['file', 'other'].includes(kindOf(path))) return [{ location: resolve(path), label }];
  // The value is not shown, because a pipeline may have put the list's content there instead of its path.
  throw new PackError('not-found', `${label} does not name a file`, 'Give the path of the private list.');
}

/** The lists in the folder itself, in any pack that contains it, and beside any packs/ folder that contains it. */
function listsAround(root: string): ListFile[] {
  let found = listsIn(root, '');
  for (let folder = root, up = '../'; dirname(folder) !== folder; folder = dirname(folder), up += '../') {
    const parent = dirname(folder);
    const applies = basename(folder) === 'packs' || kindOf(join(parent, RECIPE_FILE)) === 'file';
    if (applies) found = [...listsIn(parent, up), ...found];
  }
  return found;
}

function listsIn(folder: string, prefix: string): ListFile[] {
  const files = listFolder(folder)
    .filter(isPrivateListName)
    .map((name) => ({ location: join(folder, name), label: prefix + name }));
  return files.filter(({ location }) => kindOf(location) === 'file');
}

const piped = new Map<string, string>();

/** The text of a pipe is cached, because a pipe can be read only once, and --fix and sync open the pack twice. */
function listText(location: string): string {
  const text = piped.get(location) ?? decodeText(readBytes(location));
  if (kindOf(location) === 'other') piped.set(location, text);
  return text;
}

async function load({ location, label }: ListFile): Promise<LoadedList> {
  if (sizeOf(location) > LIMITS.yamlBytes) {
    const message = `the private list is over ${byteSize(LIMITS.yamlBytes)}`;
    return { list: undefined, findings: [finding('source/invalid-private-list', label, { message })] };
  }
  const tracked = isTrackedByGit(location);
  const { list, faults } = parsePrivateList(listText(location));
  const findings = faults.map((fault) => finding('source/invalid-private-list', label, fault));
  if (await tracked) findings.push(finding('source/private-list-tracked', label));
  return { list, findings };
}
