import { appendFileSync, chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, publish, unpack, verify } from 'packwright';
import { expect, test } from 'vitest';
import { codes, pack, REPOSITORY } from '../support/cli.js';
import { git } from '../support/git.js';
import { newKey } from '../support/keys.js';
import { needsPosix } from '../support/posix.js';
import { fakeToken } from '../support/random.js';
import { demoPack, folder, RECIPE, writeTree } from '../support/trees.js';
import { emptyRemote, publishEdition, refsOf } from './remotes.js';

async function release(version, files = {}) {
  const recipe = RECIPE.replace('1.0.0', version).replace('The Demo authors', '"Demo Kitchen <cook@example.org>"');
  return (await build(demoPack({ 'pack.yaml': recipe, ...files }), { out: folder() })).archive.path;
}

function cloned(remote) {
  const clone = folder();
  git(clone, '-c', 'core.autocrlf=true', 'clone', '--depth=1', pathToFileURL(remote).href, '.');
  return clone;
}

test("the remote's default branch becomes the release, whatever a clone does to line endings", async () => {
  const files = { 'skills/meals/scripts/run.sh': '#!/bin/sh\n', 'skills/meals/café.csv': 'a\r\nb\n' };
  const [to, archive] = [emptyRemote(), await release('1.0.0', files)];
  const { published, archive: verified } = await publish(archive, { to });
  expect(published).toMatchObject({ status: 'published', branch: 'trunk', tag: 'v1.0.0', signed: false });
  expect(git(to, 'log', '--format=%an <%ae>|%cn', 'v1.0.0')).toBe('Demo Kitchen <cook@example.org>|Demo Kitchen');
  expect(git(to, 'log', '--format=%B')).toBe(readFileSync(archive.replace('.tgz', '.changenote.md'), 'utf8').trim());
  git(to, 'fsck', '--strict');
  for (const copy of [cloned(to), pathToFileURL(to).href])
    expect(await verify(copy, { sha256: verified.sha256 })).toMatchObject({ basis: ['self-consistent', 'sha256'] });
});

test('a new version replaces the files, and no version is published twice or out of order', async () => {
  const to = emptyRemote();
  const [first, second] = [await release('1.0.0', { 'skills/meals/old.md': 'Old.\n' }), await release('1.1.0')];
  for (const archive of [first, second]) await publish(archive, { to });
  expect([git(to, 'rev-list', '--count', 'trunk'), git(to, 'ls-tree', '-r', 'trunk').includes('old.md')]).toEqual([
    '2',
    false,
  ]);

  const before = refsOf(to);
  for (const archive of [first, second]) expect((await publish(archive, { to })).published.status).toBe('unchanged');
  const refused = async (...args) => codes(await publish(await release(...args), { to }), 'error');
  expect(await refused('1.0.0', { 'SOUL.md': 'You bake.\n' })).toEqual(['manifest/version-reused']);
  expect(await refused('1.0.1')).toEqual(['publish/older-version']);
  expect((await publish(await release('2.0.0'), { to, dryRun: true })).published.status).toBe('dry-run');
  expect(refsOf(to)).toBe(before);
});

test.each([
  ["the author's source", (clone) => git(clone, 'rm', '-q', 'MANIFEST.json')],
  ['a release with a file added by hand', (clone) => writeTree(clone, { 'notes.md': 'Mine.\n' })],
])('a branch that holds %s is refused, and another branch is not', async (_, edit) => {
  const to = emptyRemote();
  await publish(await release('1.0.0'), { to });
  const clone = cloned(to);
  edit(clone);
  git(clone, 'add', '-A');
  git(clone, '-c', 'user.name=A', '-c', 'user.email=a@example.org', 'commit', '-m', 'Edit');
  git(clone, 'push');
  const [before, next] = [refsOf(to), await release('1.1.0')];
  expect([codes(await publish(next, { to }), 'error'), refsOf(to)]).toEqual([['publish/foreign-branch'], before]);
  expect(pack(['publish', next, '--to', 'origin', '--branch', 'release'], { cwd: clone }).status).toBe(0);
  expect(git(to, 'tag', '--points-at', 'release')).toMatch(/v1.1.0$/);
});

test('a release that 0.1.0 signed verifies from a clone alone, until a file changes', async () => {
  const stored = join(REPOSITORY, 'test/compatibility/0.1.0');
  const [to, signers] = [emptyRemote(), join(stored, 'allowed_signers')];
  expect((await publish(join(stored, 'release/larder-0.1.0.tgz'), { to, signers })).published.signed).toBe(true);
  const clone = cloned(to);
  rmSync(join(clone, '.git'), { recursive: true });
  expect(await verify(clone, { signers })).toMatchObject({ ok: true, basis: ['self-consistent', 'signature'] });
  appendFileSync(join(clone, '.gitattributes'), '# anything else is a file like any other\n');
  expect(codes(await verify(clone, { signers }))).toEqual(
    expect.arrayContaining(['signature/invalid', 'manifest/unlisted-file']),
  );
});

test('a leak in the changeNote, or a file that git would convert, stops it', async () => {
  const [to, archive] = [emptyRemote(), await release('1.0.0')];
  appendFileSync(archive.replace('.tgz', '.changenote.md'), `\nTested with ${fakeToken()}\n`);
  expect(codes(await publish(archive, { to }), 'error')).toEqual(['secret/token']);
  const attributes = {
    'skills/meals/.gitattributes': '*.md text=auto\n*.txt text eol=lf\n',
    'skills/meals/a.txt': 'A\n',
  };
  const { findings } = await publish(await release('1.0.0', attributes), { to });
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([{ path: 'skills/meals/SKILL.md' }]);
  expect(refsOf(to)).toBe('');
});

test('a rejected tag leaves the branch alone too, and a rerun finishes', async () => {
  needsPosix();
  const [to, archive] = [emptyRemote(), await release('1.0.0')];
  const hook = join(to, 'hooks/update');
  writeFileSync(hook, '#!/bin/sh\ncase $1 in refs/tags/*) echo tags are protected; exit 1;; esac\n');
  chmodSync(hook, 0o755);
  await expect(publish(archive, { to })).rejects.toThrow('tags are protected');
  expect(refsOf(to)).toBe('');
  rmSync(hook);
  expect((await publish(archive, { to })).published.status).toBe('published');
});

test('of two publishers of one version, one wins whole', async () => {
  const to = emptyRemote();
  const archives = [await release('1.0.0'), await release('1.0.0', { 'SOUL.md': 'You bake.\n' })];
  const runs = await Promise.allSettled(archives.map((archive) => publish(archive, { to })));
  const winners = runs.flatMap(({ value }) => (value?.ok ? value : []));
  expect(winners).toHaveLength(1);
  expect(git(to, 'rev-parse', 'trunk', 'v1.0.0').split('\n')).toEqual(Array(2).fill(winners[0].published.commit));
  expect((await verify(cloned(to), { sha256: winners[0].archive.sha256 })).ok).toBe(true);
});

test('a lock that a killed push left is named, and a rerun finishes without it', async () => {
  const [to, archive] = [emptyRemote(), await release('1.0.0')];
  writeTree(to, { 'refs/heads/trunk.lock': '' });
  await expect(publish(archive, { to })).rejects.toMatchObject({ code: 'locked' });
  rmSync(join(to, 'refs/heads/trunk.lock'));
  expect((await publish(archive, { to })).published.status).toBe('published');
});

test('a signature of other bytes is refused, and one that comes too late is reported', async () => {
  const signed = join(REPOSITORY, 'test/compatibility/0.1.0/release/larder-0.1.0.tgz');
  const [to, other] = [emptyRemote(), await release('1.0.0')];
  writeFileSync(`${other}.sig`, readFileSync(`${signed}.sig`));
  expect([codes(await publish(other, { to }), 'error'), refsOf(to)]).toEqual([['signature/invalid'], '']);
  const bare = join(folder(), 'larder.tgz');
  writeFileSync(bare, readFileSync(signed));
  const options = { to, acceptWaivers: true };
  expect((await publish(bare, options)).published.signed).toBe(false);
  expect(codes(await publish(signed, options), 'warning')).toContain('publish/signature-left');
});

test('an unpacked release keeps the signature beside it, even if its path ends in a slash', async () => {
  const { archive } = await build(demoPack(), { out: folder(), sign: newKey().path });
  const files = join(folder(), 'files');
  await unpack(archive.path, { to: files });
  writeFileSync(`${files}.sig`, readFileSync(`${archive.path}.sig`));
  expect((await publish(`${files}/`, { to: emptyRemote() })).published.signed).toBe(true);
});

test('an unsigned release after a signed one gets a warning, and --strict stops it before the push', async () => {
  const [to, key] = [emptyRemote(), newKey().path];
  const warnings = async (version, options) => codes(await publishEdition(to, version, options), 'warning');
  expect(await warnings('1.0.0', { sign: key })).toEqual([]);
  expect(await warnings('1.1.0', { sign: key, dryRun: true })).toEqual([]);
  expect(await warnings('1.1.0', { name: 'other', branch: 'other', dryRun: true })).toEqual([]);

  const before = refsOf(to);
  expect(await warnings('1.1.0', { dryRun: true })).toEqual(['publish/unsigned-release']);
  expect(await publishEdition(to, '1.1.0', { strict: true })).toMatchObject({ ok: false, published: null });
  const cwd = folder();
  writeTree(cwd, { 'packs/demo/pack.yaml': RECIPE.replace('1.0.0', '1.1.0'), 'packs/demo/SOUL.md': 'You bake.\n' });
  pack(['build', '--all'], { cwd });
  const { status, stdout } = pack(['publish', '--all', '--to', to, '--strict'], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringContaining('publish/unsigned-release')]);
  expect(refsOf(to)).toBe(before);

  expect(await warnings('1.1.0')).toEqual(['publish/unsigned-release']);
  expect(git(to, 'tag')).toContain('v1.1.0');
});
