import { dirname, join, resolve } from 'node:path';
import { baseName, isUnder, joinPath } from '../../core/paths.js';
import type { PinHolder } from '../../core/recipe.js';
import type { VendoredRecord } from '../../core/record.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { kindOf, listFolder } from '../../host/files.js';
import { installedPath } from '../../host/installation.js';
import { annotatedFolder, isLicenseName, isPooled, SIDECAR } from '../../license/file-names.js';
import { statesTerms } from '../../license/stating-files.js';
import { repositoryTop } from '../git/listing.js';
import { isInside } from '../open/places.js';
import { candidatesAt, readOnly } from './left-out.js';

/**
 * The folders above a pack or a shared skill that belong to its project, nearest first. They end at the top of its
 * repository or of its installed package. Without either, they end at the first folder that also holds the pack.
 */
export function foldersAbove({ root }: PinHolder, pack: string): string[] {
  if (isInside(installedPath('templates'), root) || isInside(installedPath('packs'), root)) return [];
  const top = repositoryTop(resolve(root));
  const isLast = (folder: string): boolean =>
    /[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^@\\/]+$/.test(folder) ||
    (top === undefined ? isInside(folder, pack) : folder === top) ||
    folder === dirname(folder);
  const folders: string[] = [];
  for (let at = resolve(root); !isLast(at); at = dirname(at)) folders.push(dirname(at));
  return folders;
}

interface Shipped {
  files: readonly PackFile[];
  vendored: readonly VendoredRecord[];
  /** What pack.yaml declares. */
  license: string;
}

/**
 * A shared skill leaves behind the folders above it, such as a plugin's or another repository's, and their licence is
 * still its own. So the nearest one ships inside the skill. The folders that hold the pack are the pack's own project,
 * for which pack.yaml speaks.
 */
export function inheritedTerms(
  [pack, ...skills]: readonly PinHolder[],
  { files, vendored, license }: Shipped,
): PackFile[] {
  // A skill that is recorded whole has its licence in the record.
  const unrecorded = skills.filter(({ prefix }) => !vendored.some(({ path }) => isUnder(`${prefix}/`, path)));
  if (pack === undefined || unrecorded.length === 0) return [];
  const shipped = new FileTree(files);
  return unrecorded.flatMap((skill) => termsAbove(skill, pack.root, shipped, license));
}

function termsAbove(skill: PinHolder, pack: string, shipped: FileTree, declared: string): PackFile[] {
  const isLicense = ({ path }: PackFile): boolean => isLicenseName(baseName(path));
  const own = shipped.under(skill.prefix).filter(({ path }) => path === joinPath(skill.prefix, baseName(path)));
  const inherited = new Map<string, PackFile>();
  for (const folder of foldersAbove(skill, pack).filter((each) => !isInside(each, pack))) {
    if ([...own, ...inherited.values()].some(isLicense)) break;
    for (const file of statementsIn(folder, declared)) {
      const path = joinPath(skill.prefix, file.path);
      const isKnown = inherited.has(path) || shipped.get(path) || shipped.get(file.path)?.bytes.equals(file.bytes);
      if (!isKnown) inherited.set(path, { ...file, path });
    }
  }
  return [...inherited.values()];
}

/** What a REUSE project says goes by path, so it is carried in another way. */
function statementsIn(folder: string, declared: string): PackFile[] {
  const paths = listFolder(folder)
    .flatMap((name) => candidatesAt(folder, kindOf(join(folder, name)) === 'folder' ? `${name}/` : name))
    .filter((path) => !path.endsWith(SIDECAR) && !isPooled(path) && annotatedFolder(path) === undefined);
  return readOnly(folder, paths).files.filter((file) => statesTerms(file, declared));
}
