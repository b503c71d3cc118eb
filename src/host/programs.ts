import { spawn } from 'node:child_process';
import { PackError } from '../model/errors.js';

export interface ProgramOptions {
  cwd?: string;
  input?: Uint8Array | string;
  /** Added to this process's environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  timeoutMs?: number;
}

export interface ProgramResult {
  /** Null when a signal or the time limit ended it. */
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs one of the user's own programs, never through a shell. */
export function runProgram(
  program: string,
  args: readonly string[],
  options: ProgramOptions = {},
): Promise<ProgramResult> {
  const { cwd, input, env, timeoutMs } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
    // Unlike spawn's own time limit, this one does not hold the process when the program is missing.
    const timer = timeoutMs === undefined ? undefined : setTimeout(() => child.kill(), timeoutMs).unref();
    child.on('exit', () => clearTimeout(timer));
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.on('error', (error: NodeJS.ErrnoException) =>
      reject(
        error.code === 'ENOENT'
          ? new PackError(`${program} was not found`, `Install ${program} and put it on PATH.`)
          : error,
      ),
    );
    child.on('close', (status) =>
      resolve({ status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() }),
    );
    // A program may exit without reading its input; its status tells the story.
    child.stdin.on('error', () => {}).end(input);
  });
}
