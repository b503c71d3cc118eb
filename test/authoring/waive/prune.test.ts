import { join } from 'node:path';
import { build, check, scrub, vendorAdd, waive } from 'packwright';
import { expect, test } from 'vitest';
import { pack } from '../../support/cli.ts';
import { fakeToken } from '../../support/random.ts';
import { contents, demoPack, folder, RECIPE, skill, writeTree } from '../../support/trees.ts';
import { drop, edit, emptyCache, FRUIT, git, read, TO, upstream } from '../../vendor/fixtures.ts';
import { ADDED_WORDS, answerAll, askedIn, DAGNY, FILE, HOST, ODDVAR } from './support.ts';

const reason = 'Made up';
const NOTES = 'skills/meals/notes.md';
const staleIn = ({ findings }) => findings.filter(({ code }) => code === 'source/stale-waiver');
const prune = async (root) => (await waive(root, { prune: true })).stale.map(({ rule }) => rule);

test.each([
  ['a folder', folder],
  ['a pack', demoPack],
])('%s gets one warning, which --prune clears', async (_, make) => {
  const root = make({ [NOTES]: DAGNY + ODDVAR + HOST, '.gitignore': 'dist\n' });
  await answerAll(root);
  writeTree(root, { [NOTES]: HOST });
  const warning = { path: FILE, message: '2 entries match no finding', hint: expect.stringContaining('--prune') };
  expect(staleIn(await scrub(root))).toMatchObject([warning]);

  const before = contents(root);
  expect(pack(['waive', root, '--prune', '--dry-run']).stdout).toContain(
    `Would remove the answers for 2 values from ${FILE}`,
  );
  expect(contents(root)).toEqual(before);
  expect(pack(['waive', root, '--prune'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Removed the answers'),
  });
  expect(await scrub(root)).toMatchObject({ findings: [], waived: [{ code: 'identity/private-host' }] });
});

test('a scan of a part calls nothing stale, and cannot prune the answers above it', async () => {
  const cwd = folder({ 'a.md': DAGNY, 'docs/b.md': 'Plain.\n', 'SKILL.md': skill('meals'), LICENSE: ADDED_WORDS });
  await answerAll(cwd);
  git(cwd, 'init', '--quiet');
  git(cwd, 'add', 'docs', FILE);
  const results = [await scrub(join(cwd, 'docs')), await scrub(join(cwd, FILE)), await scrub(cwd), await check(cwd)];
  expect(results.flatMap(staleIn)).toEqual([]);
  expect(pack(['scrub', '--staged', '--strict'], { cwd }).status).toBe(0);
  expect([await prune(join(cwd, 'docs')), await prune(cwd)]).toEqual([[], []]);
  await expect(prune(join(cwd, 'a.md'))).rejects.toMatchObject({ code: 'usage' });
});

test('stale waivers leave pack.yaml, and all else in it stays as typed, local waivers included', async () => {
  const recipe = `# Ours\n${RECIPE}exclude:   [ "*.bak" ]  # spaced\n`;
  const root = demoPack({ 'pack.yaml': recipe, 'pack.private.yaml': 'terms: [Thornquist]\n', [NOTES]: 'Thornquist\n' });
  await waive(root, { at: [NOTES], reason });
  const withLocal = read(root, 'pack.yaml');
  writeTree(root, { [NOTES]: `${fakeToken()}\n${DAGNY}` });
  await waive(root, { at: [NOTES], all: true, reason });
  drop(root, NOTES);
  expect(await prune(root)).toHaveLength(2);
  expect(read(root, 'pack.yaml')).toBe(withLocal);

  edit(root, 'pack.yaml', (text) => text.replace('identity/private-term', 'identity/email'));
  await prune(root);
  expect(read(root, 'pack.yaml')).toBe(recipe);
});

test('what only a --with choice needs is not stale, and nothing is pruned if that reference cannot be read', async () => {
  const source = upstream({ ...FRUIT, LICENSE: ADDED_WORDS });
  const root = demoPack();
  await vendorAdd(root, source.url, { to: TO, optional: 'fruit', license: 'MIT' });
  const chosen = { with: ['fruit'] };
  expect((await answerAll(root, reason, chosen)).written).toBe(1);
  expect([staleIn(await build(root, { dryRun: true })), await prune(root)]).toEqual([[], []]);

  drop(root, TO);
  drop(source.root);
  emptyCache();
  await expect(prune(root)).rejects.toThrow('nothing was removed');
});

test('a pack keeps the answers for files that it does not ship, which a scan of its workspace needs', async () => {
  const root = folder();
  const inner = writeTree(join(root, 'packs/demo'), { ...contents(demoPack()), 'notes/a.md': DAGNY + HOST });
  await answerAll(root);
  writeTree(inner, { 'notes/a.md': DAGNY });
  expect(staleIn(await build(inner, { dryRun: true }))).toEqual([]);
  expect([await prune(inner), await prune(root), await askedIn(root)]).toEqual([['identity/private-host'], [], []]);
});

test("the warning names a shared skill's own file, and a prune of the pack or of the workspace clears it", async () => {
  for (const pruned of ['packs/demo', '.']) {
    const root = folder({ 'common/triage/SKILL.md': skill('triage', DAGNY) });
    const recipe = `${RECIPE}shared: [../../common/triage]\n`;
    const inner = writeTree(join(root, 'packs/demo'), contents(demoPack({ 'pack.yaml': recipe })));
    await answerAll(inner);
    writeTree(root, { 'common/triage/SKILL.md': skill('triage') });
    expect(staleIn(await build(inner, { dryRun: true }))).toMatchObject([{ path: `skills/triage/${FILE}` }]);
    expect(await prune(join(root, pruned))).toEqual(['identity/email']);
    expect(staleIn(await build(inner, { dryRun: true }))).toEqual([]);
  }
});

test('a distribution that cannot be built is pruned as a plain folder', async () => {
  const root = folder({ 'distribution.yaml': 'name: demo\n', 'SOUL.md': DAGNY + HOST });
  await answerAll(root);
  writeTree(root, { 'SOUL.md': HOST });
  expect([await prune(root), await askedIn(root)]).toEqual([['identity/email'], []]);
});
