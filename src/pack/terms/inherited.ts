import { dirname, join, resolve } from 'node:path';
import { baseName, folderOf, isUnder, joinPath } from '../../core/paths.js';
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
export function foldersAbove({ root }: Pick<PinHolder, 'root'>, pack: string): string[] {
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
  if (hasLicense(shipped, skill.prefix)) return [];
  const inherited = new Map<string, PackFile>();
  const folders = foldersAbove(skill, pack).filter((each) => !isInside(each, pack));
  for (const file of nearestStatements(folders, declared)) {
    const own = joinPath(skill.prefix, file.path);
    if ([own, file.path].some((path) => shipped.get(path)?.bytes.equals(file.bytes))) continue;
    // A project's README must not pass for the skill's.
    const path = joinPath(skill.prefix, file.path.replace(/^readme/i, '$&-project'));
    if (!inherited.has(path) && !shipped.get(path)) inherited.set(path, { ...file, path });
  }
  return [...inherited.values()];
}

/**
 * What the folders that hold the pack say, if the pack or a shared skill beside it has no licence file of its own. They
 * may be about the rest of the repository, so they are compared with pack.yaml and not copied.
 */
export function termsAbovePack(holders: readonly PinHolder[], shipped: FileTree, declared: string): PackFile[] {
  const root = holders[0]?.root ?? '.';
  const bare = holders.filter(
    (holder) => (holder.prefix === '' || !isInside(root, holder.root)) && !hasLicense(shipped, holder.prefix),
  );
  const reached = new Set(bare.flatMap((holder) => foldersAbove(holder, root)));
  const folders = foldersAbove({ root }, root).filter((folder) => reached.has(folder));
  return nearestStatements(folders, declared);
}

function hasLicense(shipped: FileTree, folder: string): boolean {
  return shipped.under(folder).some(({ path }) => folderOf(path) === folder && isLicenseName(baseName(path)));
}

/** Those of each folder in turn, up to the first that has a licence file. */
function nearestStatements(folders: readonly string[], declared: string): PackFile[] {
  const found: PackFile[] = [];
  for (const folder of folders) {
    found.push(...statementsIn(folder, declared));
    if (found.some(({ path }) => isLicenseName(baseName(path)))) break;
  }
  return found;
}

/** What a REUSE project says goes by path, so it is carried in another way. */
function statementsIn(folder: string, declared: string): PackFile[] {
  const paths = listFolder(folder)
    .flatMap((name) => candidatesAt(folder, kindOf(join(folder, name)) === 'folder' ? `${name}/` : name))
    .filter((path) => !path.endsWith(SIDECAR) && !isPooled(path) && annotatedFolder(path) === undefined);
  return readOnly(folder, paths).files.filter((file) => statesTerms(file, declared));
}
