// Runs the main journeys: npm run journeys -- [path/to/node | path/to/node.exe] [--executable dist/bin/pack]
// A node.exe runs through Wine, unless this is Windows. Wine must report Windows 10 (`winecfg -v win10`).
import { spawnSync } from 'node:child_process';
import { mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'rolldown';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { executable: { type: 'string' } } });
const node = positionals[0] ?? process.execPath;
const launcher = node.endsWith('.exe') && process.platform !== 'win32' ? ['wine', node] : [node];
const folder = mkdtempSync(join(tmpdir(), 'pack-journeys-'));
const [script, input, log] = ['journeys.mjs', 'input', 'log'].map((name) => join(folder, name)) as [
  string,
  string,
  string,
];

try {
  // The other Node may be unable to run tsx, whose compiler is a native program.
  await build({ platform: 'node', input: 'scripts/journeys/journeys.ts', output: { file: script, format: 'esm' } });
  // Under Wine, Node's standard streams must be files.
  const output = openSync(log, 'a');
  const { status, error } = spawnSync(launcher[0] as string, [...launcher.slice(1), script], {
    stdio: [openSync(input, 'w+'), output, output],
    env: { WINEDEBUG: '-all', ...process.env, JOURNEY_EXECUTABLE: values.executable ?? '' },
  });
  if (error) throw error;
  process.stdout.write(readFileSync(log));
  process.exitCode = status ?? 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
