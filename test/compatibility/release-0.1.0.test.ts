// The folder 0.1.0 holds what that release wrote: `init --from`, `vendor add`, `waive`, `build --sign`, `catalog index`
// and `catalog record`. It must never be written again by a later one.

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { build, catalogStats, indexCatalog, licenses, searchCatalog, sync, unpack, verify } from 'packwright';
import { beforeEach, expect, test } from 'vitest';
import { extracted } from '../support/builds.ts';
import { codes, REPOSITORY } from '../support/cli.ts';
import { folder, writeTree } from '../support/trees.ts';
import { contentsOf, edit, read, TO } from '../vendor/fixtures.ts';

const WAIVED = [{ code: 'identity/home-path', path: 'skills/meals/SKILL.md', reason: 'The name is made up.' }];
let [old, source, archive] = ['', '', ''];

beforeEach(() => {
  old = folder();
  cpSync(join(REPOSITORY, 'test/compatibility/0.1.0'), old, { recursive: true });
  source = writeTree(join(old, 'larder'), { 'pack.private.yaml': 'terms: [mwickersham]\n' });
  archive = join(old, 'release/larder-0.1.0.tgz');
});

test('its archive verifies with no warning, against its signature, checksum and changeNote', async () => {
  const result = await verify(archive, {
    signers: join(old, 'allowed_signers'),
    sha256: readFileSync(`${archive}.sha256`, 'utf8').slice(0, 64),
    changeNote: join(old, 'release/larder-0.1.0.changenote.md'),
    acceptWaivers: true,
    strict: true,
  });
  expect([...codes(result, 'error'), ...codes(result, 'warning')]).toEqual([]);
  expect(result).toMatchObject({ ok: true, name: 'larder', signer: 'releases@example.org', waived: WAIVED });
  expect(result.basis).toEqual(expect.arrayContaining(['signature', 'sha256']));
});

test('its archive unpacks whole', async () => {
  const to = join(folder(), 'larder');
  expect((await unpack(archive, { to, acceptWaivers: true })).ok).toBe(true);
  expect(contentsOf(to)).toMatchObject(contentsOf(extracted(archive, 'larder')));
});

test('its pack.yaml and lock build offline, with the waiver and the pin, and are left as they are', async () => {
  const before = contentsOf(source);
  const built = await build(source, { out: folder() });
  expect(built).toMatchObject({ ok: true, waived: [...WAIVED, { code: 'identity/private-term' }] });
  expect(contentsOf(source)).toEqual(before);
  const skillsOf = (path) => contentsOf(join(extracted(path, 'larder'), 'skills'));
  expect(skillsOf(built.archive.path)).toEqual(skillsOf(archive));
  const { pin } = JSON.parse(before['pack.lock']).references[0];
  expect((await licenses(source)).components).toContainEqual(expect.objectContaining({ license: 'MIT', pin }));
});

test('its lock still shows an edit to a vendored file', async () => {
  edit(source, `${TO}/seasons.json`, (text) => text.replace('9', '10'));
  expect(codes(await build(source, { dryRun: true }), 'error').join()).toContain('provenance/');
});

test('its sync state still tells which side changed', async () => {
  const from = join(old, 'profile');
  expect(await sync(source, { from })).toMatchObject({ status: 'up-to-date', changes: [] });
  edit(from, 'SOUL.md', (text) => `${text}Be brief.\n`);
  edit(source, 'skills/meals/SKILL.md', (text) => `${text}Mine.\n`);
  expect(await sync(source, { from })).toMatchObject({ conflicts: [] });
  expect(read(source, 'SOUL.md')).toContain('Be brief.');
  expect(read(source, 'skills/meals/SKILL.md')).toContain('Mine.');
});

test('its catalog is searched, and keeps its record of use when indexed again', async () => {
  const db = join(folder({ db: gunzipSync(readFileSync(join(old, 'catalog.db.gz'))) }), 'db');
  const usage = [{ id: 'meals', invocations: 2, successes: 1, failures: 1, averageDurationMs: 1200 }];
  expect((await searchCatalog('plan the dinners of a week', { db })).results).toMatchObject([{ id: 'meals' }]);
  expect(await catalogStats({ db })).toMatchObject({ components: 1, recorded: 2, usage });
  await indexCatalog([archive], { db });
  expect(await catalogStats({ db })).toMatchObject({ components: 1, recorded: 2, usage });
});
