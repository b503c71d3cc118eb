import { dirname, join, resolve } from 'node:path';
import { baseName, folderOf, isUnder, joinPath } from '../../core/paths.js';
import type { SourceFolder } from '../../core/recipe.js';
import type { VendoredRecord } from '../../core/record.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { kindOf, listFolder } from '../../host/files.js';
import { installedPath } from '../../host/installation.js';
import { readNamed } from '../../host/read-named.js';
import { annotatedFolder, isInLicensesFolder, isLicenseName, SIDECAR } from '../../license/file-names.js';
import { statesTerms } from '../../license/stating-files.js';
import { repositoryTop } from '../git/listing.js';
import { isInside } from '../open/places.js';
import { candidatesAt } from './left-out.js';

/**
 * The parent folders that belong to the same project as a pack or shared skill, nearest first. They end at the top of
 * its repository or installed package. If it is in neither, they end at the first folder that also contains the pack.
 */
export function foldersAbove({ root }: Pick<SourceFolder, 'root'>, pack: string): string[] {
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
 * The licence files that shared skills inherit. A skill ships without its parent folders, such as a plugin's or another
 * repository's, but their licence still applies to it. So the nearest licence is copied into the skill. Folders that
 * also contain the pack are skipped, because pack.yaml declares their licence.
 */
export function inheritedTerms(
  [pack, ...skills]: readonly SourceFolder[],
  { files, vendored, license }: Shipped,
): PackFile[] {
  // A skill that is vendored as a whole already has its licence in the vendored record.
  const unrecorded = skills.filter(({ prefix }) => !vendored.some(({ path }) => isUnder(`${prefix}/`, path)));
  if (pack === undefined || unrecorded.length === 0) return [];
  const shipped = new FileTree(files);
  return unrecorded.flatMap((skill) => termsAbove(skill, pack.root, shipped, license));
}

function termsAbove(skill: SourceFolder, pack: string, shipped: FileTree, declared: string): PackFile[] {
  if (hasLicense(shipped, skill.prefix)) return [];
  const inherited = new Map<string, PackFile>();
  const folders = foldersAbove(skill, pack).filter((each) => !isInside(each, pack));
  for (const file of nearestStatements(folders, declared)) {
    const own = joinPath(skill.prefix, file.path);
    if ([own, file.path].some((path) => shipped.get(path)?.bytes.equals(file.bytes))) continue;
    // The project's README is renamed, so that it is not mistaken for the skill's own.
    const path = joinPath(skill.prefix, file.path.replace(/^readme/i, '$&-project'));
    if (!inherited.has(path) && !shipped.get(path)) inherited.set(path, { ...file, path });
  }
  return [...inherited.values()];
}

/**
 * The licence statements in the folders above the pack. They matter if the pack, or a shared skill beside it, has no
 * licence file of its own. They may be about other parts of the repository, so they are only compared with pack.yaml,
 * not copied.
 */
export function termsAbovePack(
  sourceFolders: readonly SourceFolder[],
  shipped: FileTree,
  declared: string,
): PackFile[] {
  const root = sourceFolders[0]?.root ?? '.';
  const bare = sourceFolders.filter(
    (sourceFolder) =>
      (sourceFolder.prefix === '' || !isInside(root, sourceFolder.root)) && !hasLicense(shipped, sourceFolder.prefix),
  );
  const reached = new Set(bare.flatMap((sourceFolder) => foldersAbove(sourceFolder, root)));
  const folders = foldersAbove({ root }, root).filter((folder) => reached.has(folder));
  return nearestStatements(folders, declared);
}

function hasLicense(shipped: FileTree, folder: string): boolean {
  return shipped.under(folder).some(({ path }) => folderOf(path) === folder && isLicenseName(baseName(path)));
}

/** Collects the licence statements of each folder in turn, and stops after the first folder with a licence file. */
function nearestStatements(folders: readonly string[], declared: string): PackFile[] {
  const found: PackFile[] = [];
  for (const folder of folders) {
    found.push(...statementsIn(folder, declared));
    if (found.some(({ path }) => isLicenseName(baseName(path)))) break;
  }
  return found;
}

/**
 * The licence statements in one folder. REUSE files are skipped, because they refer to paths and annotations.ts handles
 * them.
 */
function statementsIn(folder: string, declared: string): PackFile[] {
  const paths = listFolder(folder)
    .flatMap((name) => candidatesAt(folder, kindOf(join(folder, name)) === 'folder' ? `${name}/` : name))
    .filter((path) => !path.endsWith(SIDECAR) && !isInLicensesFolder(path) && annotatedFolder(path) === undefined);
  return readNamed(folder, paths).files.filter((file) => statesTerms(file, declared));
}
