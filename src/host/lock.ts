import { AsyncLocalStorage } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { sha256 } from '../core/bytes.js';
import { attempt, PackError } from '../core/errors.js';
import { LOCK_FOLDER } from '../core/unwanted.js';
import { environmentVariable } from './environment.js';
import { listFolder, realPath } from './files.js';
import { stopIfAborted } from './run.js';

const DEFAULT_WAIT_SECONDS = 60;
const LONGEST_PAUSE_MS = 60;
const RENEW_MS = 1000;
const EXPIRY_MS = 15_000;
const TICKET = /^[1-9]\d*-[0-9a-f]+-\d*-[0-9a-f]+(?:-\d*)?$/;

/** The locks that the running operation holds, by their folders. */
const held = new AsyncLocalStorage<ReadonlyMap<string, { ticket: string; renewed: number }>>();

/**
 * Runs `work` while holding a lock, which is a folder. Each process that wants the lock writes a ticket file into the
 * folder and then lists the folder. It proceeds only if no other live ticket is there, and otherwise withdraws and
 * tries again. If two processes overlap, at least one sees the other. Ticket names are never reused, so removing a dead
 * process's ticket cannot release someone else's lock.
 */
export async function withLock<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  const waitLimitMs = 1000 * (Number(environmentVariable('PACK_LOCK_WAIT')) || DEFAULT_WAIT_SECONDS);
  const firstSeen = new Map<string, number>();
  for (let round = 1; ; round++) {
    const { machine, started, namespace } = ownIdentity();
    const ticket = [process.pid, machine, started, randomBytes(6).toString('hex'), namespace].join('-');
    let rival: string | undefined;
    try {
      if (!placeTicket(folder, ticket)) continue;
      rival = liveRival(folder, ticket);
      if (rival === undefined) return await holding(folder, ticket, work);
    } finally {
      attempt(() => rmSync(join(folder, ticket)));
      attempt(() => rmdirSync(folder));
    }
    // The time limit applies to each lock holder separately, so a long queue does not time out as long as it moves.
    if (!firstSeen.has(rival)) firstSeen.set(rival, Date.now());
    if (Date.now() - (firstSeen.get(rival) as number) > waitLimitMs) throw stillHeld(folder, rival);
    await new Promise((resume) => setTimeout(resume, Math.random() * Math.min(LONGEST_PAUSE_MS, 3 * round)));
    await stopIfAborted();
  }
}

async function holding<T>(folder: string, ticket: string, work: () => T | Promise<T>): Promise<T> {
  const locks = new Map(held.getStore()).set(folder, { ticket, renewed: Date.now() });
  const timer = held.run(locks, () => setInterval(() => attempt(renewLocks), RENEW_MS).unref());
  try {
    return await held.run(locks, work);
  } finally {
    clearInterval(timer);
  }
}

/**
 * Touches our tickets, to show other machines that this process is alive. A long synchronous loop must call this,
 * because the renewal timer cannot fire during it.
 */
export function renewLocks(): void {
  for (const [folder, lock] of held.getStore() ?? []) {
    if (Date.now() - lock.renewed < RENEW_MS) continue;
    if (!succeeds('ENOENT', () => writeFileSync(join(folder, lock.ticket), '.', { flag: 'r+' })))
      throw new PackError(
        'locked',
        `another process has taken over the lock ${folder}`,
        'Run the command again when that process has finished.',
      );
    lock.renewed = Date.now();
  }
}

/** Whether this is the lock of a folder that the running operation is editing. */
export function isOwnLock(path: string): boolean {
  return basename(path) === LOCK_FOLDER && held.getStore()?.has(join(realPath(dirname(path)), LOCK_FOLDER)) === true;
}

/** Returns false if the previous lock holder removed the folder before the ticket could be written. */
function placeTicket(folder: string, ticket: string): boolean {
  if (succeeds('EEXIST', () => mkdirSync(folder))) {
    // The lock gets its parent's permissions, so that anyone who may edit the parent can clear a stale lock.
    const { mode, uid, gid } = statSync(dirname(folder));
    attempt(() => chmodSync(folder, mode & 0o777));
    attempt(() => chownSync(folder, uid, gid));
  }
  const isPlaced = succeeds('ENOENT', () => writeFileSync(join(folder, ticket), ''));
  if (!isPlaced && attempt(() => readlinkSync(folder))) rmSync(folder);
  return isPlaced;
}

function liveRival(folder: string, own: string): string | undefined {
  for (const ticket of listFolder(folder)) {
    if (ticket === own || !TICKET.test(ticket)) continue;
    if (isLocal(ticket) ? isAlive(ticket) : isRenewed(folder, ticket, own)) return ticket;
    rmSync(join(folder, ticket), { force: true });
  }
  return undefined;
}

/** Whether a ticket comes from this machine and container. Only then can its pid be checked. */
function isLocal(ticket: string): boolean {
  const own = ownIdentity();
  const [, machine, , , namespace = own.namespace] = ticket.split('-');
  return machine === own.machine && namespace === own.namespace;
}

/** Compares with our own new ticket instead of the local clock, so that both times come from the file system. */
function isRenewed(folder: string, ticket: string, own: string): boolean {
  const written = (name: string): number => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return written(own) - written(ticket) < EXPIRY_MS;
}

function isAlive(ticket: string): boolean {
  const [pid, , started] = ticket.split('-');
  return isSameProcess(Number(pid), started);
}

/** Whether the process that had this pid and start time still runs. */
export function isSameProcess(pid: number, started: string | undefined): boolean {
  const startedNow = startOf(pid);
  return startedNow === '' ? isRunning(pid) : startedNow === started;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

let identity: Record<'machine' | 'started' | 'namespace', string> | undefined;

function ownIdentity(): NonNullable<typeof identity> {
  identity ??= {
    machine: sha256(hostname()).slice(0, 8),
    started: startOf(process.pid),
    namespace: attempt(() => readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')) ?? '',
  };
  return identity;
}

/**
 * A process's start time, which distinguishes it from a later process with the same pid. It is "ended" for a zombie,
 * and empty on systems without /proc. See proc(5).
 */
function startOf(pid: number): string {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '';
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? 'ended' : (fields[19] ?? '');
}

function succeeds(expectedFailure: string, action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === expectedFailure) return false;
    throw error;
  }
}

function stillHeld(folder: string, ticket: string): PackError {
  const where = isLocal(ticket) ? '' : ' on another machine';
  return new PackError(
    'locked',
    `gave up waiting for process ${ticket.split('-')[0]}${where}, which holds ${folder}`,
    'Try again, or set PACK_LOCK_WAIT to more seconds.',
  );
}
