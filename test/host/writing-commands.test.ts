import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build, exportArchive, review, scrubFix, vendorAdd, waive } from 'packwright';
import { describe, expect, test } from 'vitest';
import { builtDemo, withFault } from '../support/builds.ts';
import { pack } from '../support/cli.ts';
import { needsPosix } from '../support/posix.js';
import { demoPack, folder, RECIPE } from '../support/trees.ts';

const MAIL = 'dagny.brakhage@ravensgate.io';
const HOME = ['', 'home', 'dbrakhage'].join('/');
const CLASSIFIED = {
  'pack.yaml': `${RECIPE}classification:\n  skills: [ai_ml_engineering/agent_development/agent_memory]\n`,
};
const NOTES = [0, 1, 2, 3].map((index) => `skills/meals/part${index}/notes.md`);
const notes = (content) => Object.fromEntries(NOTES.map((path) => [path, content]));
const read = (...parts) => readFileSync(join(...parts), 'utf8');

describe('commands that edit a pack', () => {
  test('lose no waiver when run at once', async () => {
    const root = demoPack(notes(MAIL));
    await Promise.all(NOTES.map((path) => waive(root, { at: [path], reason: 'Published' })));
    expect(read(root, 'pack.yaml').match(/reason:/g)).toHaveLength(NOTES.length);
  });

  test('lose no vendored reference when run at once', async () => {
    const root = demoPack(notes('Text.\n'));
    const options = { type: 'record', license: 'MIT', copyright: 'Orchard Works' };
    const folders = NOTES.map((path) => path.replace('/notes.md', ''));
    await Promise.all(folders.map((to) => vendorAdd(root, 'https://example.com/notes', { ...options, to })));
    expect(JSON.parse(read(root, 'pack.lock')).references.map(({ path }) => path)).toEqual(folders);
    expect(read(root, 'pack.yaml').match(/source:/g)).toHaveLength(NOTES.length);
  });

  test.each([
    ['waive', (root) => waive(root, { at: ['.'], all: true, reason: 'Published' })],
    ['--fix', (root) => scrubFix(root)],
  ])('%s edits a linked pack.yaml through its link', async (_, edit) => {
    needsPosix();
    const recipe = RECIPE.replace('a week', HOME);
    const [root, real] = [demoPack({ 'pack.yaml': null }), join(folder({ 'real.yaml': recipe }), 'real.yaml')];
    chmodSync(real, 0o640);
    symlinkSync(real, join(root, 'pack.yaml'));
    await edit(root);
    expect(read(real)).not.toBe(recipe);
    expect([lstatSync(join(root, 'pack.yaml')).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  });

  test('are undone by the next build when killed half-way', async () => {
    needsPosix();
    const root = demoPack(notes(HOME));
    const before = readdirSync(root, { recursive: true });
    const kill = withFault(`const rename = fs.renameSync;
      fs.renameSync = (from, to) => { if (to.includes('part2')) process.kill(process.pid, 'SIGKILL'); rename(from, to); };`);
    pack(['scrub', root, '--fix'], kill);
    expect(NOTES.map((path) => read(root, path) === HOME)).toEqual([false, false, true, true]);
    await build(root, { dryRun: true });
    expect(NOTES.map((path) => read(root, path))).toEqual(NOTES.map(() => HOME));
    expect(readdirSync(root, { recursive: true })).toEqual(before);
  });
});

describe('an output', () => {
  const writers = (root, archive) => ({
    'demo-1.0.0.tgz': (out) => build(root, { out }),
    'demo-1.0.0.changenote.md': (out) => build(root, { out }),
    'page.txt': (out) => review(archive, { out: join(out, 'page.txt') }),
    'meals.zip': (out) => exportArchive(archive, { as: 'skills', out }),
    'record.json': (out) => exportArchive(archive, { as: 'oasf', out: join(out, 'record.json') }),
  });

  test('replaces an earlier one, and no other file', async () => {
    const { archive } = await builtDemo(CLASSIFIED);
    for (const [name, write] of Object.entries(writers(demoPack(), archive.path))) {
      const [taken, free] = [folder({ [name]: 'Mine.\n' }), folder()];
      await expect(write(taken)).rejects.toMatchObject({ code: 'conflict' });
      expect([readdirSync(taken), read(taken, name)]).toEqual([[name], 'Mine.\n']);
      expect([(await write(free)).ok, (await write(free)).ok]).toEqual([true, true]);
    }
  });

  test('cannot go below a file, and the error names that file', async () => {
    const { archive } = await builtDemo(CLASSIFIED);
    const file = join(folder({ taken: 'Mine.\n' }), 'taken');
    const site = (out) => exportArchive(archive.path, { as: 'well-known', out });
    for (const write of [...Object.values(writers(demoPack(), archive.path)), site])
      for (const out of [file, join(file, 'below')]) {
        const { message, hint } = await write(out).catch((error) => error);
        expect([message, hint]).toEqual([
          expect.stringMatching(/taken (?:must be a folder|is a file)/),
          expect.any(String),
        ]);
      }
    expect(read(file)).toBe('Mine.\n');
  });

  test('inside the pack never ships, nor does what a killed run left', async () => {
    const { archive } = await builtDemo(CLASSIFIED);
    const root = demoPack({
      ...CLASSIFIED,
      'skills/meals/.notes.md.15016-93f0bd24.tmp': 'half',
      'skills/meals/.unpacking.15016-93f0bd24.tmp/a.md': 'half',
      'skills/meals/.pack-lock/1-0-0-0': '',
    });
    for (const write of Object.values(writers(root, archive.path))) await write(join(root, 'skills/meals/out'));
    expect((await build(root, { out: folder() })).archive.sha256).toBe(archive.sha256);
  });

  test('ships where `include` names it', async () => {
    const root = demoPack({ 'pack.yaml': `${RECIPE}include: [skills/meals/meals.zip]\n` });
    const { archive } = await builtDemo();
    await exportArchive(archive.path, { as: 'skills', out: join(root, 'skills/meals') });
    expect((await build(root, { out: folder() })).archive.files).toBe(archive.files + 1);
  });
});
