import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { install, installFrom, list, upgrade, withdraw } from 'packwright';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { codes, pack, packJson } from '../../../support/cli.js';
import { git } from '../../../support/git.js';
import { newKey } from '../../../support/keys.js';
import { contents, folder } from '../../../support/trees.js';
import { newHome } from '../support.js';
import { edition, newRemote, profile, published, release, statuses, withOldRecord } from './support.js';

const yes = true;
let save = '';
beforeEach(() => {
  newHome();
  save = join(folder(), 'packs.lock');
});

function editLock(edit) {
  const lock = JSON.parse(readFileSync(save, 'utf8'));
  edit(lock);
  writeFileSync(save, JSON.stringify(lock, null, 2));
}

test('three signed packs are listed, upgraded at once, and restored into an empty home', async () => {
  const packs = ['chef', 'editor', 'scout'].map((name) => ({
    name,
    key: newKey(`${name}@example.org`),
    remote: newRemote(),
  }));
  const publishAll = async (version) => {
    for (const { name, key, remote } of packs) await published(remote, version, { name, key });
  };
  await publishAll('1.0.0');
  for (const { key, remote } of packs) await install(remote.url, { yes, signers: key.signers });
  await publishAll('1.1.0');
  expect(pack(['upgrade', '--yes']).stdout).toContain('Upgraded 3 of 3 packs');
  const listed = packJson(['list', '--save', save]).packs;
  expect(listed).toMatchObject(
    packs.map(({ name, key, remote }) => ({
      name,
      profile: name,
      version: '1.1.0',
      source: remote.url,
      signer: key.name,
    })),
  );

  await publishAll('1.2.0');
  newHome();
  expect(pack(['install', '--from', save, '--dry-run']).stdout).toContain('Would install 3 of 3 packs');
  expect((await list()).packs).toEqual([]);
  expect(pack(['install', '--from', save, '--yes']).status).toBe(0);
  expect((await list()).packs).toEqual(listed);
  expect(statuses(await installFrom(save, { yes }))).toEqual({ chef: 'current', editor: 'current', scout: 'current' });
  expect(statuses(await upgrade('chef', { yes }))).toEqual({ chef: 'upgraded' });
});

test('a release that is not the pinned one is refused, and the others are installed', async () => {
  const key = newKey();
  const remotes = {};
  for (const name of ['altered', 'good', 'other-key', 'recalled']) {
    remotes[name] = newRemote();
    await published(remotes[name], '1.0.0', { name, key });
    await install(remotes[name].url, { yes });
  }
  await list({ save });
  await withdraw('1.0.0', { to: remotes.recalled.url, reason: 'Broken', sign: key.path });
  editLock(({ packs }) => {
    packs[0].sha256 = packs[1].sha256;
    packs[2].signer.key = newKey().publicKey;
  });
  newHome();
  const result = await installFrom(save, { yes });
  expect(statuses(result)).toEqual({
    altered: 'refused',
    good: 'installed',
    'other-key': 'refused',
    recalled: 'refused',
  });
  expect(codes(result, 'error')).toEqual(['manifest/sha256', 'install/other-key', 'release/withdrawn']);
});

test("a lock file does not replace a profile's key", async () => {
  await install(await release('1.1.0'), { yes });
  await list({ save });
  newHome();
  await install(await release('1.0.0', { key: newKey() }), { yes });
  expect(codes(await installFrom(save, { yes }), 'error')).toEqual(['install/unsigned']);
});

test('archives beside the lock file travel with it, also after going back', async () => {
  const out = join(save, '../archives');
  await install(await release('1.0.0', { out }), { yes });
  const { plan } = await install(await release('1.1.0', { out }), { yes });
  await install(plan.previous, { yes });
  await list({ save });
  const moved = folder();
  cpSync(join(save, '..'), moved, { recursive: true });
  rmSync(out, { recursive: true });
  newHome();
  await installFrom(join(moved, 'packs.lock'), { yes });
  expect(edition()).toBe('1.0.0');
});

test('a pack with no source is in the lock file, and restoring it fails openly', async () => {
  await install(await release('1.0.0'), { yes });
  withOldRecord(profile());
  expect(codes(await list({ save }), 'warning')).toEqual(['install/no-source']);
  expect(statuses(await installFrom(save, { yes }))).toEqual({ demo: 'current' });
  newHome();
  expect(await installFrom(save, { yes })).toMatchObject({ ok: false, packs: [{ status: 'no-source' }] });
});

test('no credential of a URL is stored or printed', async () => {
  const remote = newRemote();
  await published(remote, '1.0.0');
  git(remote.path, 'update-server-info');
  const server = createServer((request, response) => {
    const path = join(remote.path, request.url.split('?')[0].replace('/demo.git', ''));
    if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const address = `127.0.0.1:${server.address().port}/demo.git`;
  const results = [await install(`http://deployer:opensesame@${address}`, { yes }), await list({ save })];
  expect(results[1].packs[0].source).toBe(`http://${address}`);
  const stored = readFileSync(save, 'utf8');

  editLock(({ packs }) => {
    packs[0].source = `http://deployer:opensesame@${address}`;
  });
  const first = contents(profile());
  newHome();
  results.push(await installFrom(save, { yes }), await upgrade([], { yes }));
  expect(results.map(({ ok }) => ok)).toEqual([true, true, true, true]);
  expect(JSON.stringify([results, stored, first, contents(profile())])).not.toMatch(/deployer|opensesame/);
});

test('a lock file is read as editors save it, and a bad one is named with its line', async () => {
  await install(await release('1.0.0'), { yes });
  await list({ save });
  const text = readFileSync(save, 'utf8');
  const windows = `\ufeff${text.replaceAll('  ', '\t').replaceAll('\n', '\r\n')}`;
  for (const bytes of [Buffer.from(windows), Buffer.from(windows, 'utf16le')]) {
    writeFileSync(save, bytes);
    expect(statuses(await installFrom(save, { yes }))).toEqual({ demo: 'current' });
  }
  for (const [broken, message] of [
    [text.replace('"profile": "demo"', '"profile": "../demo"'), /packs\.lock:6: packs\[0\]\.profile must be/],
    [text.replace(/"sha256": ".*"/, '"sha256": null'), /packs\.lock:8: demo has a source, but no sha256/],
    [text.replace('"formatVersion": 1', '"formatVersion": 2'), /newer version/],
    [text.slice(0, 60), /packs\.lock:\d+: not valid JSON/],
  ]) {
    writeFileSync(save, broken);
    await expect(installFrom(save, { yes })).rejects.toThrow(message);
  }
});

test('--save replaces no other kind of file', async () => {
  writeFileSync(save, 'My notes.\n');
  expect(pack(['list', '--save', save]).status).toBe(2);
  expect(readFileSync(save, 'utf8')).toBe('My notes.\n');
});
