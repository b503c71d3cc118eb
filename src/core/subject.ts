import type { LineFinder } from './recipe.js';
import type { PackRecord } from './record.js';
import type { FileTree, PackFile } from './tree.js';

export interface LeftOut {
  /** A folder's path ends with "/". */
  path: string;
  reason: string;
}

/**
 * The input of the checks: the files of a pack's source, an archive or a plain folder, and what is known about them.
 */
export interface Subject {
  kind: 'pack' | 'archive' | 'folder';
  /** The folder's own name, or the archive's top folder. */
  name: string;
  /** For a pack, what would ship, generated files included. */
  tree: FileTree;
  /** Absent for a plain folder and for an archive without a manifest. */
  record?: PackRecord | undefined;
  /** Finds the line in pack.yaml for a field of `record`. It is set only for a pack's source. */
  recipeLine?: LineFinder;
  /** The lock files that skill installers left in a pack's source, including those that do not ship. */
  installerLocks?: FileTree;
  /** Licence files that apply to shipped files, but are themselves excluded by pack.yaml or ignored by git. */
  withheldTerms?: readonly PackFile[];
  /**
   * Licence files and other licence statements in the folders above a pack. Each path is relative to the file's own
   * folder.
   */
  termsAbove?: readonly PackFile[];
  /** What lies in the source but does not ship. */
  leftOut: readonly LeftOut[];
  /**
   * Whether a path exists in a pack's source. `leftOut` cannot tell, because it does not list the files inside a
   * folder.
   */
  inSource?: (path: string) => boolean;
}
