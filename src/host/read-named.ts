import { folderOf, lineage } from '../core/paths.js';
import { type FolderContents, type ReadOptions, readFolder } from './read-folder.js';

/** Reads only these files of a folder, within the size limits and without following links. */
export function readNamed(
  root: string,
  paths: readonly string[],
  { modes }: Pick<ReadOptions, 'modes'> = {},
): FolderContents {
  const [files, folders] = [new Set(paths), new Set(paths.flatMap((path) => lineage(folderOf(path))))];
  return readFolder(root, { modes, wanted: ({ path, kind }) => (kind === 'folder' ? folders : files).has(path) });
}
