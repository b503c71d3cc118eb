import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CATALOGUE } from '../../src/codes/catalogue.js';
import { CHECKS } from '../../src/pack/all-checks.js';
import { REPOSITORY } from '../support/cli.js';

const sources = readdirSync(join(REPOSITORY, 'src'), { recursive: true }).map((path) => path.replaceAll('\\', '/'));
const load = (pattern) =>
  Promise.all(sources.filter((path) => pattern.test(path)).map((path) => import(join(REPOSITORY, 'src', path))));

test('the catalogue has every declared code, and no code is declared twice', async () => {
  const declared = (await load(/^codes\/.*\.ts$/)).flatMap(({ codes = {} }) => Object.keys(codes));
  expect(Object.keys(CATALOGUE).sort()).toEqual(declared.sort());
});

test('the list of checks has every check', async () => {
  const written = (await load(/\.check\.ts$/)).map(({ check }) => check);
  expect(new Set(CHECKS)).toEqual(new Set(written));
});

test('no message points to a page in docs/, which the executable does not come with', () => {
  const pages = readdirSync(join(REPOSITORY, 'docs')).map((name) => `docs/${name}`);
  const lines = sources
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => readFileSync(join(REPOSITORY, 'src', path), 'utf8').split('\n'));
  expect(lines.filter((line) => !/^\s*(?:\/?\*|\/\/)/.test(line) && pages.some((page) => line.includes(page)))).toEqual(
    [],
  );
});
