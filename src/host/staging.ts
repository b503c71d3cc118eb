import { closeSync, mkdirSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asPackError, PackError } from '../core/errors.js';
import { listFolder, remove, temporaryName } from './files.js';
import { isRunning, takeTurn } from './lock.js';

/** Files written under hidden names, to be renamed into place together or not at all. */
export class Staging {
  readonly #temporaries = new Map<string, string>();

  /** Returns the hidden name. */
  write(path: string, pieces: readonly (Uint8Array | string)[]): string {
    mkdirSync(dirname(path), { recursive: true });
    const temporary = temporaryName(path);
    this.#temporaries.set(path, temporary);
    const descriptor = openSync(temporary, 'wx');
    try {
      for (const piece of pieces) writeFileSync(descriptor, piece);
    } catch (error) {
      // A failed write on a descriptor names no file.
      throw new PackError(
        asPackError(error).code,
        `cannot write ${path}: ${(error as Error).message}`,
        'Nothing was replaced.',
        error,
      );
    } finally {
      closeSync(descriptor);
    }
    return temporary;
  }

  /**
   * Removes what `outdated` names, then renames all into place, `last` at the end. At no moment does `last` lie beside
   * another run's companions, even after a kill or with a second writer.
   */
  async commit(last: string, outdated: () => readonly string[]): Promise<void> {
    await takeTurn(join(dirname(last), `.${basename(last)}.turn`), () => {
      for (const path of outdated()) remove(path);
      const staged = [...this.#temporaries].sort(([a], [b]) => Number(a === last) - Number(b === last));
      for (const [path, temporary] of staged) renameSync(temporary, path);
      for (const [path] of staged) sweepAbandoned(path);
    });
  }

  discard(): void {
    for (const temporary of this.#temporaries.values()) remove(temporary);
  }
}

/** Removes the hidden files that `temporaryName` gave for this path in processes that were killed. */
function sweepAbandoned(path: string): void {
  const prefix = `.${basename(path)}.`;
  for (const name of listFolder(dirname(path))) {
    const owner = name.startsWith(prefix) && /^(\d+)-[0-9a-f]+\.tmp$/.exec(name.slice(prefix.length))?.[1];
    if (owner && !isRunning(Number(owner))) remove(join(dirname(path), name));
  }
}
