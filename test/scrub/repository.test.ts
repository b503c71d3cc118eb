import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, init, scrub, scrubFix, waive } from 'packwright';
import { expect, test } from 'vitest';
import { fakeToken } from '../support/random.ts';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.ts';

const ADDRESS = 'dagny.brakhage@ravensgate.io';
const errorsIn = ({ findings }) => findings.filter(({ severity }) => severity === 'error').map(({ path }) => path);

function tracked(root, ...flags) {
  for (const args of [
    ['init', '-q'],
    ['add', ...flags, '.'],
  ])
    execFileSync('git', args, { cwd: root });
  return root;
}

test.each(['skills/meals/', 'meals/', ''])(
  'init takes nothing out of the scrub, with the skill in "%s"',
  async (at) => {
    const leaks = ['.env', '.github/workflows/ci.yml', 'CLAUDE.md', 'docs/setup.md', 'node_modules/a/a.js'];
    const files = Object.fromEntries(leaks.map((path) => [path, `KEY=${fakeToken(path)}\n`]));
    const root = tracked(folder({ [`${at}SKILL.md`]: skill('meals'), ...files }));
    expect([...new Set(errorsIn(await scrub(root)))]).toEqual(leaks);
    await init(root);
    const after = await scrub(root);
    expect([...new Set(errorsIn(after))]).toEqual(leaks);
    expect([after.kind, after.leftOut.map(({ path }) => path)]).toEqual(['pack', ['.git/']]);
  },
);

test('what git ignores is not public, and is named as not scanned', async () => {
  const files = { '.gitignore': 'mine.md\n', 'docs/mine.md': fakeToken(), 'docs/a.md': 'A.\n' };
  const { ok, leftOut } = await scrub(tracked(demoPack(files)));
  expect([ok, leftOut.map(({ path }) => path)]).toEqual([true, ['.git/', 'docs/mine.md']]);
});

test('a question about a file that does not ship can be answered, and the build neither asks nor warns', async () => {
  const root = tracked(demoPack({ 'docs/team.md': `Ask ${ADDRESS}.\n` }));
  const { questions } = await scrub(root);
  await waive(root, { question: questions.map(({ id }) => id), reason: 'Invented' });
  expect([questions.length, (await scrub(root, { strict: true })).ok]).toEqual([1, true]);
  expect((await build(root, { dryRun: true, strict: true })).ok).toBe(true);
});

test('--fix reaches the files that do not ship', async () => {
  const root = tracked(demoPack({ 'docs/setup.md': `Use ${fakeToken()}\n` }));
  expect((await scrubFix(root)).ok).toBe(true);
  expect(readFileSync(join(root, 'docs/setup.md'), 'utf8')).not.toContain(fakeToken());
});

test('a built archive is not asked about again, unless it holds something that nobody answered for', async () => {
  const root = folder({
    'packs/demo/pack.yaml': RECIPE.replace('The Demo authors', '"Ada Cook <ada@tidewater.io>"'),
    'packs/demo/SOUL.md': `You cook. Ask ${ADDRESS} or ada@tidewater.io.\n`,
  });
  const pack = join(root, 'packs/demo');
  await waive(pack, { all: true, reason: 'Invented' });
  expect((await build(pack, { out: join(root, 'dist') })).ok).toBe(true);
  expect(errorsIn(await scrub(root))).toEqual([]);
  writeTree(root, { 'pack.private.yaml': 'terms: [Ravensgate]\n' });
  expect(errorsIn(await scrub(root))).toContain('dist/demo-1.0.0.tgz');
});
