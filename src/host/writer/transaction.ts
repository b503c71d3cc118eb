import { chmodSync, existsSync, linkSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { attempt, PackError } from '../../core/errors.js';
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
  /** The stamp of a file beside it. A journal that came with a download must not direct any write. */
  origin: Stamp;
  steps: Step[];
}

interface Step {
  /** From the root. */
  path: string;
  action: Placed['action'];
  /** Of the file that is written, to tell it from a later edit. */
  stamp?: Stamp;
}

type Stamp = [size: number, mtimeMs: number];

/**
 * Writes each new file into a staging folder, then a journal, then renames the files into place. Removing the journal
 * commits. Until then the folder also holds every old file, so a failure or the next run can put all of them back.
 */
export async function runTransaction(root: string, placed: readonly Placed[], beforeCommit: () => void): Promise<void> {
  const staging = temporaryName(join(root, STAGING));
  try {
    makeFolder(staging, 0o700);
    writeNew(join(staging, '.gitignore'), ['*\n']);
    const steps = placed.map((item, index) => stage(root, item, ...filesOf(staging, index)));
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

function stage(root: string, { change, location, old, action }: Placed, fresh: string, backup: string): Step {
  renewLocks();
  const path = relative(root, location);
  if (action === 'remove') return { path, action };
  if (change.staged) rename(change.staged, fresh);
  else writeNew(fresh, [change.after as Buffer], change.mode, location);
  setOwner(fresh, old ?? ownerOfNew(dirname(location)));
  if (old) attempt(() => chmodSync(fresh, modeAfter(old.mode & 0o777, change.executable)));
  // The old file stays in place until the rename. Not every disk has hard links.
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
  for (const [index, { location, action }] of placed.entries()) {
    renewLocks();
    const [fresh, backup] = filesOf(staging, index);
    if (action === 'remove') {
      move(location, backup);
      removeEmptyFolders(dirname(location), needed);
    } else moveIn(fresh, location);
  }
}

function moveIn(file: string, location: string): void {
  makeFolder(dirname(location));
  removeEmptyTree(location);
  move(file, location);
}

/** Undoes an uncommitted transaction, and removes its folder. It may be killed and run again. */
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

/** A file that the user has edited since stays as it is. */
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

/** Release 0.1.0 staged under the second name. */
function isStaging(name: string): boolean {
  return isTemporary(name) && [STAGING, 'unpacking'].includes(name.split('.')[1] as string);
}

/** The staging folders in a root. Under its lock, each is a killed run's. */
export function stagingFolders(root: string): string[] {
  return listFolder(root)
    .filter(isStaging)
    .map((name) => join(root, name));
}

export function recover(root: string): void {
  for (const staging of stagingFolders(root)) rollBack(root, staging);
  removeAbandoned(root);
}

/** Removes the temporaries of processes that have ended. */
export function removeAbandoned(folder: string): void {
  for (const name of listFolder(folder)) {
    const isOrphan = isTemporary(name) && !isRunning(Number.parseInt(name.split('.').at(-2) as string, 10));
    if (isOrphan && !isStaging(name)) attempt(() => remove(join(folder, name)));
  }
}
