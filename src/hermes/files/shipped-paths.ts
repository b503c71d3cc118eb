import { groupBy } from '../../core/groups.js';
import { memoizedBriefly } from '../../core/memoized.js';
import { baseName, folderOf, foldPath } from '../../core/paths.js';
import type { Subject } from '../../core/subject.js';

/** Looks up whether a path ships, was left out or is vendored. Each index is built when it is first needed. */
export class ShippedPaths {
  /**
   * False for a plain folder. It has no release to leave files out of, and its links may lead to neighbouring folders.
   */
  readonly isPack: boolean;
  readonly #subject: Subject;
  readonly #leftOut: ReadonlyMap<string, string>;
  readonly #vendored: ReadonlyMap<string, string>;
  #byName: Map<string, string[]> | undefined;
  #folders: Set<string> | undefined;
  #byFoldedPath: Map<string, string> | undefined;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.isPack = subject.kind !== 'folder';
    this.#leftOut = new Map(subject.leftOut.map(({ path, reason }) => [path.replace(/\/$/, ''), reason]));
    this.#vendored = new Map(subject.record?.vendored.map(({ path }) => [path, path]));
  }

  hasFile(path: string): boolean {
    return this.#subject.tree.get(path) !== undefined;
  }

  hasFolder(path: string): boolean {
    this.#folders ??= foldersOf(this.#subject);
    return this.#folders.has(path);
  }

  isVendored(path: string): boolean {
    return atOrAbove(this.#vendored, path) !== undefined;
  }

  whyLeftOut(path: string): string | undefined {
    return atOrAbove(this.#leftOut, path);
  }

  /** The paths of the files that have this name. */
  withName(name: string): string[] {
    this.#byName ??= groupBy(
      this.#subject.tree.files.map(({ path }) => path),
      baseName,
    );
    return this.#byName.get(name) ?? [];
  }

  withOtherCase(path: string): string | undefined {
    this.#byFoldedPath ??= new Map(this.#subject.tree.files.map((file) => [foldPath(file.path), file.path]));
    return this.#byFoldedPath.get(foldPath(path));
  }
}

/** The checks share one instance, and so its indexes. */
export const shippedPathsOf: (subject: Subject) => ShippedPaths = memoizedBriefly(
  (subject) => new ShippedPaths(subject),
);

function foldersOf({ tree }: Subject): Set<string> {
  const folders = new Set(['']);
  for (const { path } of tree.files) {
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return folders;
}

function atOrAbove(entries: ReadonlyMap<string, string>, path: string): string | undefined {
  if (entries.size === 0 || path === '') return undefined;
  return entries.get(path) ?? atOrAbove(entries, folderOf(path));
}
