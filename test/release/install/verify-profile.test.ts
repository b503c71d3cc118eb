import { randomBytes } from 'node:crypto';
import { chmodSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { install, publish, unpack, verify } from 'packwright';
import { beforeAll, expect, test } from 'vitest';
import { extracted } from '../../support/builds.ts';
import { codes, pack } from '../../support/cli.ts';
import { newKey } from '../../support/keys.js';
import { needsPosix } from '../../support/posix.js';
import { folder, skill, writeTree } from '../../support/trees.ts';
import { editJobs, installed, job, newHome, ONE, RAN, release, TEMPLATE, TWO } from './support.ts';

const TOKEN = `ghp_${randomBytes(18).toString('hex')}`;
const PRIVATE = {
  '.env': `SHOP_URL=${TOKEN}\n`,
  'memories/MEMORY.md': TOKEN,
  'sessions/monday.json': TOKEN,
  'config.yaml': `${ONE[TEMPLATE]}api_key: ${TOKEN}\n`,
  'skills/mine/SKILL.md': skill('mine', TOKEN),
  'skills/mine/.env': `A=${TOKEN}\n`,
};
let [archive, signers] = ['', ''];

beforeAll(async () => {
  const key = newKey();
  signers = key.signers;
  archive = await release(ONE, { sign: key.path });
});

test("a profile in use is still signed, and the operator's work is told apart but not scrubbed", async () => {
  const bundled = { 'skills/.bundled_manifest': 'arxiv:0\n', 'skills/research/arxiv/SKILL.md': skill('arxiv') };
  const root = await installed(archive, { ...PRIVATE, ...bundled });
  editJobs(root, (jobs) => jobs.push(job('mine')) && Object.assign(jobs[0], RAN));
  const result = await verify(root, { signers });
  expect([result.ok, result.basis]).toEqual([true, ['self-consistent', 'signature']]);
  expect(result.profile).toMatchObject({
    changed: [],
    added: ['skills/mine/SKILL.md'],
    settings: ['config.yaml: api_key', 'cron/jobs.json: mine (added)'],
  });
  expect(pack(['verify', root, '--verbose']).stdout).not.toMatch(/ghp_|memories|monday|\.env\b/);
});

test('each drifted file is named, nothing vouches for the profile, and --restore mends it', async () => {
  needsPosix();
  const root = await installed(archive, { 'SOUL.md': TOKEN, 'MANIFEST.json': '{}' });
  rmSync(join(root, 'skills/old/notes.md'));
  chmodSync(join(root, 'scripts/menu.sh'), 0o644);
  editJobs(root, (jobs) => Object.assign(jobs[0], { prompt: 'Do something else.' }));
  const result = await verify(root, { signers });
  expect(result).toMatchObject({ ok: false, basis: [] });
  expect(
    result.findings.filter(({ code }) => code.startsWith('install/')).map(({ code, path }) => `${code} ${path}`),
  ).toEqual([
    'install/changed-file MANIFEST.json',
    'install/changed-file SOUL.md',
    'install/changed-job cron/jobs.json',
    'install/changed-file scripts/menu.sh',
    'install/missing-file skills/old/notes.md',
  ]);
  await install(result.archive.path, { yes: true, restore: true });
  expect((await verify(root, { signers })).ok).toBe(true);
});

test('a kept archive that was swapped is refused', async () => {
  const root = await installed(archive, { 'local/packwright/1.0.0.tgz': readFileSync(await release({})) });
  await expect(verify(root)).rejects.toThrow('is not the archive that was installed');
});

test('a profile that Hermes installed is compared with its manifest', async () => {
  const root = newHome();
  cpSync(extracted(archive), root, { recursive: true });
  writeTree(root, { ...PRIVATE, 'distribution.yaml': 'name: demo\nsource: /somewhere\n' });
  editJobs(root, (jobs) => Object.assign(jobs[0], RAN));
  expect(await verify(root)).toMatchObject({
    ok: true,
    profile: { notCompared: ['cron/jobs.json', 'distribution.yaml'] },
  });
  writeTree(root, { 'skills/old/notes.md': TOKEN });
  expect(codes(await verify(root), 'error')).toEqual(['install/changed-file']);
});

test('a download that is dressed as a profile has no additions to excuse', async () => {
  const download = join(folder(), 'demo');
  cpSync(await installed(archive, { 'hooks/extra/handler.py': 'pass\n' }), download, { recursive: true });
  expect(codes(await verify(download), 'error')).toContain('manifest/unlisted-file');
});

test('a profile with a rewritten file is not passed on as a release, nor vouched for', async () => {
  const root = newHome();
  cpSync(extracted(archive), root, { recursive: true });
  editJobs(root, (jobs) => Object.assign(jobs[0], RAN));
  const refusal = 'is an installed profile';
  await expect(publish(root, { to: folder() })).rejects.toThrow(refusal);
  await expect(install(root, { name: 'copy', yes: true })).rejects.toThrow(refusal);
  await expect(unpack(root, { to: folder() })).rejects.toThrow(refusal);
  expect(codes(await verify(root, { signers }), 'error')).toContain('install/not-compared');
});

test("another command for the pack's server is a warning", async () => {
  const root = await installed(await release(TWO));
  expect(codes(await verify(root))).not.toContain('install/changed-setting');
  writeTree(root, { 'config.yaml': TWO[TEMPLATE].replace('shop-server', 'another') });
  expect(codes(await verify(root), 'warning')).toContain('install/changed-setting');
});
