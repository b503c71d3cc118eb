import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(REPOSITORY, 'dist/lib/cli/main.cjs');

export const EXECUTABLE = join(REPOSITORY, 'dist/bin', process.platform === 'win32' ? 'pack.exe' : 'pack');
export const ON_NODE = [process.execPath, CLI];
/** The command line that starts the tool under test. */
export const PACK = process.env.PACK_TEST_EXECUTABLE ? [EXECUTABLE] : ON_NODE;

/** Runs the built CLI. Options are those of `spawnSync`; `env` adds to the environment. */
export function pack(args, { program = PACK, ...options } = {}) {
  const { status, stdout, stderr } = spawnSync(program[0], [...program.slice(1), ...args], {
    cwd: process.env.PACK_TEST_SCRATCH,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    ...options,
    env: { ...process.env, ...options.env },
  });
  return { status, stdout, stderr };
}

export function packJson(args, options = {}) {
  const { status, stdout, stderr } = pack([...args, '--format', 'json'], options);
  if (status === 2) throw new Error(stderr);
  return { status, ...JSON.parse(stdout) };
}

/** The codes of a result's findings, of one severity or of all. */
export function codes(result, severity) {
  return result.findings.filter((found) => !severity || found.severity === severity).map((found) => found.code);
}
