import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { packJson, REPOSITORY } from '../support/cli.ts';
import { IS_POSIX, needsPosix } from '../support/posix.js';
import { folder, writeTree } from '../support/trees.ts';

// npm may use only its cache, which `npm ci` has filled.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_cache)/i.test(name))),
  npm_config_offline: 'true',
  npm_config_audit: 'false',
};
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

const README = readFileSync(join(REPOSITORY, 'README.md'), 'utf8');

let checkout = '';
let expected = '';

beforeAll(() => {
  expected = packJson(['build', 'sitebase', '--out', folder()], { cwd: REPOSITORY }).archive.sha256;
  checkout = folder();
  const built = ['.git', 'node_modules', 'dist'].map((path) => join(REPOSITORY, path));
  cpSync(REPOSITORY, checkout, { recursive: true, filter: (path) => !built.includes(path) });
  run(checkout, 'git', 'init', '-q');
  run(checkout, 'git', 'add', '.');
  run(checkout, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.org', 'commit', '-qm', 'All');
});

test("the README's first command works in a fresh checkout, and its second is what CI runs", () => {
  needsPosix();
  const [main, tests] = /```sh\n(.*)\n(.*)\n```/
    .exec(README)
    .slice(1)
    .map((line) => line.replace(/ +#.*/, ''));
  const output = run(checkout, 'sh', '-c', main);
  expect(output).toContain(expected);
  expect(output).toContain(/```text\n([\s\S]*?)```/.exec(README)[1]);
  for (const command of tests.split(' && '))
    expect(readFileSync(join(checkout, '.ci/run'), 'utf8').split('\n')).toContain(command);
}, 600_000);

test('the package builds inside a global install, as pre-commit 4.7 needs, without fetching Bun', () => {
  needsPosix();
  const clone = folder();
  run(clone, 'git', 'clone', '-q', checkout, '.');
  run(clone, 'env', 'npm_config_global=true', `npm_config_prefix=${folder()}`, 'node', 'scripts/prepare.mjs');
  expect(run(folder(), 'node', join(clone, 'dist/lib/cli/main.cjs'), 'build', 'sitebase')).toContain(expected);
  expect([existsSync(join(clone, 'node_modules/bun')), run(clone, 'git', 'status', '--short')]).toEqual([false, '']);
}, 600_000);

/** A project whose lock holds our runtime dependencies, so that installing needs no registry. */
function project() {
  const { packages } = JSON.parse(readFileSync(join(REPOSITORY, 'package-lock.json'), 'utf8'));
  const { dependencies } = packages[''];
  const locked = Object.fromEntries(Object.entries(packages).filter(([path, entry]) => path !== '' && !entry.dev));
  return folder({
    'package.json': JSON.stringify({ type: 'module', dependencies }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: { '': { dependencies }, ...locked } }),
  });
}

const CONSUMER = `import { type BuildResult, build, verify } from 'packwright';
const built: BuildResult = await build('sitebase', { out: 'from-library' });
// @ts-expect-error: the types are real, not "any"
built.noSuchField;
console.log((await verify(built.archive?.path ?? '')).archive.sha256);
`;

describe.runIf(IS_POSIX).each([
  // pre-commit 4.5 takes the whole output for the file's name.
  ['npm pack', () => join(checkout, run(checkout, 'npm', 'pack').trim())],
  ['a git URL', () => `git+file://${checkout}`],
])('installed from %s', (_, specifier) => {
  let root = '';
  beforeAll(() => {
    root = project();
    run(root, 'npm', 'install', specifier());
  }, 600_000);

  test('it builds the same bytes, and its library imports with types', () => {
    expect(run(root, 'node_modules/.bin/packwright', 'build', 'sitebase')).toContain(expected);
    writeTree(root, { 'use.ts': CONSUMER });
    const types = ['--types', 'node', '--typeRoots', join(REPOSITORY, 'node_modules/@types')];
    run(
      root,
      join(REPOSITORY, 'node_modules/.bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      ...types,
      'use.ts',
    );
    expect(run(root, 'node', 'use.js').trim()).toBe(expected);
  });

  test('a new pack builds with no warning', () => {
    const own = folder();
    run(own, join(root, 'node_modules/.bin/pack'), 'init', 'meals');
    expect(run(own, join(root, 'node_modules/.bin/pack'), 'build', 'meals', '--strict')).toContain('Built meals');
  });
});
