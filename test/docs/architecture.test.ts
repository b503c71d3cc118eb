import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/cli.js';

const read = (path) => readFileSync(join(REPOSITORY, path), 'utf8');

test('the table of dependencies lists those of package.json, and no other', () => {
  const { dependencies, devDependencies } = JSON.parse(read('package.json'));
  const declared = Object.keys({ ...dependencies, ...devDependencies }).filter((name) => !name.startsWith('@types/'));
  const firstCells = read('docs/architecture.md')
    .split('## Dependencies')[1]
    .match(/^\|[^|]+/gm);
  const listed = firstCells.join('').match(/(?<=`)[@\w][^`]*(?=`)/g);
  expect(listed.sort()).toEqual(declared.sort());
});
