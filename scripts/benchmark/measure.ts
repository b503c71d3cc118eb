import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** The folder of an installed copy, or else this checkout. */
const PACKAGE = resolve(process.env.BENCH_PACKAGE ?? fileURLToPath(new URL('../..', import.meta.url)));

const CLI = join(PACKAGE, 'dist/lib/cli/main.cjs');
const EXECUTABLE = fileURLToPath(new URL('../../dist/bin/pack', import.meta.url));

/** The bundle that users import, not the source. */
export const library: typeof import('../../src/index.js') = await import(
  pathToFileURL(join(PACKAGE, 'dist/lib/api/index.js')).href
);

export const FINDINGS_OR_NOT: number[] = [0, 1];

export interface Contender {
  argv: string[];
  /** Runs before each timing, outside it. */
  prepare?: () => void;
  /** A peer exits 1 on findings; any other status means that the time is of no use. */
  statuses?: number[];
}

/** `setUp` fills the empty output folder before each run. */
export type Case = [command: string, args: string[], call: () => Promise<unknown>, setUp?: () => void];

/** Keeps what the commands write away from the user's own Hermes, cache and git identity. */
export function confineTo(work: string): void {
  // An extra certificate file adds about 50 ms to every Node start, ours and the peers' alike.
  delete process.env.NODE_EXTRA_CA_CERTS;
  delete process.env.NODE_OPTIONS;
  Object.assign(process.env, {
    HERMES_HOME: join(work, 'out', 'hermes'),
    PACK_CACHE_DIR: join(work, 'cache'),
    PACK_STATE_DIR: join(work, 'state'),
    GIT_AUTHOR_NAME: 'Benchmark',
    GIT_AUTHOR_EMAIL: 'benchmark@example.org',
    GIT_COMMITTER_NAME: 'Benchmark',
    GIT_COMMITTER_EMAIL: 'benchmark@example.org',
  });
}

export function pack(...args: string[]): string[] {
  return [EXECUTABLE, ...args];
}

/** The same command of ours, through the npm package. */
export function onNode(ours: Contender): Contender {
  return { ...ours, argv: [process.execPath, CLI, ...ours.argv.slice(1)] };
}

export function milliseconds(time: number): string {
  return `${time.toFixed(0)} ms`;
}

export function emptyFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}

export function isInstalled(program: string): boolean {
  return spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0;
}

/**
 * Bash does the timing. Starting a program from this process, which holds the inputs in memory, would add up to 15 ms
 * to each time.
 */
const TIMED = 'TIMEFORMAT=%3R; time "$@" >/dev/null 2>&1';

function runOnce({ argv, prepare, statuses = [0] }: Contender, cwd: string): number {
  prepare?.();
  const { status, stderr } = spawnSync('bash', ['-c', TIMED, 'bash', ...argv], { cwd, encoding: 'utf8' });
  if (!statuses.includes(status ?? -1)) throw new Error(`${argv.join(' ')} exited with ${status}`);
  return 1000 * Number(stderr.replace(',', '.'));
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Median wall times in ms. The contenders take turns, so that drift in the machine hits all alike. */
export function race(contenders: readonly Contender[], runs: number, cwd: string): number[] {
  const rounds = Array.from({ length: runs }, () => contenders.map((contender) => runOnce(contender, cwd)));
  return contenders.map((_contender, index) => median(rounds.map((round) => round[index] as number)));
}

/** Peak resident memory in MiB, where GNU time is installed. */
export function peakMemory(contender: Contender, cwd: string): number | undefined {
  if (!isInstalled('/usr/bin/time')) return undefined;
  runOnce({ ...contender, argv: ['/usr/bin/time', '-f', '%M', '-o', 'memory.txt', ...contender.argv] }, cwd);
  return Number(readFileSync(join(cwd, 'memory.txt'), 'utf8').trim().split('\n').at(-1)) / 1024;
}

export async function timeInProcess(work: () => Promise<unknown>, prepare: () => void, runs: number): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run <= runs; run++) {
    prepare();
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times.slice(1));
}
