import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scrub } from 'packwright';
import { expect, test } from 'vitest';
import { codes, pack, packJson } from '../support/cli.js';
import { fakeToken, seededText } from '../support/random.js';
import { demoPack, folder, RECIPE } from '../support/trees.js';
import { codesOfEach, fillRecipe, privateList, scrubFiles } from './support.js';

const LIST = 'terms: [Thornfield, Ann, Søren Møller, Łukasz, 青木]\nprojects: [THF]\n';
const NOTES = 'skills/meals/notes.md';
const ADDRESS = fillRecipe('lars@«»thornfield.io');

test('private terms match in any spelling, and short ones only as words', async () => {
  const term = 'identity/private-term';
  const expected = {
    'the THORNFIELD office': term,
    mythornfieldclient: term,
    'ask Ann.': term,
    notifyAnnFirst: term,
    'Planning the annual Année': '',
    'SØREN⏎  MØLLER': term,
    'søren.møller': term,
    'S\\u00f8ren M\\u00f8ller': term,
    łukasz: term,
    請問青木先生: term,
    '‹the Thornfield office plan›': term,
    'branch fix/thf-212-sync': 'identity/private-project',
    'THF-shaped and XTHF-212': '',
    'Copyright 2026 Thornfield': term,
  };
  expect(await codesOfEach(Object.keys(expected), privateList(LIST))).toEqual(expected);
});

test('a private term in a name is found and never shown', async () => {
  const result = await scrubFiles({ 'thornfield-plan/a.md': 'Hi.' }, privateList(LIST));
  expect(result.findings).toMatchObject([{ code: 'identity/private-term', path: '***-plan/a.md' }]);
});

test("a value from the source's .env is found plain, escaped and encoded", async () => {
  const value = 'plum/Orchard&Lantern';
  const basic = Buffer.from(`\x01\x02\x03\x04${value}`).toString('base64');
  const notes = `Say ${value}.\n?p=${encodeURIComponent(value)}\n${basic}\nSay plum/Orchard.\n`;
  const { findings } = await scrub(demoPack({ '.env': `SHOP_PASSWORD='${value}'\n`, [NOTES]: notes }));
  const known = findings.filter(({ code }) => code === 'secret/known-credential');
  expect(known.map(({ line }) => line)).toEqual([1, 2, 3]);
});

test("the builder's git identity blocks, unless it is a credit", () => {
  const config = join(folder({ config: '[user]\nname = Ottoline Vasquez\n' }), 'config');
  const run = (files) => codes(packJson(['scrub', demoPack(files)], { env: { GIT_CONFIG_GLOBAL: config } }), 'error');
  expect(run({ [NOTES]: 'Ask Ottoline Vasquez.\n' })).toEqual(['identity/builder']);
  expect(run({ [NOTES]: 'Copyright 2026 Ottoline Vasquez\n' })).toEqual([]);
  const recipe = RECIPE.replace('The Demo authors', 'Ottoline Vasquez');
  expect(run({ [NOTES]: 'Ask Ottoline Vasquez.\n', 'pack.yaml': recipe })).toEqual([]);
});

test('an address passes where it is a credit, and a secret there does not', async () => {
  const recipe = RECIPE.replace('The Demo authors', `"Lars <${ADDRESS}>"`);
  expect(codes(await scrub(demoPack({ 'pack.yaml': recipe, [NOTES]: `Ask ${ADDRESS}.\n` })), 'error')).toEqual([]);
  const result = await scrubFiles({
    LICENSE: `Lars Jansen <${ADDRESS}>\n${fakeToken()}\n`,
    'notice.py': `to = "${ADDRESS}"\n`,
  });
  expect(result.findings.map(({ path, code }) => `${path} ${code}`)).toEqual([
    'LICENSE secret/token',
    'notice.py identity/email',
  ]);
});

test('a file past the cap blocks even when all that is listed is waived', () => {
  const root = demoPack({ [NOTES]: `${`${fakeToken()}\n`.repeat(5100)}${fakeToken('late')}\n` });
  pack(['waive', root, '--rule', 'secret/token', '--reason', 'samples']);
  expect(readFileSync(join(root, 'pack.yaml'), 'utf8')).toContain('samples');
  expect(codes(packJson(['scrub', root]), 'error')).toEqual(['secret/too-many-findings']);
  writeFileSync(join(root, NOTES), `${fakeToken()}\n`);
  expect(packJson(['scrub', root]).ok).toBe(true);
});

test('a flood of warnings neither blocks nor hides an error', async () => {
  const flood = 'Call get\u200bPosition.\n'.repeat(5100);
  expect((await scrubFiles({ 'a.md': flood })).ok).toBe(true);
  expect(codes(await scrubFiles({ 'a.md': `${flood}token = "${seededText('late', 32)}"` }), 'error')).toEqual([
    'secret/literal',
  ]);
});
