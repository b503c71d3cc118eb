import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, scrub, verify } from 'packwright';
import { expect, onTestFinished, test, vi } from 'vitest';
import { codes } from '../support/cli.ts';
import { fakeToken, seededBytes } from '../support/random.ts';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.ts';

const NOTES = 'skills/meals/notes/mine.txt';
const git = (cwd, ...args) => execFileSync('git', args, { cwd, stdio: 'pipe' }).toString();
const planned = (root) => build(root, { dryRun: true });
const stops = ({ findings }) => findings.filter(({ code }) => code === 'source/ignored-by-git').map(({ path }) => path);

function inRepository(root) {
  git(root, 'init', '-q');
  return root;
}

const CASES = [
  [{ '.gitignore': 'notes/\r\n' }, false],
  [{ '.gitignore': '\ufeff*.txt\n' }, false],
  [{ 'skills/meals/.gitignore': '*.tx[t]\n' }, false],
  [{ '.gitignore': '*.txt\n!mine.txt\n' }, true],
  [{ '.gitignore': 'notes/\n!mine.txt\n' }, false],
  [{ '.gitignore': 'mine.txt\n', 'pack.yaml': `${RECIPE}include: [${NOTES}]\n` }, true],
  [{ '.gitignore': 'notes/\n', 'pack.yaml': `${RECIPE}include: [skills/meals/notes/*.txt]\n` }, true],
  [{ '.gitignore': 'notes/\n', 'pack.yaml': `${RECIPE}include: [skills/meals/notes/other.txt]\n` }, false],
  [{ '.gitignore': 'mine.txt\n', 'pack.yaml': `${RECIPE}include: ["**", skills/meals/notes]\n` }, false],
];

test.each(CASES)('with %j, in a repository and in a copy of it, the notes ship: %s', async (files, ships) => {
  for (const place of [inRepository, (root) => root]) {
    const { ok, included, leftOut } = await planned(place(demoPack({ [NOTES]: 'Soup.\n', ...files })));
    const isListed = leftOut.some(({ path, reason }) => NOTES.startsWith(path) && reason === 'ignored by git');
    expect([ok, included.includes(NOTES), isListed]).toEqual([true, ships, !ships]);
  }
});

test('a tracked file is not ignored, though the others in its folder are', async () => {
  const root = inRepository(
    demoPack({ [NOTES]: 'Soup.\n', 'skills/meals/notes/b.txt': 'B.\n', '.gitignore': 'notes/\n' }),
  );
  git(root, 'add', '-f', NOTES);
  expect((await planned(root)).included.filter((path) => path.includes('notes'))).toEqual([NOTES]);
});

test("the rules of the folders above count, for a shared skill too, and a clone's archive is the same", async () => {
  const top = inRepository(
    folder({
      '.gitignore': '*.csv\n',
      'packs/demo/pack.yaml': `${RECIPE}shared: [../../common/style]\n`,
      'packs/demo/SOUL.md': 'You cook.\n',
      'packs/demo/scripts/customers.csv': 'Mine.\n',
      'common/style/SKILL.md': skill('style'),
      'common/style/customers.csv': 'Mine.\n',
    }),
  );
  const { archive, included } = await build(join(top, 'packs/demo'), { out: folder(), strict: true });
  expect(included.filter((path) => path.endsWith('.csv'))).toEqual([]);
  git(top, 'add', '-A');
  git(top, 'clean', '-fdxq');
  expect((await verify(archive.path, { source: join(top, 'packs/demo') })).ok).toBe(true);
});

test.each([
  ['the repository', (root) => writeTree(root, { '.git/info/exclude': 'notes/\ndocs/\n' })],
  [
    'the user',
    () => {
      const list = join(folder({ list: 'notes/\ndocs/\n' }), 'list').replaceAll('\\', '/');
      writeFileSync(process.env.GIT_CONFIG_GLOBAL, `[core]\nexcludesFile = ${list}\n`);
      onTestFinished(() => rmSync(process.env.GIT_CONFIG_GLOBAL));
    },
  ],
])('a local list of %s stops the build until the source decides', async (_, ignoreLocally) => {
  const files = { [NOTES]: 'Soup.\n', 'skills/meals/notes/b.txt': 'B.\n', 'docs/plan.md': 'It would not ship.\n' };
  const root = inRepository(demoPack(files));
  ignoreLocally(root);
  const stopped = await planned(root);
  expect([stopped.ok, stops(stopped), stopped.included.includes(NOTES)]).toEqual([
    false,
    ['skills/meals/notes'],
    false,
  ]);
  for (const decision of [
    { 'pack.yaml': `${RECIPE}exclude: [notes]\n` },
    { 'pack.yaml': `${RECIPE}include: [${NOTES}, skills/meals/notes/b.txt]\n` },
    { 'pack.yaml': `${RECIPE}include: [skills/meals/notes]\n` },
    { 'pack.yaml': RECIPE, '.gitignore': 'notes\n' },
  ])
    expect((await planned(writeTree(root, decision))).ok).toBe(true);
});

test('a local rule for a file is reported at that file, even if its folder has no other', async () => {
  const root = writeTree(inRepository(demoPack({ [NOTES]: 'Soup.\n' })), { '.git/info/exclude': '*.txt\n' });
  expect(stops(await planned(root))).toEqual([NOTES]);
});

test('without git, a build in a repository stops only if a rule matches what would ship', async () => {
  const root = inRepository(demoPack({ [NOTES]: 'Soup.\n', '.gitignore': '*.log\n' }));
  vi.stubEnv('PATH', folder());
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await planned(root)).ok).toBe(true);
  expect(stops(await planned(writeTree(root, { '.gitignore': '*.txt\n' })))).toEqual([NOTES]);
});

test("without git, the user's own list still stops a build, and the scrub reads all that may be tracked", async () => {
  const token = `${fakeToken()}\n`;
  const root = inRepository(
    demoPack({ [NOTES]: 'Soup.\n', 'docs/a.md': token, 'b.log': token, '.gitignore': '*.log' }),
  );
  git(root, 'config', 'core.excludesFile', join(folder({ list: '*.txt\n' }), 'list').replaceAll('\\', '/'));
  vi.stubEnv('PATH', folder());
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await scrub(root)).findings.map(({ path }) => path).sort()).toEqual(['docs/a.md', NOTES]);
});

test.each([
  ['packs/\n*.txt\n', false],
  ['*\n*.txt\n', false],
  ['*\n', true],
  ['packs/demo/**\n', true],
])('in a pack that its repository ignores with %j, the notes ship: %s', async (rules, ships) => {
  const top = inRepository(folder({ '.gitignore': rules }));
  const files = { 'pack.yaml': RECIPE, 'skills/meals/SKILL.md': skill('meals'), [NOTES]: 'Soup.\n' };
  const { included } = await planned(writeTree(join(top, 'packs/demo'), files));
  expect([included.includes('skills/meals/SKILL.md'), included.includes(NOTES)]).toEqual([true, ships]);
});

test('a tracked file ships after its letter case has changed on disk', async () => {
  const root = inRepository(demoPack({ [NOTES]: 'Soup.\n' }));
  git(root, 'config', 'core.ignoreCase', 'true');
  git(root, 'add', '.');
  renameSync(join(root, 'skills/meals/notes'), join(root, 'skills/meals/Notes'));
  expect(await planned(root)).toMatchObject({
    ok: true,
    included: expect.arrayContaining(['skills/meals/Notes/mine.txt']),
  });
});

test.runIf(process.platform === 'linux')('an ignored file does not pass for its tracked namesake', async () => {
  const other = 'skills/meals/notes/Mine.txt';
  const root = inRepository(demoPack({ [NOTES]: 'Soup.\n', [other]: 'Stew.\n', '.gitignore': 'Mine.txt\n' }));
  git(root, 'add', '.');
  expect((await planned(root)).included.filter((path) => path.includes('notes'))).toEqual([NOTES]);
});

function committed(root) {
  git(inRepository(root), 'add', '.');
  git(root, '-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '-qm', 'Start');
  return root;
}

test('a sparse checkout holds a build if it lacks what ships, and a scrub if it lacks anything', async () => {
  const root = committed(demoPack({ 'skills/shop/SKILL.md': skill('shop'), 'docs/plans/a.md': 'A plan.\n' }));
  const lacking = ({ findings }) =>
    findings.flatMap(({ code, path }) => (code === 'source/not-checked-out' ? path : []));
  git(root, 'sparse-checkout', 'set', 'skills/meals');
  expect(lacking(await planned(root))).toEqual(['skills/shop']);
  git(root, 'sparse-checkout', 'set', 'skills');
  expect([codes(await planned(root), 'error'), lacking(await scrub(root))]).toEqual([[], ['docs']]);
  rmSync(join(root, 'pack.yaml'));
  expect(lacking(await scrub(root))).toEqual(['docs']);
});

test.skipIf(process.platform === 'win32')("no program that a repository's settings name is run", async () => {
  const origin = committed(demoPack({ 'docs/.gitignore': '*.log\n' }));
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  const scratch = folder({ 'mark.sh': '#!/bin/sh\ntouch "$0.ran"\n' });
  const [root, program] = [join(scratch, 'demo'), join(scratch, 'mark.sh')];
  chmodSync(program, 0o755);
  git(scratch, 'clone', '-q', '--filter=blob:none', '--sparse', `file://${origin}`, root);
  // To judge this file, git would fetch the .gitignore that the clone lacks.
  writeTree(root, { 'docs/a.log': 'A log.\n' });
  for (const key of ['core.fsmonitor', 'remote.origin.uploadpack']) git(root, 'config', key, program);
  await scrub(root);
  expect(existsSync(`${program}.ran`)).toBe(false);
});

test('a private file that the README of a distribution mentions stays out', async () => {
  const root = demoPack({
    'pack.yaml': null,
    'distribution.yaml': 'name: demo\nlicense: MIT\ndistribution_owned: [SOUL.md, skills]\n',
    'README.md': 'Write your own mine.md.\n',
    'mine.md': 'Mine.\n',
    '.gitignore': 'mine.md\n',
  });
  expect((await planned(root)).included).not.toContain('mine.md');
});

const NAMES = ['a', 'b', 'ab', 'a.txt', 'b.csv', 'é', 'a b', '[a]', '#a', '!b'];
const PIECES = [
  'a',
  'b',
  '*',
  '*',
  '**',
  '/',
  '/',
  '?',
  '.txt',
  '[ab]',
  '[!a]',
  '[a-c]',
  '[[:alpha:]]',
  '\\[a]',
  '\\#',
  'é',
  ' ',
];

test.each([1, 2, 3, 4, 5, 6])('random rules leave out the same files with git and without (seed %i)', async (seed) => {
  const random = seededBytes(seed, 20_000).values();
  const pick = (items) => items[random.next().value % items.length];
  const some = (most, make) => Array.from({ length: 1 + (random.next().value % most) }, make);
  const files = {};
  for (let index = 0; index < 25; index++) {
    const top = `skills/meals/${index}`;
    const rule = () => pick(['', '', '', '!', '/']) + some(3, () => pick(PIECES)).join('');
    files[`${top}/.gitignore`] = `${some(4, rule).join('\n')}\n`;
    for (let count = 0; count < 8; count++) files[`${top}/${some(3, () => pick(NAMES)).join('/')}`] = 'Text.\n';
  }
  const paths = Object.keys(files);
  const root = demoPack(
    Object.fromEntries(Object.entries(files).filter(([at]) => !paths.some((path) => path.startsWith(`${at}/`)))),
  );
  const { included } = await planned(root);
  const kept = git(inRepository(root), 'ls-files', '-z', '--others', '--exclude-standard', 'skills').normalize('NFC');
  expect(included.filter((path) => path.startsWith('skills/'))).toEqual(kept.split('\0').slice(0, -1));
  expect(stops(await planned(root))).toEqual([]);
});
