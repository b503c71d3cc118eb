import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, bump, publish, review, withdraw } from 'packwright';
import { expect, test } from 'vitest';
import { codes, pack } from '../support/cli.js';
import { git } from '../support/git.js';
import { needsPosix } from '../support/posix.js';
import { demoPack, folder, RECIPE, writeTree } from '../support/trees.js';
import { edition, emptyRemote, publishEdition, refsOf, tagsOf, urlOf, versionAt } from './remotes.js';

const skill = (name) => `---\nname: ${name}\ndescription: Use when asked to ${name}.\n---\n\n# Steps\n\nDo it.\n`;
const touch = (root) => appendFileSync(join(root, 'SOUL.md'), 'Be brief.\n');

test('only the digits of the version change', async () => {
  const recipe = `\ufeff# 1.0.0 was first\n${RECIPE.replace('1.0.0', '"v1.0.0" # by bump')}`.replaceAll('\n', '\r\n');
  const root = demoPack({ 'pack.yaml': recipe });
  expect(await bump(root, { level: 'major', dryRun: true })).toMatchObject({ to: '2.0.0', written: false });
  expect(pack(['bump', 'minor'], { cwd: root }).status).toBe(0);
  expect(readFileSync(join(root, 'pack.yaml'), 'utf8')).toBe(recipe.replace('v1.0.0', 'v1.1.0'));
  await expect(bump(root)).rejects.toMatchObject({ code: 'usage' });
  expect(codes(await bump(edition('"2027.1.2.3"'), { level: 'patch' }))).toEqual(['release/version-form']);
});

test('the level follows from the changes since the last release, however often it is run', async () => {
  const [previous, root] = [emptyRemote(), edition('1.0.0')];
  expect((await bump(root, { previous })).status).toBe('new');
  for (const version of ['1.0.0', '2.0.0-beta.1']) await publishEdition(previous, version);
  expect((await bump(root, { previous, level: 'minor' })).status).toBe('unchanged');
  touch(root);
  expect(await bump(root, { previous })).toMatchObject({ status: 'raised', to: '1.0.1' });
  expect(await bump(root, { previous })).toMatchObject({ status: 'kept', to: '1.0.1' });
  writeTree(root, { 'skills/shop/SKILL.md': skill('shop') });
  expect(await bump(root, { previous })).toMatchObject({ to: '1.1.0', reasons: ['a skill was added'] });

  const beta = edition('2.0.0-beta.1');
  touch(beta);
  expect((await bump(beta, { previous })).to).toBe('2.0.0-beta.2');
  expect((await bump(beta, { previous, level: 'major' })).to).toBe('2.0.0');
});

test('withdrawn content gets no new number, and its fix goes above it', async () => {
  const previous = emptyRemote();
  for (const version of ['1.0.0', '1.1.0']) await publishEdition(previous, version);
  const [stale, bad] = [edition('1.0.0'), edition('1.1.0')];
  touch(stale);
  expect(codes(await bump(stale, { previous }))).toEqual(['release/source-behind']);
  expect((await bump(stale, { previous: urlOf(previous, 'v1.0.0'), dryRun: true })).to).toBe('1.0.1');
  await withdraw('1.1.0', { to: previous, reason: 'Broken' });
  expect((await bump(bad, { previous })).status).toBe('withdrawn');
  touch(bad);
  for (const root of [stale, bad]) expect((await bump(root, { previous })).to).toBe('1.1.1');
  expect((await bump(bad, { previous })).status).toBe('kept');
});

test('a review of a published release shows the changes since the one before', async () => {
  const [previous, out] = [emptyRemote(), join(folder(), 'page.html')];
  for (const version of ['1.0.0', '1.1.0']) await publishEdition(previous, version);
  await review(urlOf(previous), { previous: urlOf(previous), out });
  expect(readFileSync(out, 'utf8')).toContain('edition 1.0.0');
});

function workspace() {
  const cwd = folder({ 'shared/tone/SKILL.md': skill('tone') });
  for (const name of ['a', 'b', 'c']) {
    const shares = name === 'c' ? '' : 'shared: [../../shared/tone]\n';
    const files = { 'pack.yaml': RECIPE.replace('name: demo', `name: ${name}`) + shares, 'SOUL.md': 'You help.\n' };
    writeTree(join(cwd, 'packs', name), { ...files, 'skills/own/SKILL.md': skill('own') });
  }
  const run = (...args) => JSON.parse(pack([...args, '--all', '--format', 'json'], { cwd }).stdout);
  const week = (remote) => {
    for (const command of ['bump', 'build']) expect(run(command, '--previous', remote).ok).toBe(true);
    return run('publish', '--to', remote).packs.map(({ version, published }) => `${version} ${published?.status}`);
  };
  return { cwd, run, week };
}

test('a workspace releases the packs that a shared skill changed, and skips the others', async () => {
  const [{ cwd, run, week }, to] = [workspace(), emptyRemote()];
  expect(week(to)).toEqual(Array(3).fill('1.0.0 published'));
  appendFileSync(join(cwd, 'shared/tone/SKILL.md'), 'Kindly.\n');
  const before = refsOf(to);
  expect([run('publish', '--to', to).ok, refsOf(to)]).toEqual([false, before]);
  expect(week(to)).toEqual(['1.0.1 published', '1.0.1 published', '1.0.0 unchanged']);
  await withdraw('1.0.1', { to, pack: 'a', reason: 'Rude' });
  touch(join(cwd, 'packs/c'));
  expect(week(to)).toEqual(['1.0.1 undefined', '1.0.1 unchanged', '1.0.1 published']);
  expect(['a', 'b', 'c'].map((branch) => versionAt(to, branch))).toEqual(['1.0.0', '1.0.1', '1.0.1']);
}, 60_000);

test('{name} gives each pack a repository, and one refusal stops every push', async () => {
  const [{ cwd, week }, host] = [workspace(), folder()];
  for (const name of ['a', 'b', 'c']) git(host, 'init', '--bare', `${name}.git`);
  const { archive } = await build(edition('1.0.0'), { out: folder() });
  await publish(archive.path, { to: join(host, 'c.git') });
  expect([week(join(host, '{name}.git')), refsOf(join(host, 'a.git'))]).toEqual([Array(3).fill('1.0.0 undefined'), '']);
  writeTree(cwd, { 'packs/c/pack.yaml': RECIPE.replace('name: demo', 'name: d') });
  git(host, 'init', '--bare', 'd.git');
  week(join(host, '{name}.git'));
  expect([versionAt(join(host, 'a.git')), tagsOf(join(host, 'd.git'))]).toEqual(['1.0.0', ['v1.0.0']]);
}, 60_000);

test('when a later remote rejects its push, the error names the releases that are out', () => {
  needsPosix();
  const [{ cwd, run }, host] = [workspace(), folder()];
  for (const name of ['a', 'b', 'c']) git(host, 'init', '--bare', `${name}.git`);
  writeFileSync(join(host, 'b.git/hooks/pre-receive'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  run('build');
  const { status, stderr } = pack(['publish', '--all', '--to', join(host, '{name}.git')], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/b 1\.0\.0: could not push.*\n.*remotes: a 1\.0\.0\./)]);
}, 60_000);

test('at the root of a workspace, bump asks for a pack or --all', () => {
  expect(pack(['bump', 'minor'], { cwd: workspace().cwd }).stderr).toContain('--all');
});

test('a prerelease is not raised once its version is published', async () => {
  const [previous, beta] = [emptyRemote(), edition('2.0.0-beta.1')];
  for (const version of ['2.0.0-beta.1', '2.0.0']) await publishEdition(previous, version);
  expect((await bump(beta, { previous })).status).toBe('unchanged');
  touch(beta);
  const behind = { ok: false, status: 'behind', previous: '2.0.0', written: false };
  for (const level of [undefined, 'major']) expect(await bump(beta, { previous, level })).toMatchObject(behind);
  expect(await bump(edition('2.0.0-rc.1'), { previous })).toMatchObject(behind);
  await withdraw('2.0.0', { to: previous, reason: 'Broken' });
  expect(await bump(beta, { previous })).toMatchObject(behind);
  expect((await bump(beta, { previous, level: 'major' })).to).toBe('2.0.1');
});

test('the next step is the build command to run, and a wrong --previous is named', () => {
  const cwd = edition('1.0.0');
  expect(pack(['bump', '.', 'patch'], { cwd }).stdout).toContain('Next: run `pack build .`\n');
  expect(pack(['bump', '--previous', 'nope.git'], { cwd }).stderr).toMatch(/--previous names no .*nope\.git/);
});
