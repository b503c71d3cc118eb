import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { buildDemo, builtDemo, shipped } from '../support/builds.ts';
import { fakeToken } from '../support/random.ts';
import { RECIPE } from '../support/trees.ts';

const digestOf = async (recipe) => (await builtDemo({ 'pack.yaml': recipe })).archive.sha256;

describe('pack.yaml as people type it', () => {
  test.each([
    ['a BOM and CRLF', `\ufeff${RECIPE.replaceAll('\n', '\r\n')}`],
    ['a lower-case licence', RECIPE.replace('MIT', 'mit')],
    ['the British key', RECIPE.replace('license', 'licence')],
    ['capital letters', RECIPE.replace('name: demo', 'Name: Demo')],
    ['one author as text', RECIPE.replace('authors: [The Demo authors]', 'author: The Demo authors')],
    ['a v before the version', RECIPE.replace('1.0.0', 'v1.0.0')],
    ['empty keys', `${RECIPE}shared:\nenv: ~\n`],
    ['a folded description', RECIPE.replace('description: ', 'description: >\n  ')],
  ])('%s gives the same archive', async (_, recipe) => {
    expect(await digestOf(recipe)).toBe(await digestOf(RECIPE));
  });

  test.each([
    '2027-03-14',
    '"2027-3-14"',
    '2027/03/14',
    '14.03.2027',
    '3/14/2027',
    '14 March 2027',
    'Mar 14th, 2027',
    '2027-03-14T09:00:00Z',
    '20270314',
  ])('the date %s', async (typed) => {
    expect(
      JSON.parse(shipped(await builtDemo({ 'pack.yaml': `${RECIPE}released: ${typed}\n` }), 'MANIFEST.json')).released,
    ).toBe('2027-03-14');
  });

  test('1.10 stays 1.10', async () => {
    const result = await builtDemo({ 'pack.yaml': RECIPE.replace('1.0.0', '1.10') });
    expect(result.archive.path).toMatch(/demo-1\.10\.tgz$/);
    expect(parse(shipped(result, 'distribution.yaml'), { version: '1.1' }).version).toBe('1.10');
  });

  test('variables may be plain names', async () => {
    const result = await builtDemo({
      'pack.yaml': `${RECIPE}env:\n  - SHOP_URL\n  - {name: PORTIONS, required: no, default: 04}\n`,
    });
    expect(parse(shipped(result, 'distribution.yaml')).env_requires).toEqual([
      { name: 'SHOP_URL', required: true },
      { name: 'PORTIONS', required: false, default: '04' },
    ]);
  });

  test('any description reaches distribution.yaml as it was written', async () => {
    const text = fc
      .string({ unit: fc.constantFrom(...'ab :#"\'\\\n{}[]&*!|>%@`é😀\u0085\u2028\x7f'), maxLength: 20 })
      .map((middle) => `A${middle}z`);
    await fc.assert(
      fc.asyncProperty(text, async (description) => {
        const result = await builtDemo({
          'pack.yaml': RECIPE.replace('Plans meals for a week.', () => JSON.stringify(description)),
        });
        expect(parse(shipped(result, 'distribution.yaml'), { version: '1.1' }).description).toBe(description);
      }),
      { seed: 2, numRuns: 15 },
    );
  });
});

describe('a faulty pack.yaml', () => {
  test.each([
    [`${RECIPE}exclde: [a]\n`, 6, 'unknown key "exclde"; did you mean "exclude"?'],
    [`${RECIPE}limits:\n  fils: 3\n`, 7, 'unknown key "limits.fils"; did you mean "files"?'],
    [`${RECIPE}released: 01/02/2027\n`, 6, 'could be 2027-02-01 or 2027-01-02'],
    [`${RECIPE}released: 2027-02-30\n`, 6, 'is not a date'],
    [`${RECIPE}licence: MIT\n`, 6, 'given twice'],
    [`${RECIPE}name: other\n`, 6, 'duplicated'],
    [`${RECIPE}hermes: >=0.18\n`, 6, 'not valid YAML'],
    [`${RECIPE}vendor: [{path: ../out}]\n`, 6, 'must be a relative path'],
    [RECIPE.replace('MIT', 'BSD'), 4, 'does not name one licence'],
    [RECIPE.replace('demo', 'my demo'), 1, '"name" must be 1 to 64'],
    [RECIPE.replace('1.0.0', '1/../../x'), 2, '"version" must be a version'],
    [RECIPE.replace(/version.*\n/, ''), 1, '"version" is missing'],
    ['- a\n', 1, 'must be a mapping'],
    [Buffer.from(RECIPE, 'utf16le'), null, 'not UTF-8'],
  ])('%#: names line and cause', async (recipe, line, cause) => {
    expect((await buildDemo({ 'pack.yaml': recipe })).findings).toMatchObject([
      { code: 'source/invalid-recipe', path: 'pack.yaml', line, message: expect.stringContaining(cause) },
    ]);
  });

  test.each([`x: "${fakeToken()}\n`, `${fakeToken()}: 1\n`, `private: ${fakeToken()}\n`, `shared: [${fakeToken()}]\n`])(
    '%#: never has a secret repeated',
    async (line) => {
      const result = await buildDemo({ 'pack.yaml': RECIPE + line });
      expect(result.ok).toBe(false);
      expect(JSON.stringify(result)).not.toContain(fakeToken().slice(4, 20));
    },
  );
});

describe('generated files', () => {
  test("add to the author's README and leave its bytes alone", async () => {
    const readme = shipped(await builtDemo({ 'README.md': '\ufeff# Demo\r\nOurs.' }), 'README.md');
    expect(readme).toMatch(/^\ufeff# Demo\r\nOurs\.\n\n## Pack record\n\n- Pack: demo · v1\.0\.0\n/);
    expect(readme).toContain('Third-party content: none declared.');
  });

  test.each([
    'MIT',
    'Apache-2.0',
    'BSD-3-Clause',
    'BSD-2-Clause',
    'ISC',
    '0BSD',
    'MIT-0',
    'CC-BY-4.0',
    'CC0-1.0',
    'MPL-2.0',
    'GPL-3.0-only',
    'AGPL-3.0-or-later',
    'Unlicense',
  ])('a LICENSE for %s names the authors', async (id) => {
    const result = await builtDemo({ 'pack.yaml': `${RECIPE.replace('MIT', id)}released: 2027-03-14\n` });
    expect(shipped(result, 'LICENSE').slice(0, 300)).toContain('Copyright (c) 2027 The Demo authors');
  });

  test('a SOUL is rendered from its three parts', async () => {
    const result = await builtDemo({
      'SOUL.md': null,
      'pack.yaml': `${RECIPE}soul: {goal: Plan meals & shop., style: Brief., authority: Read recipes.}\n`,
    });
    expect(shipped(result, 'SOUL.md')).toMatch(
      /^Agent goal — Plan meals & shop\.\n\n\/\/ Your style is: Brief\.\n\n\/\/ Your authority is: Read recipes\.\n/,
    );
  });
});

test.each(['MIT OR Apache-2.0', 'MIT AND Apache-2.0'])('a LICENSE for %s holds both texts', async (license) => {
  const result = await builtDemo({ 'pack.yaml': RECIPE.replace('MIT', license) });
  expect(result.findings).toEqual([]);
  expect(shipped(result, 'LICENSE')).toMatch(new RegExp(`^[^\\n]*${license}\\n[^]*MIT License[^]*Apache License`));
});
