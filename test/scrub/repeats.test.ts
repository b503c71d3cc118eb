import { gzipSync } from 'node:zlib';
import { build, scrub, scrubFix, sync, verify, waive } from 'packwright';
import { describe, expect, it } from 'vitest';
import { contents, copied, HOME, LOGIN, read } from '../authoring/support.js';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.js';
import { fillRecipe, scrubFiles } from './support.js';

const KEY = fillRecipe('«h32»');
const CONFIG = `api_key: ${KEY}\n`;
const NOTE = `We use ${KEY} on Mondays.\n`;
const [A, B] = ['skills/meals/a.yaml', 'skills/meals/b.md'];
const places = ({ findings }) =>
  findings
    .filter(({ severity }) => severity === 'error')
    .flatMap(({ code, path, repeats = [] }) => [`${code} ${path}`, ...repeats.map((repeat) => `again ${repeat.path}`)]);

describe('a value that is found in one place', () => {
  it('blocks in every other place, however it is spelled or packed', async () => {
    const elsewhere = {
      'b.md': NOTE,
      'c.md': NOTE.replace(
        KEY,
        KEY.replace(/./g, (digit) => `%${digit.charCodeAt(0).toString(16)}`),
      ),
      'd.md': NOTE.replace(KEY, `${KEY.slice(0, 11)}\n${KEY.slice(11)}`),
      'e.md': Buffer.from(NOTE).toString('base64'),
      'f.gz': gzipSync(NOTE),
      'g.gz': gzipSync(`${'Some words. '.repeat(1000)}${NOTE}`),
    };
    expect(places(await scrubFiles(elsewhere))).toEqual([]);
    const result = await scrubFiles({ 'a.yaml': CONFIG, ...elsewhere });
    expect(places(result)).toEqual(['secret/literal a.yaml', ...Object.keys(elsewhere).map((path) => `again ${path}`)]);
    expect(result.findings).toHaveLength(1);
  });

  it('may be a login, but not one that is a word or part of a word', async () => {
    const result = await scrubFiles({
      'a.md': `cd ${HOME}/x ${['', 'Users', 'hunter', 'x'].join('/')}`,
      'b.md': `Ask ${LOGIN.toUpperCase()}.`,
      'c.md': `A hunter and ${LOGIN}s.`,
    });
    expect(places(result)).toEqual(['identity/home-path a.md', 'again b.md', 'identity/home-path a.md']);
    expect(JSON.stringify(result).toLowerCase()).not.toContain(LOGIN);
  });

  it('is masked in the name of a file, unless so many names have it that the paths would be unreadable', async () => {
    const pathsWith = async (count) => {
      const files = Array.from({ length: count }, (_, index) => [`${LOGIN}/${index}.md`, `cd ${HOME}/x`]);
      return (await scrubFiles(Object.fromEntries(files))).findings[0].path;
    };
    expect([await pathsWith(2), await pathsWith(11)]).toEqual(['***/0.md', `${LOGIN}/0.md`]);
  });

  it('blocks a build, until it is waived where it was found', async () => {
    const root = demoPack({ [A]: CONFIG, [B]: NOTE });
    expect(places(await build(root, { out: folder() }))).toEqual([`secret/literal ${A}`, `again ${B}`]);
    await waive(root, { reason: 'A sample, never valid.', at: [A] });
    const built = await build(root, { out: folder() });
    expect(places(built)).toEqual([]);
    expect(places(await verify(built.archive.path, { acceptWaivers: true }))).toEqual([]);
  });
});

describe('a fix', () => {
  it('replaces it in every place', async () => {
    const root = demoPack({ [A]: CONFIG, [B]: `${NOTE}cd ${HOME}/x, as ${LOGIN} does.\n` });
    const result = await scrubFix(root);
    expect(result.ok).toBe(true);
    expect(read(root, B)).toBe('We use YOUR_SECRET_HERE on Mondays.\ncd /home/user/x, as user does.\n');
    expect(JSON.stringify(result)).not.toMatch(new RegExp(`${KEY}|${LOGIN}`));
  });

  it('leaves it blocking if one place cannot be edited', async () => {
    const root = demoPack({ [A]: CONFIG, [B]: NOTE, 'skills/meals/c.gz': gzipSync(NOTE) });
    const result = await scrubFix(root);
    expect(places(result)).toEqual([`secret/literal ${A}`, `again ${B}`, 'again skills/meals/c.gz']);
    expect(result.findings.map(({ code }) => code)).toContain('source/not-fixed');
    expect((await scrub(root)).ok).toBe(false);
  });

  it('takes the rest of a value that is wrapped, or quoted inside JSON', async () => {
    const [first, second] = [fillRecipe('«a24»', 'first'), fillRecipe('«a20»', 'second')];
    const root = folder({
      'a.md': `api_key=${first}\n${second}\nDone.\n`,
      'b.json': JSON.stringify(`password: "${first} and more"`),
    });
    expect(JSON.stringify(await scrubFix(root))).not.toContain(second);
    expect(contents(root)).toEqual({
      'a.md': 'api_key=YOUR_SECRET_HERE\nDone.\n',
      'b.json': JSON.stringify('password: "YOUR_SECRET_2_HERE"'),
    });
  });

  it("uses each pack's own list at a workspace's root", async () => {
    const pack = (name, to) => ({
      [`packs/${name}/pack.yaml`]: RECIPE,
      [`packs/${name}/pack.private.yaml`]: `rewrite: {Ravensgate: ${to}}`,
      [`packs/${name}/SOUL.md`]: 'You cook for Ravensgate.\n',
    });
    const root = folder({ ...pack('a', 'Acme'), ...pack('b', 'Initech') });
    expect((await scrubFix(root)).ok).toBe(true);
    expect(['a', 'b'].map((name) => read(root, `packs/${name}/SOUL.md`))).toEqual([
      'You cook for Acme.\n',
      'You cook for Initech.\n',
    ]);
  });

  it('does the same in a sync, which later holds back a file that repeats the value', async () => {
    const { from, root } = await copied();
    writeTree(from, { 'skills/food/meals/a.yaml': CONFIG, 'skills/food/meals/SKILL.md': skill('meals', NOTE) });
    expect(JSON.stringify(await sync(root, { from, fix: true }))).not.toContain(KEY);
    writeTree(from, { 'skills/food/meals/new.md': NOTE });
    expect(places(await sync(root, { from }))).toEqual(['secret/repeated skills/food/meals/new.md']);
    expect(JSON.stringify(contents(root))).not.toContain(KEY);
  });
});
