import { execFileSync } from 'node:child_process';
import { readdirSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'packwright';
import { describe, expect, test } from 'vitest';
import { buildDemo, builtDemo, extracted, sha256, shipped } from '../support/builds.ts';
import { codes, pack } from '../support/cli.ts';
import { needsPosix } from '../support/posix.js';
import { fakeToken } from '../support/random.ts';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.ts';

const reasons = (result) => Object.fromEntries(result.leftOut.map(({ path, reason }) => [path, reason]));

describe('selection', () => {
  test('ships odd but wanted files', async () => {
    const wanted = [
      'skills/meals/bin/convert',
      'skills/meals/data/units.tsv',
      'skills/meals/logs/a.md',
      'skills/meals/tokens.json',
      'skills/meals/.env.example',
      'skills/meals/auth.json.example',
      'skills/meals/auth.json.md',
      'skills/meals/id_rsa.pub',
      // A pattern for backup marks once took years over this name.
      `skills/meals/run${'_1'.repeat(100)}x.csv`,
    ];
    const result = await builtDemo({
      ...Object.fromEntries(wanted.map((path) => [path, '\n'])),
      'skills/cache/SKILL.md': skill('cache'),
    });
    expect(result.included).toEqual(expect.arrayContaining([...wanted, 'skills/cache/SKILL.md']));
  });

  test.each([
    '.env',
    '.env.old',
    '.ENV.local',
    'auth.json.bak',
    'skills/meals/auth.bak.json',
    'skills/meals/auth (1).json',
    'skills/meals/prod.env',
    'config/auth.json.2026-01-02',
    'skills/meals/id_rsa',
    'skills/meals/id_rsa.2026-01-02T1200Z.bak',
    'skills/meals/auth copy 2.json',
    'skills/meals/auth.json.pre-update',
    'skills/meals/terraform.tfstate.backup',
  ])('leaves out the credential store %s with a warning, even when included', async (path) => {
    const result = await builtDemo({ [path]: '{}', 'pack.yaml': `${RECIPE}include: ["**"]\n` });
    expect(reasons(result)[path]).toBe('credential store');
    expect(result.findings).toContainEqual(
      expect.objectContaining({ code: 'source/credential-store', severity: 'warning', path }),
    );
  });

  test('gives a reason for each thing left out', async () => {
    const result = await builtDemo({
      'pack.yaml': `${RECIPE}exclude: ["*.psd", skills/meals/drafts/]\ninclude: [docs/guide.md]\n`,
      'pack.private.yaml': 'terms: []\n',
      'skills/meals/art/Cover.PSD': 'x',
      'skills/meals/drafts/a.md': 'x',
      'skills/notes/mcp-tokens/calendar.json': '{}',
      'memories/MEMORY.md': 'x',
      'cron/output/run.md': 'x',
      'docs/guide.md': 'x',
      'docs/plans.md': 'x',
      'skills/meals/.DS_Store': 'x',
    });
    expect(reasons(result)).toEqual({
      'cron/output/': expect.stringContaining('outside the pack layout'),
      'docs/plans.md': expect.stringContaining('outside the pack layout'),
      'memories/': 'Hermes runtime state',
      'pack.private.yaml': 'private list',
      'pack.yaml': 'build input',
      'skills/meals/.DS_Store': 'cache or tool state',
      'skills/meals/art/Cover.PSD': 'excluded by pack.yaml',
      'skills/meals/drafts/': 'excluded by pack.yaml',
      'skills/notes/mcp-tokens/': 'credential store',
    });
    expect(result.included).toContain('docs/guide.md');
  });

  test('points at the line of a glob or a shared skill that names nothing', async () => {
    const { findings } = await buildDemo({ 'pack.yaml': `${RECIPE}include:\n  - SOUL.md\n  - dcos\nshared: [nope]\n` });
    expect(findings.map(({ code, line }) => [code, line])).toEqual([
      ['source/unmatched-glob', 8],
      ['source/shared-skill', 9],
    ]);
  });

  test.runIf(process.platform === 'linux')('names a file whose name is not UTF-8', async () => {
    const root = demoPack();
    writeFileSync(Buffer.from(join(root, 'skills/meals/caf\xe9.md'), 'latin1'), 'x');
    const { findings } = await build(root, { dryRun: true });
    expect(findings).toMatchObject([{ code: 'archive/name-encoding', path: 'skills/meals/caf\ufffd.md' }]);
  });

  test('refuses a huge pack.yaml unread', async () => {
    const root = demoPack();
    truncateSync(join(root, 'pack.yaml'), 3 * 1024 ** 3);
    expect((await build(root, { dryRun: true })).findings).toMatchObject([{ message: 'the file is over 1.0 MiB' }]);
  });

  test('a wildcard does not ship the last build, but naming the folder does', async () => {
    const including = (glob) => builtDemo({ 'dist/old.txt': 'x', 'pack.yaml': `${RECIPE}include: ["${glob}"]\n` });
    expect(reasons(await including('**'))['dist/']).toBe('build output');
    for (const glob of ['dist', 'dist/*.txt']) expect((await including(glob)).included).toContain('dist/old.txt');
  });

  test('refuses links and pipes without reading them', async () => {
    needsPosix();
    const root = demoPack();
    symlinkSync(join(folder({ 'outside.md': fakeToken() }), 'outside.md'), join(root, 'skills/meals/shared.md'));
    symlinkSync('nowhere', join(root, 'skills/meals/dangling'));
    execFileSync('mkfifo', [join(root, 'skills/meals/pipe')]);
    const { findings } = await build(root, { out: folder() });
    expect(findings.map(({ code, path }) => [code, path])).toEqual([
      ['source/link', 'skills/meals/dangling'],
      ['source/special-file', 'skills/meals/pipe'],
      ['source/link', 'skills/meals/shared.md'],
    ]);
  });

  test('takes root files in any letter case', async () => {
    const clean = await builtDemo({ 'README.md': '# Demo\n' });
    const typed = await builtDemo({
      'readme.md': '# Demo\n',
      'SOUL.md': null,
      'Soul.md': 'You plan meals for a household.\n',
    });
    expect(typed.archive.sha256).toBe(clean.archive.sha256);
  });

  test('declared files become executable, and a glob that matches nothing is reported', async () => {
    needsPosix();
    const result = await builtDemo({ 'skills/meals/tool': 'x', 'pack.yaml': `${RECIPE}executable: [tool, gone]\n` });
    expect(statSync(join(extracted(result.archive.path), 'skills/meals/tool')).mode & 0o100).toBe(0o100);
    expect(codes(result, 'warning')).toEqual(['source/unmatched-glob']);
  });

  test.each([
    ['source/reserved-name', { 'MANIFEST.json': '{}' }],
    ['source/reserved-name', { 'distribution.yaml': 'name: demo\n' }],
    ['source/conflict', { 'pack.yaml': `${RECIPE}soul: {goal: a, style: b, authority: c}\n` }],
    ['source/not-utf8', { 'README.md': Buffer.from('\ufeff# Demo', 'utf16le') }],
    ['source/missing-license-text', { 'pack.yaml': RECIPE.replace('MIT', 'LicenseRef-ours') }],
    ['source/second-record', { 'README.md': '# Demo\n\n## Pack record\n' }],
    ['source/limit', { 'pack.yaml': `${RECIPE}limits: {files: 3}\n` }],
    ['source/limit', { 'pack.yaml': `${RECIPE}limits: {archiveBytes: 100}\n` }],
    ['source/limit', { [`skills/${'d/'.repeat(33)}a.md`]: 'x' }],
  ])('reports %s', async (code, files) => {
    const result = await buildDemo(files, { strict: true });
    expect(codes(result)).toContain(code);
    expect(result.archive).toBeNull();
  });

  test('refuses a file past the limit', async () => {
    const root = demoPack({ 'skills/meals/big.bin': '' });
    truncateSync(join(root, 'skills/meals/big.bin'), 129 * 1024 * 1024);
    expect((await build(root, { out: folder() })).findings).toMatchObject([
      { code: 'source/limit', path: 'skills/meals/big.bin' },
    ]);
  });

  test('a dry run lists both sides and writes nothing', () => {
    const out = folder();
    const { status, stdout } = pack(['build', demoPack({ 'todo.txt': 'x' }), '--dry-run', '--out', out]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^ {2}skills\/meals\/SKILL\.md$/m);
    expect(stdout).toMatch(/^Left out \(outside the pack layout.*todo\.txt$/m);
    expect(readdirSync(out)).toEqual([]);
  });
});

describe('shared skills', () => {
  const workspace = (files) =>
    join(
      writeTree(folder({ 'demo/SOUL.md': 'You plan meals.\n', 'common/tidy/SKILL.md': skill('tidy') }), files),
      'demo',
    );

  test("come from the tool and from the user's own folders", async () => {
    const root = workspace({
      'demo/pack.yaml': `${RECIPE}shared: [agent-reporting, ../common/tidy]\n`,
      'common/tidy/.env': '',
      'common/tidy/logs/a.md': 'x',
    });
    const result = await build(root, { out: folder() });
    expect(result.included).toEqual(
      expect.arrayContaining([
        'skills/agent-reporting/scripts/validate.mjs',
        'skills/tidy/SKILL.md',
        'skills/tidy/logs/a.md',
      ]),
    );
    expect(reasons(result)['skills/tidy/.env']).toBe('credential store');
    expect(result.ok).toBe(true);
  });

  test('bring their own waivers', async () => {
    const token = fakeToken();
    const root = workspace({
      'demo/pack.yaml': `${RECIPE}shared: [../common/tidy]\n`,
      'common/tidy/sample.md': `${token}\n`,
    });
    const [{ code }] = (await build(root, { dryRun: true })).findings;
    writeTree(root, {
      '../common/tidy/pack.skill.yaml': `waivers: [{rule: ${code}, path: sample.md, digest: ${sha256(token).slice(0, 32)}, reason: Revoked.}]\n`,
    });
    const result = await build(root, { out: folder() });
    expect(result.waived).toMatchObject([{ path: 'skills/tidy/sample.md', reason: 'Revoked.' }]);
    expect(JSON.parse(shipped(result, 'MANIFEST.json')).waivers).toMatchObject([{ path: 'skills/tidy/sample.md' }]);
  });

  test('a misspelt or clashing one is an error', async () => {
    const root = workspace({
      'demo/pack.yaml': `${RECIPE}shared: [agent-reportin, ../common/tidy]\n`,
      'demo/skills/tidy/SKILL.md': skill('tidy'),
    });
    expect((await build(root, { dryRun: true })).findings).toMatchObject([
      { code: 'source/shared-skill', message: expect.stringContaining('did you mean "agent-reporting"') },
      { code: 'source/conflict', path: 'skills/tidy/SKILL.md' },
    ]);
  });
});

describe('finding the pack', () => {
  test('a sample stands in only where there is no packs folder', () => {
    expect(pack(['build', 'sitebase'], { cwd: folder() }).stdout).toContain('a sample that ships with the tool');
    const { status, stderr } = pack(['build', 'sitebase'], { cwd: folder({ 'packs/sitebas/pack.yaml': RECIPE }) });
    expect([status, stderr]).toEqual([2, expect.stringContaining('no such pack: sitebase; did you mean "sitebas"?')]);
  });

  test('an unknown --with is a usage error', () => {
    expect(pack(['build', demoPack(), '--with', 'extra'])).toMatchObject({ status: 2, stdout: '' });
  });
});
