import { basename, dirname } from 'node:path';
import { textOf } from '../model/text.js';
import { runProgram } from './programs.js';

/** What git prints, or nothing where it is not installed, finds no repository or has no answer. */
async function askGit(folder: string | undefined, args: string[]): Promise<string> {
  // A repository's own configuration may name a file-system monitor, which git would execute.
  const asked = runProgram('git', ['-c', 'core.fsmonitor=', ...args], { cwd: folder, timeoutMs: 5000 });
  const result = await asked.catch(() => undefined);
  return result?.status === 0 ? textOf(result.stdout) : '';
}

export async function isTrackedByGit(path: string): Promise<boolean> {
  return (await askGit(dirname(path), ['--literal-pathspecs', 'ls-files', '--', basename(path)])) !== '';
}

/** The names and addresses configured at every level that applies in this folder. */
export async function configuredGitIdentity(folder: string | undefined): Promise<string[]> {
  const settings = await askGit(folder, [
    'config',
    '--null',
    '--get-regexp',
    '^(user|author|committer)\\.(name|email)$',
  ]);
  return settings.split('\0').flatMap((setting) => setting.split('\n')[1] ?? []);
}
