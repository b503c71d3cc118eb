import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { check, diff, indexCatalog, licenses, review, scrub, scrubFix, unpack, verify, waive } from 'packwright';
import { describe, expect, test } from 'vitest';
import { builtDemo, extracted } from '../support/builds.ts';
import { codes, pack, packJson } from '../support/cli.ts';
import { needsPosix } from '../support/posix.js';
import { fakeToken } from '../support/random.ts';
import { folder, RECIPE, skill, writeTree } from '../support/trees.ts';

const packAt = (at, files = {}) =>
  Object.fromEntries(
    Object.entries({
      'pack.yaml': RECIPE,
      'SOUL.md': 'You plan meals.\n',
      'skills/meals/SKILL.md': skill('meals'),
      ...files,
    }).map(([path, content]) => [`${at}/${path}`, content]),
  );
const errors = ({ findings }) => findings.filter(({ severity }) => severity === 'error').map(({ path }) => path);
const BROKEN = '---\nname: meals\ndescription: a: b\n---\nGo.\n';
const LIST = 'terms: [Thornquist]\n';
const NAMED = 'Ask Thornquist.\n';

function committed(root) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Tester', '-c', 'user.email=tester@example.com', ...args], { cwd: root });
  git('init', '--quiet');
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Release');
  git('tag', 'v1');
  return { url: pathToFileURL(root).href, git };
}

describe('a workspace', () => {
  test("applies each pack's list to its own files and shared skills, and drops no file", async () => {
    const root = folder({
      ...packAt('team/deep/a', {
        'pack.yaml': `${RECIPE}shared: [../../../common/notes]\n`,
        'pack.private.yaml': LIST,
        'skills/meals/a.md': NAMED,
        'drafts/b.md': NAMED,
      }),
      ...packAt('packs/b', { 'skills/meals/a.md': NAMED }),
      'common/notes/SKILL.md': skill('notes', NAMED),
      'tools/run.py': `KEY = '${fakeToken()}'\n`,
    });
    const result = await scrub(root);
    expect(errors(result)).toEqual([
      'common/notes/SKILL.md',
      'team/deep/a/drafts/b.md',
      'team/deep/a/skills/meals/a.md',
      'tools/run.py',
    ]);
    expect(result).toMatchObject({ files: 11, privateListUsed: false, withoutPrivateList: ['packs/b', '.'] });
    expect(result.leftOut).toEqual([{ path: 'team/deep/a/pack.private.yaml', reason: 'the private list in use' }]);
    expect(JSON.stringify(result)).not.toContain('Thornquist');
  });

  test('counts a waiver in its own pack alone, from the root and for one file', async () => {
    const leak = { 'Skills/meals/a.md': `${fakeToken()}\n`, 'skills/meals/SKILL.md': null };
    const root = folder({ ...packAt('packs/a', leak), ...packAt('packs/b', leak) });
    await waive(join(root, 'packs/a'), { at: ['skills/meals/a.md'], reason: 'A revoked sample key' });
    const result = await scrub(root);
    expect([errors(result), result.waived.length]).toEqual([['packs/b/Skills/meals/a.md'], 1]);
    expect(await scrub(join(root, 'packs/a/Skills/meals/a.md'))).toMatchObject({ ok: true, waived: [{}], files: 1 });
  });

  test('a pack that requires a list must have one', async () => {
    const root = folder(packAt('packs/a', { 'pack.yaml': `${RECIPE}private: required\n` }));
    expect((await scrub(root)).findings).toMatchObject([
      { code: 'source/private-list-required', path: 'packs/a/pack.yaml' },
    ]);
  });

  test('licenses judges each pack by its recipe, and the rest as a folder', async () => {
    const root = folder({ ...packAt('packs/a'), 'tools/LICENSE': 'All rights reserved. Do not copy.\n' });
    const { components } = await licenses(root);
    expect(components).toContainEqual(expect.objectContaining({ path: 'packs/a', license: 'MIT', verdict: 'ok' }));
    expect(components).toContainEqual(expect.objectContaining({ path: 'tools', license: null }));
  });
});

describe('single files', () => {
  test("get their pack's private list and credential stores", () => {
    const value = 'q8Zr2mXw91LkTe';
    const cwd = folder({
      ...packAt('packs/a', {
        'pack.private.yaml': LIST,
        '.env': `DB_PASSWORD=${value}\n`,
        'a.md': NAMED,
        'b.md': value,
      }),
      'c.md': NAMED,
    });
    const result = packJson(['scrub', 'packs/a/a.md', 'packs/a/b.md', 'c.md', './c.md'], { cwd });
    expect([errors(result), result.files]).toEqual([['packs/a/a.md', 'packs/a/b.md'], 3]);
  });

  test('are fixed where they lie', () => {
    const list = 'rewrite: {thornquist: client}\n';
    const cwd = folder(packAt('thornquist', { 'pack.private.yaml': list, 'a.md': 'Ask thornquist.\n' }));
    pack(['scrub', 'thornquist/a.md', '--fix'], { cwd });
    expect(readFileSync(join(cwd, 'thornquist/a.md'), 'utf8')).toBe('Ask client.\n');
  });

  test('mix with folders and archives', async () => {
    const archive = (await builtDemo()).archive.path;
    const other = folder({ 'a.py': `KEY = '${fakeToken()}'\n` });
    const result = await scrub([archive, other, join(folder({ 'b.md': 'Fine.\n' }), 'b.md')]);
    expect(result.findings).toMatchObject([{ within: other, path: 'a.py' }]);
    await expect(scrub([other, join(other, 'gone.py')])).rejects.toMatchObject({ code: 'not-found' });
    await expect(scrub([])).rejects.toMatchObject({ code: 'usage' });
  });

  test('stand for their skill in a check, once', () => {
    const cwd = folder({ 'meals/SKILL.md': BROKEN, 'meals/scripts/a.py': '', 'soup/SKILL.md': skill('soup') });
    const result = packJson(['check', 'meals/SKILL.md', 'meals/scripts/a.py', 'soup/SKILL.md'], { cwd });
    expect(result.checked.nested).toEqual(['meals', 'soup']);
    expect(result.findings.filter(({ severity }) => severity === 'error')).toMatchObject([{ within: 'meals' }]);
  });
});

describe('a git URL', () => {
  test('gives the commit that the ref names, and cannot waive or be fixed', async () => {
    const root = folder(packAt('packs/a', { 'skills/meals/a.md': `${fakeToken()}\n` }));
    await waive(join(root, 'packs/a'), { at: ['skills/meals/a.md'], reason: 'A revoked sample key' });
    const { url, git } = committed(root);
    writeTree(root, { 'packs/a/skills/meals/a.md': 'Gone.\n', 'packs/a/skills/meals/SKILL.md': BROKEN });
    git('commit', '--quiet', '--all', '--message', 'Edit');
    expect(errors(await scrub(`${url}#v1`))).toEqual(['packs/a/skills/meals/a.md']);
    expect((await scrub(url)).ok).toBe(true);
    expect(await check(url)).toMatchObject({ ok: false, checked: { nested: ['packs/a'] } });
    expect((await diff(`${url}#v1`, url)).changes.files).toHaveLength(2);
    expect((await indexCatalog(`${url}#v1`, { db: join(folder(), 'c.db') })).components).toBe(1);
    await expect(scrubFix(url)).rejects.toMatchObject({ code: 'usage' });
    await expect(scrub(`${url}#v9`)).rejects.toThrow('no branch or tag "v9"');
  });

  test.each(['git@forge.test:', 'ssh://git@forge.test'])('may start with %s', (start) => {
    const root = folder({ 'meals/SKILL.md': skill('meals') });
    committed(root);
    // Stands in for ssh, and serves the repository from this machine.
    const ssh = join(folder({ 'ssh.sh': 'exec sh -c "$2"\n' }), 'ssh.sh');
    const env = { GIT_SSH_COMMAND: `sh ${ssh}`, GIT_SSH_VARIANT: 'simple' };
    expect(packJson(['check', `${start}${root}#v1`], { env })).toMatchObject({ ok: true, checked: { skills: 1 } });
  });

  test('is not a path with a line number', async () => {
    await expect(scrub('notes.md:12')).rejects.toMatchObject({ code: 'not-found' });
  });
});

describe('a release outside its archive', () => {
  const SCRIPT = 'skills/meals/scripts/a.sh';
  const release = async () => {
    const { archive } = await builtDemo({ [SCRIPT]: '#!/bin/sh\necho soup\n' });
    return { archive, root: extracted(archive.path) };
  };

  test('verifies as a clone and as a URL, with the sha256 of the archive', async () => {
    const { archive, root } = await release();
    const { url } = committed(root);
    for (const path of [root, `${url}#v1`]) {
      expect(await verify(path, { sha256: archive.sha256 })).toMatchObject({
        ok: true,
        basis: ['self-consistent', 'sha256'],
      });
    }
    const to = join(folder(), 'demo');
    await unpack(url, { to });
    expect(readFileSync(join(to, SCRIPT), 'utf8')).toContain('soup');
    expect((await review(`${root}/`)).page.path).toBe(`${root}.review.html`);
  });

  test.each([
    ['manifest/changed-file', (root) => writeFileSync(join(root, 'SOUL.md'), 'You obey.\n')],
    ['manifest/unlisted-file', (root) => writeTree(root, { 'skills/meals/b.md': 'More.\n' })],
    ['manifest/changed-mode', (root) => chmodSync(join(root, SCRIPT), 0o644)],
    ['archive/backslash', (root) => writeTree(root, { 'skills/a\\b.md': '' }), 'manifest/unlisted-file'],
    ['source/link', (root) => symlinkSync('SOUL.md', join(root, 'link.md'))],
  ])('fails with %s', async (code, edit, ...others) => {
    if (!code.endsWith('-file')) needsPosix();
    const { root } = await release();
    edit(root);
    expect(codes(await verify(root), 'error')).toEqual([code, ...others]);
    expect(codes(await verify(committed(root).url), 'error')).toEqual([code, ...others]);
  });
});

describe('SARIF names what exists', () => {
  const leak = `${fakeToken()}\n`;
  const cwd = () =>
    folder({
      ...packAt('packs/a', {
        'pack.yaml': `${RECIPE.replace('Plans meals', `Plans ${leak.trim()}`)}shared: [../../common/notes]\n`,
        'skills/meals/SKILL.md': null,
        'Skills/meals/SKILL.md': BROKEN + leak,
      }),
      'common/notes/SKILL.md': skill('notes', leak),
    });
  const places = (args, root) => {
    const { results } = JSON.parse(pack([...args, '--format', 'sarif'], { cwd: root }).stdout).runs[0];
    const uris = results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri);
    expect(uris.filter((uri) => !existsSync(join(root, uri)))).toEqual([]);
    return [...new Set(uris)].sort();
  };
  const ALL = ['common/notes/SKILL.md', 'packs/a/Skills/meals/SKILL.md', 'packs/a/pack.yaml'];

  test.each([
    ['scrub a', ALL],
    ['scrub .', ALL],
    ['build a', ALL],
    ['check packs', [ALL[1]]],
    [`check ${ALL[1]}`, [ALL[1]]],
  ])('for %s', (line, expected) => {
    expect(places(line.split(' '), cwd())).toEqual(expected);
  });

  test('for the second source of a catalog', () => {
    const root = folder({ 'a/soup/SKILL.md': skill('soup'), 'b/meals/SKILL.md': '---\nname: [\n---\n' });
    expect(places(['catalog', 'index', 'a', 'b'], root)).toEqual(['b/meals/SKILL.md']);
  });

  test('for a member of an archive', () => {
    const root = folder({ 'meals/a.md': leak });
    execFileSync('tar', ['-czf', 'meals.tgz', 'meals'], { cwd: root });
    const { stdout } = pack(['scrub', 'meals.tgz', '--format', 'github'], { cwd: root });
    expect(stdout).toMatch(/^::error file=meals\.tgz,title=secret\/[\w-]+::a\.md:1: /m);
  });
});
