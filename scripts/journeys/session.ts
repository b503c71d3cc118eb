import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';

export const CHECKOUT = process.cwd();
export const IS_WINDOWS = process.platform === 'win32';
export const SCRATCH = realpathSync.native(mkdtempSync(join(tmpdir(), 'pack-journey-')));
/** Many Windows users have a space or an accent in the name of their home folder. */
export const HOME = join(SCRATCH, 'Zoë at home');
export const HERMES = IS_WINDOWS ? join(HOME, 'AppData/Local/hermes') : join(HOME, '.hermes');

/** The executable to try, if one was given. It is copied alone to the new user's home. */
const EXECUTABLE = process.env.JOURNEY_EXECUTABLE;
const [PROGRAM, ...SCRIPT] = EXECUTABLE
  ? [join(HOME, 'bin', IS_WINDOWS ? 'pack.exe' : 'pack')]
  : [process.execPath, resolve('dist/lib/cli/main.cjs')];

/** The executable must need no Node, so the only program left on PATH is git. */
function installExecutable(file: string): void {
  const bin = dirname(PROGRAM);
  mkdirSync(bin);
  copyFileSync(existsSync(file) ? file : `${file}.exe`, PROGRAM);
  const folders = (process.env.PATH ?? '').split(delimiter);
  const git = folders.map((folder) => join(folder, IS_WINDOWS ? 'git.exe' : 'git')).find(existsSync);
  if (git && !IS_WINDOWS) symlinkSync(git, join(bin, 'git'));
  process.env.PATH = git && IS_WINDOWS ? dirname(git) : bin;
}

/** From here on, this process and its children are a new user in an empty folder. */
export function enterHome(): void {
  mkdirSync(join(HOME, 'work'), { recursive: true });
  if (EXECUTABLE) installExecutable(EXECUTABLE);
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
  return run(PROGRAM, [...SCRIPT, ...args]);
}

export function packFails(status: number, ...args: string[]): Promise<string> {
  return run(PROGRAM, [...SCRIPT, ...args], { status });
}

/** Has the system's shell run the command that an output suggests. */
export function follow(output: string, suggestion: RegExp): Promise<string> {
  const args = suggestion.exec(output)?.[1];
  assert.ok(args, `no ${suggestion} in:\n${output}`);
  return run(`"${[PROGRAM, ...SCRIPT].join('" "')}" ${args}`, [], { shell: true });
}
