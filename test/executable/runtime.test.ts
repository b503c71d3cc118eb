import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { pdf, shown, stream } from '../scrub/pdfs.js';
import { EXECUTABLE, pack, packJson, REPOSITORY } from '../support/cli.js';
import { needsPosix } from '../support/posix.js';
import { fakeToken, seededText } from '../support/random.js';
import { demoPack, folder } from '../support/trees.js';

function builtAsBytecode() {
  const out = join(folder(), 'pack.exe');
  const script = ['--import', 'tsx', 'scripts/executable/build.ts', '--bytecode', '--out', out];
  execFileSync(process.execPath, script, { cwd: REPOSITORY });
  return out;
}

// Builds for other systems hold bytecode, and that is where Bun's defaults would run a bunfig.toml's script.
describe.each([
  ['machine code', () => EXECUTABLE],
  ['bytecode', builtAsBytecode],
])('as %s', (_, make) => {
  let made = '';
  const program = () => {
    made ||= make();
    return [made];
  };

  test('it loads nothing from the folder where it runs', () => {
    const marker = join(folder(), 'ran');
    const code = `require('node:fs').writeFileSync(${JSON.stringify(marker)}, '');`;
    const optional = ['supports-color', 'kerberos', '@napi-rs/canvas', 'node-sqlite3-wasm', 'word-list'];
    const cwd = demoPack({
      'bunfig.toml': 'preload = ["./run.cjs"]\n',
      'run.cjs': code,
      '.env': `BUN_OPTIONS=--preload=./run.cjs\nPACK_CATALOG=${marker}\n`,
      'tsconfig.json': '{"compilerOptions": {"paths": {"*": ["./run.cjs"]}}}',
      'src/cli/worker.js': code,
      'src/cli/pdf-worker.js': code,
      'skills/meals/a.pdf': pdf(stream(shown('Leeks'))),
      ...Object.fromEntries(optional.map((name) => [`node_modules/${name}/index.js`, code])),
    });
    expect(packJson(['scrub', 'skills'], { program: program(), cwd }).ok).toBe(true);
    expect(packJson(['catalog', 'index', 'skills'], { program: program(), cwd }).ok).toBe(true);
    const download = ['vendor', 'add', '.', 'https://127.0.0.1:1/a.json', '--type', 'https', '--to', 'skills/meals/a'];
    const env = { https_proxy: 'http://127.0.0.1:1', no_proxy: '', NO_PROXY: '' };
    expect(pack(download, { program: program(), cwd, env }).status).toBe(2);
    expect(existsSync(marker)).toBe(false);
  });

  test('it reads the text that lies outside a PDF page', () => {
    const root = folder({ 'a.pdf': pdf(stream(shown(fakeToken(), 900))) });
    expect(packJson(['scrub', root], { program: program() }).findings).toContainEqual(
      expect.objectContaining({ code: 'secret/token', message: expect.stringContaining('on page 1') }),
    );
  });

  test('it holds its samples and notices, and no path of the machine that built it', () => {
    expect(pack(['build', 'sitebase'], { program: program(), cwd: folder() }).stdout).toContain('Built sitebase');
    const { stdout } = pack(['--notices'], { program: program() });
    for (const name of ['libdeflate', 'unpdf', 'node-sqlite3-wasm', 'word-list', 'JavaScriptCore', 'WordNet'])
      expect(stdout).toContain(name);
    expect(readFileSync(program()[0]).includes(join(REPOSITORY, 'node_modules'))).toBe(false);
  });
});

test.each(['SIGINT', 'SIGTERM'])('%s ends a build, and leaves no archive', async (signal) => {
  needsPosix();
  const out = folder();
  const root = demoPack({ 'skills/meals/a.txt': seededText(1, 1e6, 'etaoin shrdlu  \n').repeat(60) });
  const child = spawn(EXECUTABLE, ['build', root, '--out', out], { stdio: 'ignore' });
  const ended = once(child, 'exit');
  await setTimeout(20);
  child.kill(signal);
  expect(await ended).toEqual([null, signal]);
  expect(readdirSync(out).filter((name) => !name.startsWith('.'))).toEqual([]);
  expect(packJson(['build', root, '--out', out], { program: [EXECUTABLE] }).ok).toBe(true);
});

test('long output reaches a slow reader whole, and a reader that leaves does not change the verdict', () => {
  needsPosix();
  const root = folder(Object.fromEntries(Array.from({ length: 900 }, (_, at) => [`${at}.md`, fakeToken(at)])));
  const piped = (reader) =>
    spawnSync('bash', ['-o', 'pipefail', '-c', `"$0" scrub "$1" --format json | ${reader}`, EXECUTABLE, root]);
  expect(JSON.parse(piped('(sleep 0.5; cat)').stdout.toString()).findings).toHaveLength(900);
  const early = piped('head -c 1');
  expect([early.status, early.stderr.toString()]).toEqual([1, '']);
});
