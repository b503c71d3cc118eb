import { dirname, join } from 'node:path';
import { type ProgramResult, runProgram } from './programs.js';

const TIME_LIMIT_MS = 10 * 60_000;

/** Runs the user's npm in the working folder, so that its registry and credentials apply. */
export function runNpm(args: readonly string[]): Promise<ProgramResult> {
  const options = { timeoutMs: TIME_LIMIT_MS };
  if (process.platform !== 'win32') return runProgram('npm', args, options);
  // There npm is a batch file, which only a shell can start.
  const script = join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js');
  return runProgram(process.execPath, [script, ...args], options);
}
