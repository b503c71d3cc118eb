import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as library from 'packwright';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/cli.js';
import { folder } from '../support/trees.js';

const page = readFileSync(join(REPOSITORY, 'docs/library.md'), 'utf8');

test('the example prints what its comment says', () => {
  const [, example] = /```js\n(.*?)```/s.exec(page);
  const cwd = folder({ 'example.mjs': example });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(REPOSITORY, join(cwd, 'node_modules/packwright'), 'junction');
  const env = { ...process.env, FORCE_COLOR: '0' };
  const printed = execFileSync(process.execPath, ['example.mjs'], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  expect(printed).toBe(/\/\/ (.*\n)/.exec(example)[1]);
});

test('the table lists every export, and nothing else', () => {
  const firstCells = page.split('## Exports')[1].match(/^\|[^|]+/gm);
  const listed = firstCells.join('').match(/(?<=`)\w+(?=`)/g);
  expect(listed.sort()).toEqual(Object.keys(library).sort());
});

test('an operation that cannot run rejects with a PackError', async () => {
  await expect(library.verify(join(folder(), 'absent.tgz'))).rejects.toBeInstanceOf(library.PackError);
});
