import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { approve, install, list, upgrade, verify, withdraw } from 'packwright';
import { beforeEach, expect, test } from 'vitest';
import { codes, pack } from '../../../support/cli.js';
import { git } from '../../../support/git.js';
import { newKey } from '../../../support/keys.js';
import { contents, folder, writeTree } from '../../../support/trees.js';
import { newHome, TEMPLATE } from '../support.js';
import { edition, newRemote, profile, published, release, statuses, withOldRecord } from './support.js';

const yes = true;
beforeEach(() => void newHome());

async function installedFrom(remote, options = {}) {
  await published(remote, '1.0.0', options);
  const url = options.branch ? `${remote.url}#${options.branch}` : remote.url;
  expect((await install(url, { yes, signers: options.key?.signers })).installed).toBe(true);
  return remote;
}

test('an upgrade shows the changeNote and the behaviour that changed, and a dry run writes nothing', async () => {
  const server = (name) => `  ${name}:\n    command: ${name}-server\n`;
  const remote = await installedFrom(newRemote(), { files: { [TEMPLATE]: `mcp_servers:\n${server('pantry')}` } });
  const files = {
    [TEMPLATE]: `mcp_servers:\n${server('pantry')}${server('shop')}`,
    'CHANGELOG.md': '## 1.1.0\n\n- Orders from the shop.\n',
  };
  await published(remote, '1.1.0', { files });
  const before = contents(profile());
  const { status, stdout } = pack(['upgrade', '--dry-run']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/demo 1\.0\.0 -> 1\.1\.0.*Orders from the shop.*shop-server/s);
  expect(stdout).not.toContain('pantry');
  expect(codes(await upgrade(), 'error')).toEqual(['install/not-confirmed']);
  expect(contents(profile())).toEqual(before);

  const { packs } = await upgrade([], { yes });
  expect(packs).toMatchObject([{ name: 'demo', from: '1.0.0', to: '1.1.0', status: 'upgraded' }]);
  expect(statuses(await upgrade('Demo', { yes }))).toEqual({ demo: 'current' });
});

test('a pack that fails or is refused does not stop the others', async () => {
  const key = newKey();
  const [gone, swapped, good] = [newRemote(), newRemote(), newRemote()];
  await installedFrom(gone, { name: 'a-gone' });
  await installedFrom(swapped, { name: 'b-swapped', key });
  await installedFrom(good, { name: 'd-good', key });
  writeTree(profile('c-damaged'), { 'local/packwright/install.json': '{' });
  rmSync(gone.path, { recursive: true });
  await published(swapped, '1.1.0', { name: 'b-swapped' });
  await published(good, '1.1.0', { name: 'd-good', key });
  const result = await upgrade([], { yes });
  expect(result.ok).toBe(false);
  expect(statuses(result)).toEqual({
    'a-gone': 'failed',
    'b-swapped': 'refused',
    'c-damaged': 'failed',
    'd-good': 'upgraded',
  });
  await expect(upgrade([], { yes, acceptUnsigned: true })).rejects.toMatchObject({ code: 'usage' });
  await expect(upgrade('d-god')).rejects.toThrow(/d-good/);
  expect(statuses(await upgrade('b-swapped', { yes, acceptUnsigned: true }))).toEqual({ 'b-swapped': 'upgraded' });
});

test('each pack follows its own branch, also when it was installed by a tag, and takes a prerelease only if asked', async () => {
  const remote = await installedFrom(newRemote());
  await published(remote, '1.0.0', { name: 'other', branch: 'side' });
  await install(`${remote.url}#pack/other/v1.0.0`, { yes });
  await published(remote, '1.0.1', { branch: 'old' });
  await install(`${remote.url}#old`, { yes, name: 'careful' });
  await published(remote, '2.0.0', { branch: 'main' });
  await published(remote, '1.5.0', { name: 'other', branch: 'side' });
  await published(remote, '3.0.0-beta.1');
  await upgrade([], { yes });
  expect(['demo', 'other', 'careful'].map((name) => edition(name))).toEqual(['2.0.0', '1.5.0', '1.0.1']);
  await upgrade('demo', { yes, prerelease: true });
  expect(['demo', 'careful'].map((name) => edition(name))).toEqual(['3.0.0-beta.1', '1.0.1']);
});

test('a tester follows the prereleases of their branch, and no others', async () => {
  const remote = await installedFrom(newRemote());
  await published(remote, '2.0.0-beta.1', { branch: 'next' });
  await install(`${remote.path}#next`, { yes, name: 'tester' });
  await published(remote, '2.0.0-beta.2', { branch: 'next' });
  await published(remote, '3.0.0-alpha.1');
  await upgrade([], { yes });
  expect(['demo', 'tester'].map((name) => edition(name))).toEqual(['1.0.0', '2.0.0-beta.2']);
});

test('a withdrawn release is reported, and is then no way back', async () => {
  const key = newKey();
  const remote = await installedFrom(newRemote(), { key });
  await published(remote, '1.1.0', { key });
  await upgrade([], { yes });
  await withdraw('1.1.0', { to: remote.url, reason: 'Names a client', sign: key.path });
  const result = await upgrade([], { yes });
  expect(result).toMatchObject({ ok: false, packs: [{ status: 'withdrawn', withdrawn: 'Names a client' }] });
  expect(result.findings[0].message).toBe('the publisher has withdrawn 1.1.0: Names a client');
  expect(result.findings[0].hint).toContain(`${remote.url}#v1.0.0`);
  for (const offline of [await list(), await verify(profile())]) expect(codes(offline)).toEqual(['install/withdrawn']);

  await published(remote, '1.1.1', { key });
  const { status, stdout } = pack(['upgrade', '--yes']);
  expect([status, edition()]).toEqual([0, '1.1.1']);
  expect(stdout).toContain('Names a client');
  expect(stdout).not.toContain('to go back');
  const kept = join(profile(), 'local/packwright/1.1.0.tgz');
  expect(codes(await install(kept, { yes }), 'error')).toEqual(['install/withdrawn']);
});

test('a withdrawal under another key is reported as such, and changes no file of the pack', async () => {
  const remote = await installedFrom(newRemote(), { key: newKey() });
  const { path: sign, signers } = newKey();
  await withdraw('1.0.0', { to: remote.url, reason: 'Broken', sign, signers });
  const [{ message, hint }] = (await upgrade([], { yes })).findings;
  expect(message).toContain("not signed with the profile's key");
  expect(hint).toContain('hermes profile delete demo');
  expect(edition()).toBe('1.0.0');
});

test('going back from a withdrawn release by URL does not offer it again', async () => {
  const remote = newRemote();
  await published(remote, '1.0.0');
  await published(remote, '1.1.0');
  await install(remote.url, { yes });
  await withdraw('1.1.0', { to: remote.url, reason: 'Broken' });
  expect((await install(remote.url, { yes })).plan).toMatchObject({ action: 'downgrade', previous: null });
});

test('going back keeps the source, and a tag of an old release brings no downgrade', async () => {
  const remote = await installedFrom(newRemote());
  await published(remote, '1.1.0');
  const [{ install: done }] = (await upgrade([], { yes })).packs;
  git(remote.path, 'tag', 'v9.0.0', 'v1.0.0');
  expect(statuses(await upgrade([], { yes }))).toEqual({ demo: 'current' });
  await install(done.plan.previous, { yes });
  expect((await list()).packs).toMatchObject([{ version: '1.0.0', source: remote.url }]);
});

test('a profile with no source says how to give it one, and that works', async () => {
  const remote = newRemote();
  await install(await published(remote, '1.0.0'), { yes, name: 'work' });
  withOldRecord(profile('work'));
  expect(pack(['upgrade'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('pack install URL --name work'),
  });
  expect(pack(['upgrade', 'demo']).status).toBe(1);
  await install(remote.url, { yes, name: 'work' });
  await published(remote, '1.1.0');
  expect(statuses(await upgrade([], { yes }))).toEqual({ work: 'upgraded' });
});

test('only a signed pack follows the folder that its archive lay in', async () => {
  const [key, out] = [newKey(), folder()];
  await install(await release('1.0.0', { key, out }), { yes });
  await install(await release('1.0.0', { name: 'plain', out }), { yes });
  const newer = await release('1.1.0', { key, out });
  await release('1.1.0', { name: 'plain', out });
  expect(statuses(await upgrade([], { yes }))).toEqual({ demo: 'upgraded', plain: 'no-source' });

  const old = await release('0.9.0', { key });
  for (const ending of ['', '.sig']) copyFileSync(old + ending, newer.replace('1.1.0', '2.0.0') + ending);
  expect(statuses(await upgrade('demo', { yes }))).toEqual({ demo: 'failed' });
  expect(edition()).toBe('1.1.0');
});

test('the reviews file of the install also holds back an upgrade', async () => {
  const [remote, reviews] = [newRemote(), join(folder(), 'reviews.yaml')];
  writeFileSync(reviews, '');
  await approve(await published(remote, '1.0.0'), { reviews, all: true, reason: 'Read' });
  await install(remote.url, { yes, reviews });
  await published(remote, '1.1.0', { files: { [TEMPLATE]: 'mcp_servers:\n  shop:\n    command: shop-server\n' } });
  expect(statuses(await upgrade([], { yes }))).toEqual({ demo: 'refused' });
});
