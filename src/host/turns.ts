import { statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listFolder, remove, temporaryName } from './files.js';

// A turn lasts a few renames; one this old belongs to a process whose id has been reused.
const LONGEST_TURN_MS = 30_000;

/** The hidden files that `temporaryName` gave for this path, in any process. */
function temporariesOf(path: string): { file: string; owner: number }[] {
  const prefix = `.${basename(path)}.`;
  return listFolder(dirname(path)).flatMap((name) => {
    const owner = name.startsWith(prefix) && /^(\d+)-[0-9a-f]+\.tmp$/.exec(name.slice(prefix.length))?.[1];
    return owner ? [{ file: join(dirname(path), name), owner: Number(owner) }] : [];
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Removes what killed processes left behind for this path. */
export function sweepAbandoned(path: string): void {
  for (const { file, owner } of temporariesOf(path)) if (!isRunning(owner)) remove(file);
}

function isFresh(file: string): boolean {
  return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < LONGEST_TURN_MS;
}

/** Each contender lays down its own ticket and goes ahead only if it sees no other, so a kill leaves no lock to break. */
export async function withTurn(path: string, work: () => void): Promise<void> {
  const lock = `${path}.lock`;
  for (;;) {
    const ticket = temporaryName(lock);
    try {
      writeFileSync(ticket, '', { flag: 'wx' });
      sweepAbandoned(lock);
      if (temporariesOf(lock).every(({ file }) => file === ticket || !isFresh(file))) return work();
    } finally {
      remove(ticket);
    }
    await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 40));
  }
}
