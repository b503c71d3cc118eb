import { execFileSync } from 'node:child_process';
import { build, check } from 'packwright';
import { expect, test } from 'vitest';
import { demoPack, folder, RECIPE, writeTree } from '../support/trees.ts';

const NOTES = 'skills/meals/notes/mine.txt';
const warned = async (root) =>
  (await check(root)).findings.filter(({ code }) => code === 'source/ignored-by-git').map(({ path }) => path);

test.each([
  [{ '.gitignore': 'notes/\r\n' }, [NOTES]],
  [{ 'skills/meals/.gitignore': '*.tx[t]\n' }, [NOTES]],
  [{ '.gitignore': '**/notes/*\n' }, [NOTES]],
  [{ '.gitignore': '*.t[ax]t\n' }, [NOTES]],
  [{ '.gitignore': '*.txt\n!mine.txt\n' }, []],
  [{ '.gitignore': 'notes/\n', 'pack.yaml': `${RECIPE}exclude: [notes]\n` }, []],
])('with %j the ignored files that ship are %j', async (files, paths) => {
  expect(await warned(demoPack({ [NOTES]: 'Soup.\n', ...files }))).toEqual(paths);
});

test('a tracked file is not ignored', async () => {
  const root = demoPack({ [NOTES]: 'Soup.\n', '.gitignore': 'notes/\n' });
  execFileSync('git', ['init', '-q'], { cwd: root });
  expect(await warned(root)).toEqual([NOTES]);
  execFileSync('git', ['add', '-f', NOTES], { cwd: root });
  expect(await warned(root)).toEqual([]);
});

test('the warning changes no byte of the archive', async () => {
  const root = demoPack({ [NOTES]: 'Soup.\n' });
  const hash = async () => (await build(root, { out: folder() })).archive.sha256;
  const before = await hash();
  writeTree(root, { '.gitignore': 'notes/\n' });
  expect(before).toHaveLength(64);
  expect(await hash()).toBe(before);
});
