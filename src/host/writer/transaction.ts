import { chmodSync, existsSync, linkSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { attempt, PackError } from '../../core/errors.js';
import { memoized } from '../../core/memoized.js';
import { isTemporary } from '../../core/unwanted.js';
import { listFolder, remove } from '../files.js';
import { isRunning, renewLocks } from '../lock.js';
import { stopIfAborted } from '../run.js';
import {
  copy,
  entryAt,
  makeFolder,
  move,
  ownerOfNew,
  removeEmptyFolders,
  removeEmptyTree,
  rename,
  setOwner,
  temporaryName,
  withTemporary,
  writeNew,
} from './disk.js';
import type { Placed } from './places.js';

const FORMAT = 1;
const STAGING = 'pack-staging';
const JOURNAL = 'journal.json';

interface Journal {
  formatVersion: number;
  /**
   * The inode and time of a file in the staging folder. They prove that the journal was written here, so that one from
   * a download cannot make us write files.
   */
  origin: Stamp;
  steps: Step[];
}

interface Step {
  /** Relative to the root. */
  path: string;
  action: Placed['action'];
  /** The size and time of the file that we write, so that a later edit by the user can be recognised. */
  stamp?: Stamp;
}

type Stamp = [size: number, mtimeMs: number];

/**
 * Applies changes so that all or none take effect. It writes the new files into a staging folder, then writes a
 * journal, and then renames the files into place. Removing the journal commits the change. Until then the staging
 * folder keeps every old file, so that they can be restored after a failure, or by the next run after a crash.
 */
export async function runTransaction(root: string, placed: readonly Placed[], beforeCommit: () => void): Promise<void> {
  const staging = temporaryName(join(root, STAGING));
  try {
    makeFolder(staging, 0o700);
    writeNew(join(staging, '.gitignore'), ['*\n']);
    const ownerIn = memoized(ownerOfNew);
    const steps = placed.map((item, index) => stage(root, item, ownerIn, ...filesOf(staging, index)));
    await stopIfAborted();
    beforeCommit();
    const journal: Journal = { formatVersion: FORMAT, origin: originOf(staging), steps };
    withTemporary(join(staging, JOURNAL), (temporary) => writeNew(temporary, [JSON.stringify(journal)]));
    putInPlace(root, staging, placed);
    rmSync(join(staging, JOURNAL));
  } finally {
    rollBack(root, staging);
  }
}

function filesOf(staging: string, index: number): [fresh: string, old: string] {
  return [join(staging, `${index}.new`), join(staging, `${index}.old`)];
}

function originOf(staging: string): Stamp {
  const { ino, mtimeMs } = statSync(join(staging, '.gitignore'));
  return [ino, mtimeMs];
}

function stage(
  root: string,
  { change, location, old, action }: Placed,
  ownerIn: typeof ownerOfNew,
  fresh: string,
  backup: string,
): Step {
  renewLocks();
  const path = relative(root, location);
  if (action === 'remove') return { path, action };
  if (change.staged) rename(change.staged, fresh);
  else writeNew(fresh, change.pieces ?? [change.after as Buffer], change.mode, location);
  setOwner(fresh, old ?? ownerIn(dirname(location)));
  if (old) attempt(() => chmodSync(fresh, modeAfter(old.mode & 0o777, change.executable)));
  // The old file must stay in place until the rename, so its backup is a hard link, or a copy on a disk without links.
  if (action === 'replace' && !attempt(() => linkSync(location, backup) ?? true)) copy(location, backup);
  const { size, mtimeMs } = statSync(fresh);
  return { path, action, stamp: [size, mtimeMs] };
}

function modeAfter(mode: number, executable: boolean | undefined): number {
  if (executable === undefined) return mode;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

function putInPlace(root: string, staging: string, placed: readonly Placed[]): void {
  const needed = new Set([root]);
  for (const { location } of placed.filter(({ action }) => action !== 'remove'))
    for (let folder = dirname(location); !needed.has(folder); folder = dirname(folder)) needed.add(folder);
  // Removals come first, so a folder that has been made once is still there for the next file.
  const makeOnce = memoized(makeFolder);
  for (const [index, { location, action }] of placed.entries()) {
    renewLocks();
    const [fresh, backup] = filesOf(staging, index);
    if (action === 'remove') {
      move(location, backup);
      removeEmptyFolders(dirname(location), needed);
    } else moveIn(fresh, location, makeOnce);
  }
}

function moveIn(file: string, location: string, makeParent: (folder: string) => void = makeFolder): void {
  makeParent(dirname(location));
  removeEmptyTree(location);
  move(file, location);
}

/** Undoes an uncommitted transaction, and removes its staging folder. It is safe to interrupt this and run it again. */
function rollBack(root: string, staging: string): void {
  const journal = join(staging, JOURNAL);
  if (existsSync(journal)) {
    const steps = [...readJournal(staging).steps.entries()];
    for (const [index, step] of steps.reverse()) undo(root, step, ...filesOf(staging, index));
    rmSync(journal);
  }
  attempt(() => remove(staging));
}

function readJournal(staging: string): Journal {
  const journal: Journal | undefined = attempt(() => JSON.parse(readFileSync(join(staging, JOURNAL), 'utf8')));
  if (journal?.formatVersion === FORMAT && String(journal.origin) === String(attempt(() => originOf(staging))))
    return journal;
  throw new PackError(
    'conflict',
    `${staging} holds an unfinished change that was made elsewhere, or by a newer version of pack`,
    'Check the files that its journal.json lists, then remove the folder.',
  );
}

/** Undoes one step, unless the user has edited the file since. */
function undo(root: string, { path, action, stamp }: Step, fresh: string, backup: string): void {
  renewLocks();
  const location = resolve(root, path);
  const there = entryAt(location);
  const isOurs = stamp && there?.size === stamp[0] && Math.abs(there.mtimeMs - stamp[1]) < 1 && !existsSync(fresh);
  if (action === 'create') {
    if (isOurs) rmSync(location);
    removeEmptyFolders(dirname(location), new Set([root]));
  } else if (existsSync(backup) && (action === 'remove' ? !there || there.isDirectory() : isOurs))
    moveIn(backup, location);
}

/** Version 0.1.0 named its staging folders "unpacking". */
function isStaging(name: string): boolean {
  return isTemporary(name) && [STAGING, 'unpacking'].includes(name.split('.')[1] as string);
}

/** The staging folders in a root. While we hold the root's lock, any that exist were left by an interrupted run. */
export function stagingFolders(root: string): string[] {
  return listFolder(root)
    .filter(isStaging)
    .map((name) => join(root, name));
}

/** Rolls back whatever interrupted runs left unfinished in a root. The caller must hold the root's lock. */
export function recover(root: string): void {
  for (const staging of stagingFolders(root)) rollBack(root, staging);
  removeAbandoned(root);
}

/** Removes the temporary files of processes that have ended. */
export function removeAbandoned(folder: string): void {
  for (const name of listFolder(folder)) {
    const isOrphan = isTemporary(name) && !isRunning(Number.parseInt(name.split('.').at(-2) as string, 10));
    if (isOrphan && !isStaging(name)) attempt(() => remove(join(folder, name)));
  }
}
