import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { sha256 } from '../core/bytes.js';
import { PackError } from '../core/errors.js';
import { environmentVariable } from './environment.js';

const DEFAULT_WAIT_SECONDS = 60;
const LONGEST_PAUSE_MS = 60;

/**
 * Runs `work` while no other process does. Each contender puts a ticket in the folder and then lists it, and goes
 * ahead only if its ticket is the one live ticket: of two that overlap, at least one sees the other. A ticket names
 * its process and is never reused, so clearing a dead process's ticket cannot end a live one's turn.
 */
export async function takeTurn<T>(folder: string, work: () => T): Promise<T> {
  const deadline = Date.now() + 1000 * (Number(environmentVariable('PACK_LOCK_WAIT')) || DEFAULT_WAIT_SECONDS);
  for (let attempt = 1; ; attempt++) {
    const ticket = [process.pid, ...ownIdentity(), randomBytes(6).toString('hex')].join('-');
    let rival: string | undefined;
    try {
      if (!placeTicket(folder, ticket)) continue;
      rival = liveRival(folder, ticket);
      if (rival === undefined) return work();
    } finally {
      withdraw(folder, ticket);
    }
    if (Date.now() > deadline) throw stillHeld(folder, rival);
    await new Promise((resume) => setTimeout(resume, Math.random() * Math.min(LONGEST_PAUSE_MS, 3 * attempt)));
  }
}

/** False when the last holder removed the folder in between. */
function placeTicket(folder: string, ticket: string): boolean {
  tolerating(['EEXIST'], () => mkdirSync(folder));
  return tolerating(['ENOENT'], () => writeFileSync(join(folder, ticket), ''));
}

function withdraw(folder: string, ticket: string): void {
  try {
    rmSync(join(folder, ticket));
    rmdirSync(folder);
  } catch {
    // Another contender's ticket is still there, or ours never was.
  }
}

function liveRival(folder: string, own: string): string | undefined {
  for (const ticket of readdirSync(folder)) {
    if (ticket === own || !/^[1-9]\d*-/.test(ticket)) continue;
    if (isLive(ticket)) return ticket;
    rmSync(join(folder, ticket), { force: true });
  }
  return undefined;
}

/** A process on another machine cannot be seen from here, so it counts as alive. */
function isLive(ticket: string): boolean {
  const [pid, machine, started] = ticket.split('-');
  if (machine !== ownIdentity()[0]) return true;
  const startedNow = startOf(Number(pid));
  if (startedNow !== '') return startedNow === started;
  return isRunning(Number(pid));
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

let identity: [machine: string, started: string] | undefined;

function ownIdentity(): [string, string] {
  identity ??= [sha256(hostname()).slice(0, 8), startOf(process.pid)];
  return identity;
}

/** Linux tells a process from a zombie, and from a later one with its pid; elsewhere this is empty. */
function startOf(pid: number): string {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? 'ended' : (fields[19] ?? '');
  } catch {
    return '';
  }
}

function tolerating(codes: readonly string[], action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (codes.includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}

function stillHeld(folder: string, ticket: string): PackError {
  const [pid, machine] = ticket.split('-');
  const where = machine === ownIdentity()[0] ? '' : ' on another machine';
  return new PackError(
    'locked',
    `gave up waiting for process ${pid}${where}, which holds ${folder}`,
    'Try again, or set PACK_LOCK_WAIT to more seconds. If that process has ended, remove the folder.',
  );
}
