import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const CHECKOUT = process.cwd();
export const CLI = resolve('dist/lib/cli/main.cjs');
export const IS_WINDOWS = process.platform === 'win32';
export const SCRATCH = realpathSync.native(mkdtempSync(join(tmpdir(), 'pack-journey-')));
/** Many Windows users have a space or an accent in the name of their home folder. */
export const HOME = join(SCRATCH, 'Zoë at home');
export const HERMES = IS_WINDOWS ? join(HOME, 'AppData/Local/hermes') : join(HOME, '.hermes');

/** From here on, this process and its children are a new user in an empty folder. */
export function enterHome(): void {
  mkdirSync(join(HOME, 'work'), { recursive: true });
  process.chdir(join(HOME, 'work'));
  for (const name of Object.keys(process.env)) if (/^(?:HERMES|PACK|XDG|GIT)_/.test(name)) delete process.env[name];
  // LOCALAPPDATA is set on every system, since only Windows may heed it.
  Object.assign(process.env, { HOME, USERPROFILE: HOME, LOCALAPPDATA: join(HOME, 'AppData/Local'), NO_COLOR: '1' });
}

export function write(root: string, files: Record<string, string | Buffer>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

export function read(...path: string[]): string {
  return readFileSync(join(...path), 'utf8');
}

/** Returns what the program printed, and fails on any other status. Under Wine, Node's streams cannot be pipes. */
export async function run(program: string, args: string[], { status = 0, shell = false } = {}): Promise<string> {
  const log = join(SCRATCH, 'output');
  const [input, output] = [openSync(join(SCRATCH, 'input'), 'w+'), openSync(log, 'w')];
  try {
    const [actual] = await once(spawn(program, args, { stdio: [input, output, output], shell }), 'close');
    assert.ok(actual === status, `${[program, ...args].join(' ')} exited ${actual}:\n${read(log)}`);
    return read(log);
  } finally {
    closeSync(input);
    closeSync(output);
  }
}

export function pack(...args: string[]): Promise<string> {
  return run(process.execPath, [CLI, ...args]);
}

export function packFails(status: number, ...args: string[]): Promise<string> {
  return run(process.execPath, [CLI, ...args], { status });
}

/** Has the system's shell run the command that an output suggests. */
export function follow(output: string, suggestion: RegExp): Promise<string> {
  const args = suggestion.exec(output)?.[1];
  assert.ok(args, `no ${suggestion} in:\n${output}`);
  return run(`"${process.execPath}" "${CLI}" ${args}`, [], { shell: true });
}
