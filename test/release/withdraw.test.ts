import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { build, scrub, verify, withdraw } from 'packwright';
import { expect, test } from 'vitest';
import { codes, pack } from '../support/cli.js';
import { git } from '../support/git.js';
import { newKey } from '../support/keys.js';
import { fakeToken } from '../support/random.js';
import { folder, RECIPE } from '../support/trees.js';
import { edition, emptyRemote, publishEdition, refsOf, urlOf, versionAt } from './remotes.js';

const reason = 'Names a client';

async function remoteWith(versions, options = {}) {
  const to = emptyRemote();
  for (const version of versions) await publishEdition(to, version, options);
  return to;
}

test('the branch goes back by a new commit, the version is refused with its reason, and a fix follows', async () => {
  const to = await remoteWith(['1.0.0', '1.1.0']);
  const [bad, before] = [git(to, 'rev-parse', 'trunk'), refsOf(to)];
  expect((await withdraw('1.1.0', { to, reason, dryRun: true })).withdrawn.status).toBe('dry-run');
  expect(refsOf(to)).toBe(before);
  const { withdrawn } = await withdraw('v1.1.0', { to, reason });
  expect(withdrawn.branches).toMatchObject([{ branch: 'trunk', version: '1.0.0' }]);
  expect([git(to, 'rev-parse', 'trunk^'), git(to, 'diff', 'trunk', 'v1.0.0')]).toEqual([bad, '']);
  expect(await verify(urlOf(to))).toMatchObject({ ok: true, version: '1.0.0' });
  for (const ref of ['v1.1.0', bad, bad.slice(0, 10)]) {
    const { findings } = await verify(urlOf(to, ref), { acceptWaivers: true });
    expect(findings).toContainEqual(expect.objectContaining({ message: `demo 1.1.0 was withdrawn: ${reason}` }));
  }
  expect((await withdraw('1.1.0', { to, reason: 'Again' })).withdrawn).toMatchObject({ status: 'unchanged', reason });
  expect(codes(await publishEdition(to, '1.1.0'), 'error')).toEqual(['release/withdrawn']);

  const fix = await build(edition('1.1.1'), { out: folder(), previous: urlOf(to) });
  expect([fix.changeNote.includes('1.0.0'), fix.changeNote.includes('1.1.0')]).toEqual([true, false]);
  await publishEdition(to, '1.1.1');
  expect(versionAt(to)).toBe('1.1.1');
});

test('an older version is withdrawn without moving the branch, which then never goes back to it', async () => {
  const to = await remoteWith(['1.0.0', '1.1.0', '1.1.5-rc.1', '1.2.0']);
  await publishEdition(to, '1.1.6', { branch: 'trial' });
  expect((await withdraw('1.1.0', { to, reason })).withdrawn.branches).toEqual([]);
  await withdraw('1.2.0', { to, reason });
  expect(versionAt(to)).toBe('1.0.0');
});

test('with no good release left, the branch holds nothing to install until a fix comes', async () => {
  const to = await remoteWith(['1.0.0']);
  await withdraw('1.0.0', { to, reason });
  expect(git(to, 'ls-tree', '--name-only', 'trunk')).toBe('.gitattributes\n.pack-withdrawn.json');
  git(to, 'tag', '-d', 'v1.0.0');
  for (const ref of ['', 'v1.0.0']) expect(codes(await verify(urlOf(to, ref)), 'error')).toEqual(['release/withdrawn']);
  await publishEdition(to, '1.0.1');
  expect(await verify(urlOf(to))).toMatchObject({ ok: true, version: '1.0.1' });
});

test("on a shared remote, the pack must be named, and the other pack's version stays good", async () => {
  const to = await remoteWith(['1.0.0']);
  await publishEdition(to, '1.0.0', { name: 'other', branch: 'other' });
  await expect(withdraw('1.0.0', { to, reason })).rejects.toThrow('several packs');
  await expect(withdraw('3.0.0', { to, reason })).rejects.toMatchObject({ code: 'not-found' });
  expect(await withdraw('1.0.0', { to, reason, branch: 'other' })).toMatchObject({ ok: true, name: 'other' });
  expect([(await verify(urlOf(to))).ok, (await verify(urlOf(to, 'other'))).ok]).toEqual([true, false]);
});

test('signed releases need a withdrawal that the same key, or a listed one, has signed', async () => {
  const [ours, next] = [newKey(), newKey()];
  const to = await remoteWith(['1.0.0', '1.1.0', '1.2.0'], { sign: ours.path });
  const refusal = async (options) => codes(await withdraw('1.2.0', { to, reason, ...options }), 'error');
  expect(await refusal({})).toEqual(['publish/unsigned-withdrawal']);
  expect(await refusal({ sign: next.path })).toEqual(['publish/other-key']);
  expect(await refusal({ sign: next.path, signers: next.signers })).toEqual([]);
  expect((await withdraw('1.1.0', { to, reason, sign: ours.path })).withdrawn.signed).toBe(true);
  expect(await verify(urlOf(to), { signers: ours.signers })).toMatchObject({ ok: true, version: '1.0.0' });

  const clone = folder();
  git(clone, 'clone', '--branch', 'pack/demo/withdrawn/v1.1.0', to, '.');
  const check = [
    '-Y',
    'verify',
    '-n',
    'packwright',
    '-I',
    'release@example.org',
    '-f',
    ours.signers,
    '-s',
    '.pack.sig',
  ];
  const input = `${git(clone, 'show', 'HEAD:.pack-withdrawn.json')}\n`;
  expect(execFileSync('ssh-keygen', check, { cwd: clone, input, encoding: 'utf8' })).toMatch(/^Good/);
});

test('a reason that repeats the leak is not published', async () => {
  const to = await remoteWith(['1.0.0']);
  const [before, privateFile] = [refsOf(to), join(folder({ list: 'terms:\n  - Ravensgate\n' }), 'list')];
  for (const leak of ['Ravensgate', fakeToken()]) {
    const result = await withdraw('1.0.0', { to, reason: `It shows ${leak}`, privateFile });
    expect([result.ok, JSON.stringify(result).includes(leak), refsOf(to)]).toEqual([false, false, before]);
  }
});

test('a scrub of the remote says when it read only the newest, and can read what withdrawing left behind', async () => {
  const to = await remoteWith(['1.0.0']);
  await publishEdition(to, '1.1.0', { files: { 'skills/meals/note.md': 'Written for Ravensgate.\n' } });
  await publishEdition(to, '1.0.0', {
    name: 'other',
    branch: 'other',
    files: { 'CHANGELOG.md': '## 1.0.0\n\nOakhurst.\n' },
  });
  await withdraw('1.1.0', { to, reason });
  git(to, 'tag', '-d', 'v1.1.0');
  const privateFile = join(folder({ list: 'terms: [Ravensgate, Oakhurst]\n' }), 'list');
  const newest = pack(['scrub', urlOf(to), '--private', privateFile]);
  expect([newest.status, newest.stdout]).toEqual([0, expect.stringContaining('only one commit was scrubbed')]);

  const all = await scrub(urlOf(to), { privateFile, allReleases: true });
  expect(all.findings.map(({ within, path }) => `${within} ${path}`).sort()).toEqual([
    `${git(to, 'rev-parse', 'trunk^').slice(0, 12)} skills/meals/note.md`,
    'pack/other/v1.0.0 (commit message)',
    'pack/other/v1.0.0 CHANGELOG.md',
  ]);
  expect(all.history.releases).toContainEqual(
    expect.objectContaining({ version: '1.1.0', withdrawn: true, ok: false }),
  );
  expect((await scrub(urlOf(to), { allReleases: true })).ok).toBe(true);
  await expect(scrub(emptyRemote(), { allReleases: true })).rejects.toMatchObject({ code: 'not-found' });
});

test("the path of a bare repository is read as its URL, and not as a folder of git's objects", async () => {
  const to = await remoteWith(['1.0.0']);
  await publishEdition(to, '1.1.0', { files: { 'skills/meals/note.md': 'Written for Ravensgate.\n' } });
  const privateFile = join(folder({ list: 'terms: [Ravensgate]\n' }), 'list');
  expect(await scrub(to, { privateFile })).toMatchObject({ ok: false, history: { read: 'one-commit' } });
  await withdraw('1.1.0', { to, reason });
  expect(await verify(to)).toMatchObject({ ok: true, version: '1.0.0' });
  expect(codes(await verify(`${to}#v1.1.0`), 'error')).toEqual(['release/withdrawn']);
});

test("a scrub of every release uses the pack's own private list in the workspace", async () => {
  const to = await remoteWith(['1.0.0']);
  await publishEdition(to, '1.1.0', { files: { 'skills/meals/note.md': 'Written for Ravensgate.\n' } });
  const cwd = folder({
    'pack.private.yaml': 'terms: [Oakhurst]\n',
    'packs/meals/pack.yaml': RECIPE,
    'packs/meals/pack.private.yaml': 'terms: [Ravensgate]\n',
  });
  const { status, stdout } = pack(['scrub', to, '--all-releases'], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringContaining('v1.1.0: skills/meals/note.md')]);
});
