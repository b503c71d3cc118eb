/** The folder being looked at. Paths are relative, with "/". */
export interface Project {
  has(path: string): boolean;
  /** Undefined unless it is a regular file. Of a large file, the start. */
  text(path: string): string | undefined;
  /** The files at the top, or with `deep` those below it too, nearest first and up to a limit. */
  paths(deep: boolean): string[];
}

/** Runs work that an adapter's patterns could make endless; undefined when time ran out. */
export type TimeLimit = <T>(work: () => T) => T | undefined;
