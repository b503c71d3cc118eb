import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { PackError } from '../core/errors.js';
import { IS_EXECUTABLE } from './installation.js';
import { runSignal } from './run.js';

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
    // Given a bare name, Windows searches the working folder first, and an untrusted pack could have put a program
    // there.
    const file = process.platform === 'win32' && !isAbsolute(program) ? onPath(program, `${program}.exe`) : program;
    const child = spawn(file, args, { cwd, signal: runSignal(), env: { ...process.env, ...env } });
    // The `timeout` option of spawn would keep the process alive when the program is missing, so we use our own timer.
    const timer = timeoutMs === undefined ? undefined : setTimeout(() => child.kill(), timeoutMs).unref();
    child.on('exit', () => clearTimeout(timer));
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.on('error', (error: NodeJS.ErrnoException) => reject(error.code === 'ENOENT' ? notFound(program) : error));
    child.on('close', (status) =>
      resolve({ status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() }),
    );
    // A program may exit without reading its input. The write error is ignored, because the exit status reports any
    // failure.
    child.stdin.on('error', () => {}).end(input);
  });
}

function notFound(program: string): PackError {
  return new PackError('missing-program', `${program} was not found`, `Install ${program} and put it on PATH.`);
}

/** A program's file, in the first folder of Windows's PATH that has it. */
function onPath(program: string, file: string): string {
  const folders = (process.env.PATH ?? '').replaceAll('"', '').split(delimiter).filter(isAbsolute);
  const found = folders.map((folder) => join(folder, file)).find(existsSync);
  if (found === undefined) throw notFound(program);
  return found;
}

const TIME_LIMIT_MS = 10 * 60_000;

/** Runs the user's npm in the working folder, so that its registry and credentials apply. */
export async function runNpm(args: readonly string[]): Promise<ProgramResult> {
  const options = { timeoutMs: TIME_LIMIT_MS };
  if (process.platform !== 'win32') return runProgram('npm', args, options);
  // On Windows npm is a batch file, which needs a shell. So we run its script with Node. The script is beside node.exe
  // or beside the batch file.
  const script = 'node_modules/npm/bin/npm-cli.js';
  const node = IS_EXECUTABLE ? onPath('npm', 'node.exe') : process.execPath;
  const own = join(dirname(node), script);
  return runProgram(node, [existsSync(own) ? own : onPath('npm', script), ...args], options);
}

/** Runs one of `ssh-keygen -Y`'s operations on a message. */
export async function sshKeygen(operation: string, args: readonly string[], message?: Buffer): Promise<ProgramResult> {
  const result = await runProgram('ssh-keygen', ['-Y', operation, ...args], { input: message }).catch(explainAbsence);
  if (result.status === null) throw new PackError('program-failed', 'ssh-keygen was stopped before it finished');
  if (/(?:unknown|illegal) option -- Y|Unsupported operation for -Y/.test(result.stderr))
    throw new PackError(
      'missing-program',
      'this ssh-keygen is too old for signatures',
      'Install OpenSSH 8.2 or newer.',
    );
  return result;
}

function explainAbsence(error: unknown): never {
  if (!(error instanceof PackError)) throw error;
  throw new PackError(
    'missing-program',
    'ssh-keygen was not found, and signatures cannot be made or checked without it',
    'Install OpenSSH 8.2 or newer (the package openssh-client) and put it on PATH.',
  );
}
