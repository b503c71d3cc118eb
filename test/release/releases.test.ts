import { describe, expect, test } from 'vitest';
import { buildDemo, builtDemo, shipped } from '../support/builds.ts';
import { codes, pack, packJson } from '../support/cli.ts';
import { needsPosix } from '../support/posix.js';
import { fakeToken } from '../support/random.ts';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.ts';

const version = (number, more = '') => ({ 'pack.yaml': RECIPE.replace('1.0.0', number) + more });
const SHOPPING = { 'skills/shopping/SKILL.md': skill('shopping') };
const CHANGELOG = {
  'CHANGELOG.md':
    '# Changes\n\n## [1.10.0] - 2027-02-01\n\n### Added\n* Shopping lists.\n\n## 1.1.0\n\n- Older news.\n',
};

describe('--previous', () => {
  test('puts the changes and the CHANGELOG entry in the changeNote', async () => {
    const out = folder();
    for (const number of ['1.2.0', '1.9.0']) await builtDemo(version(number), { out });
    const next = () => builtDemo({ ...version('1.10.0'), ...SHOPPING, ...CHANGELOG }, { out, previous: out });
    const result = await next();
    expect(result.status).toBe('changed');
    expect(result.changeNote).toMatch(
      /### Added\n- Shopping lists\.\n\n## Compared with 1\.9\.0\n\n- Skills added: shopping/,
    );
    expect(result.changeNote).not.toContain('Older news');
    expect(await next()).toMatchObject({ status: 'unchanged', changeNote: result.changeNote });
  });

  test.each(['1.0.0', '0.9.0', '1.0.0-rc.1'])('refuses new content under %s after 1.0.0', async (number) => {
    const { archive } = await builtDemo();
    const result = await buildDemo({ ...version(number), ...SHOPPING }, { previous: archive.path });
    expect([codes(result), result.archive]).toEqual([['manifest/version-reused'], null]);
  });

  test("tells the author's words in README and LICENSE from generated ones", async () => {
    const { archive } = await builtDemo({ 'README.md': '# Demo\n' });
    const next = (readme) =>
      buildDemo({ 'README.md': readme, ...version('1.0.0', 'released: 2027-03-01\n') }, { previous: archive.path });
    expect(await next('# Demo\n')).toMatchObject({ ok: true, status: 'changed' });
    expect((await next('# Demo!\n')).findings).toMatchObject([{ code: 'manifest/version-reused', line: 2 }]);
  });

  test("does not take another pack's archive for this one's", async () => {
    const out = folder();
    const { archive } = await builtDemo({ 'pack.yaml': RECIPE.replace('demo', 'demo-0') }, { out });
    expect((await builtDemo({}, { previous: out })).status).toBe('new');
    expect(pack(['build', demoPack(), '--previous', archive.path]).status).toBe(2);
  });
});

describe('the changeNote', () => {
  test('is shortened in its prose, never in its pins', async () => {
    const long = { 'CHANGELOG.md': `## 1.0.0\n${'- One more improvement.\n'.repeat(200)}` };
    const { changeNote, archive } = await builtDemo({
      ...long,
      ...version('1.0.0', 'limits: {changeNoteChars: 900}\n'),
    });
    expect(changeNote.length).toBeLessThanOrEqual(900);
    for (const part of [archive.sha256, `${archive.bytes} bytes`, 'Two scrub passes', 'Shortened'])
      expect(changeNote).toContain(part);
    expect(codes(await buildDemo(version('1.0.0', 'limits: {changeNoteChars: 50}\n')))).toEqual(['source/limit']);
  });

  test.each([
    ['a comment in a code block', '## 1.0.0\n```sh\n# upgrade\n```\n- Last words.\n## 0.9.0\n- Older news.\n'],
    ['underlined headings', '1.0.0\r\n-----\r\n- Last words.\r\n\r\n0.9.0\r\n-----\r\n- Older news.\r\n'],
  ])('takes the whole CHANGELOG entry, with %s', async (_, changelog) => {
    const { changeNote } = await builtDemo({ 'CHANGELOG.md': changelog });
    expect([changeNote.includes('Last words'), changeNote.includes('Older news')]).toEqual([true, false]);
  });

  test('claims a private list only when there was one, and the archive does not tell', async () => {
    const without = await builtDemo();
    const listed = await builtDemo({ 'pack.private.yaml': 'terms: [Brackenfold]\n' });
    expect(without.changeNote).toContain('No private list was used');
    expect(listed.changeNote).toContain('A private list was used');
    expect(listed.archive.sha256).toBe(without.archive.sha256);
  });

  test('keeps markup as text, as the README record does', async () => {
    const markup = '<img src=x> [a](javascript:b)';
    const result = await builtDemo({
      'pack.yaml': RECIPE.replace('Plans meals for a week.', `"${markup}\\n# Owned"`),
      'CHANGELOG.md': `## 1.0.0\n- ${markup}\n`,
    });
    for (const text of [result.changeNote, shipped(result, 'README.md')]) {
      expect(text).toContain('&lt;img src=x&gt; \\[a\\](javascript:b)');
      expect(text).not.toMatch(/<img|^# Owned/m);
    }
  });
});

describe('pipelines', () => {
  const packFiles = (name, number, body) => ({
    [`packs/${name}/pack.yaml`]: RECIPE.replace('demo', name).replace('1.0.0', number),
    [`packs/${name}/SOUL.md`]: 'You plan meals.\n',
    [`packs/${name}/skills/meals/SKILL.md`]: skill('meals', body),
  });

  test('--all reports each pack as new, changed or unchanged, and goes on past a failure', () => {
    const cwd = folder({ ...packFiles('kept', '1.0.0'), ...packFiles('moved', '1.0.0') });
    expect(pack(['build', '--all', '--out', 'released'], { cwd }).status).toBe(0);
    writeTree(cwd, {
      ...packFiles('moved', '1.0.1', 'More.'),
      ...packFiles('fresh', '0.1.0'),
      ...packFiles('bad', '1.0.0', fakeToken()),
    });
    const result = packJson(['build', '--all', '--previous', 'released'], { cwd });
    expect(result.packs.map(({ name, ok, status }) => [name, ok, status])).toEqual([
      ['bad', false, 'new'],
      ['fresh', true, 'new'],
      ['kept', true, 'unchanged'],
      ['moved', true, 'changed'],
    ]);
    expect(result).toMatchObject({ status: 1, findings: [{ within: 'packs/bad' }] });
  });

  test('--all names a pack whose recipe is misnamed, and takes only a folder for --previous', () => {
    const strays = { 'packs/typo/pack.yml': RECIPE, 'packs/common/notes.md': 'x', 'old.tgz': '' };
    const cwd = folder({ ...packFiles('one', '1.0.0'), ...packFiles('two', '1.0.0'), ...strays });
    expect(packJson(['build', '--all', '--strict'], { cwd })).toMatchObject({
      status: 1,
      findings: [{ code: 'source/not-a-pack', within: 'packs/typo' }],
    });
    expect(pack(['build', '--all', '--previous', 'old.tgz'], { cwd }).stderr).toContain('takes a folder');
  });

  test.each(['text', 'json', 'sarif'])("--all hides a private term in a pack's name from %s", (format) => {
    const cwd = folder({ ...packFiles('brackenfold-bot', '1.0.0'), 'pack.private.yaml': 'terms: [Brackenfold]\n' });
    const { status, stdout } = pack(['build', '--all', '--format', format], { cwd });
    expect([status, /brackenfold/i.test(stdout)]).toEqual([1, false]);
  });

  test('SARIF and annotations place a finding from the checkout root, and keep names as text', () => {
    const cwd = folder({ ...packFiles('demo', '1.0.0'), 'packs/demo/skills/meals/a, 50%.md': `\n${fakeToken()}` });
    const sarif = pack(['build', 'demo', '--format', 'sarif'], { cwd });
    expect(sarif.status).toBe(1);
    expect(JSON.parse(sarif.stdout).runs[0].results).toMatchObject([
      {
        level: 'error',
        locations: [
          {
            physicalLocation: {
              artifactLocation: { uri: 'packs/demo/skills/meals/a%2C%2050%25.md' },
              region: { startLine: 2, startColumn: 1 },
            },
          },
        ],
      },
    ]);
    const github = pack(['build', '--all', '--format', 'github'], { cwd });
    expect([github.status, github.stdout]).toEqual([
      1,
      expect.stringMatching(
        /^::error file=packs\/demo\/skills\/meals\/a%2C 50%25\.md,line=2,col=1,title=secret\/[^\n]*\n$/,
      ),
    ]);
  });

  test.each(['text', 'github'])('a file name cannot drive the terminal or the runner in %s', (format) => {
    needsPosix();
    const { status, stdout } = pack([
      'build',
      demoPack({ 'skills/meals/a\x1b[2J\n::error::owned.md': 'x' }),
      '--format',
      format,
    ]);
    expect(status).toBe(1);
    expect(stdout).not.toMatch(/\x1b|^::error::owned/m);
  });
});
