import type { LineFinder } from './recipe.js';
import type { PackRecord } from './record.js';
import type { FileTree, PackFile } from './tree.js';

export interface LeftOut {
  /** A folder's path ends with "/". */
  path: string;
  reason: string;
}

/** What the checks look at. */
export interface Subject {
  kind: 'pack' | 'archive' | 'folder';
  /** The folder's own name, or the archive's top folder. */
  name: string;
  /** For a pack, what would ship, generated files included. */
  tree: FileTree;
  /** Absent for a plain folder and for an archive without a manifest. */
  record?: PackRecord | undefined;
  /** Where pack.yaml gives each part of the record; only a pack's source has it. */
  recipeLine?: LineFinder;
  /** The locks of skill installers in a pack's source, those that do not ship included. */
  installerLocks?: FileTree;
  /** The files that state the terms of what ships, and that pack.yaml excludes or git ignores. */
  withheldTerms?: readonly PackFile[];
  /** The licence files and other statements in the folders above a pack, each by its path from its own folder. */
  termsAbove?: readonly PackFile[];
  /** What lies in the source but does not ship. */
  leftOut: readonly LeftOut[];
  /** Whether a path names something in a pack's source. Folders that are left out are not read, so only this can tell. */
  inSource?: (path: string) => boolean;
}
