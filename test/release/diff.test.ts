import { generateKeyPairSync } from 'node:crypto';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { diff } from 'packwright';
import { describe, expect, test } from 'vitest';
import { built, saved } from '../archive/support.js';
import { codes, pack, packJson } from '../support/cli.js';
import { fakeToken, seededText } from '../support/random.js';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';

const recipe = (more) => ({ 'pack.yaml': `${RECIPE}${more}\n` });
const changesTo = async (files, base = {}) => (await diff(demoPack(base), demoPack({ ...base, ...files }))).changes;
const fileDiff = async (before, after, path = 'a.md') =>
  (await diff(folder({ [path]: before }), folder({ [path]: after }))).changes.files[0];

test('a pack and its own archive do not differ', () => {
  const { status, stdout } = pack(['diff', built(), demoPack()]);
  expect([status, stdout]).toEqual([0, 'No differences\n']);
});

test('two archives give a summary, text diffs and a bump', () => {
  const next = built({
    'pack.yaml': `${RECIPE.replace('1.0.0', '1.1.0')}env: [{name: SHOP_URL, required: false}]\n`,
    'SOUL.md': 'You plan meals and shopping.\n',
    'skills/shop/SKILL.md': skill('shop'),
    'skills/shop/scripts/order.py': 'print(1)\n',
  });
  const { status, stdout } = pack(['diff', built(), next]);
  expect(status).toBe(0);
  for (const line of [
    '-You plan meals for a household.\n  +You plan meals and shopping.',
    '1.0.0 -> 1.1.0',
    'SOUL.md changed',
    'Skills added: shop',
    'New scripts: skills/shop/scripts/order.py',
    'Variable SHOP_URL added: optional',
    'Suggested version bump: minor',
  ])
    expect(stdout).toContain(line);
});

test.each([
  ['none', 'the version alone', { 'pack.yaml': RECIPE.replace('1.0.0', '1.0.1') }],
  ['none', 'the release date', recipe('released: "2026-03-01"')],
  ['patch', 'a reworded skill', { 'skills/meals/SKILL.md': skill('meals', 'List five dinners.') }],
  ['patch', "the author's README", { 'README.md': '# Demo\n\nNew words.\n' }],
  ['patch', 'the description', { 'pack.yaml': RECIPE.replace('a week', 'a month') }],
  ['patch', 'a sample SKILL.md among templates', { 'skills/meals/templates/a/SKILL.md': skill('a') }],
  ['minor', 'a skill that moved', { 'skills/meals/SKILL.md': null, 'skills/food/meals/SKILL.md': skill('meals') }],
  ['minor', 'a new skill', { 'skills/shop/SKILL.md': skill('shop') }],
  ['minor', 'a new script without an extension', { 'skills/meals/bin/run': '#!/bin/sh\n' }],
  ['major', 'a skill that is gone', { 'skills/meals/SKILL.md': null, 'skills/shop/SKILL.md': skill('shop') }],
  ['major', 'a required variable', recipe('env: [SHOP_URL]')],
  ['major', 'another licence', { 'pack.yaml': RECIPE.replace('MIT', 'Apache-2.0') }],
])('suggests %s for %s', async (bump, _, files) => {
  expect(await changesTo(files)).toMatchObject({ suggestedBump: bump, authoredContentChanged: bump !== 'none' });
});

test("the author's own text counts, wherever it is", async () => {
  const base = { LICENSE: 'Terms.\n\n---\n\nMore terms.\n', 'README.md': 'Get demo-1.0.0.tgz.\n' };
  expect((await changesTo({ LICENSE: base.LICENSE.replace('More', 'Other') }, base)).suggestedBump).toBe('patch');
  expect((await changesTo({ 'pack.yaml': RECIPE.replace('1.0.0', '1.0.1') }, base)).suggestedBump).toBe('none');
});

test('a vendored folder shows with its source and licence', async () => {
  const entry = "{path: docs/style, type: record, source: 'https://example.org/style', ref: v2, license: MIT}";
  const files = { 'docs/style/a.md': 'Be brief.\n', ...recipe(`vendor: [${entry}]`) };
  expect((await changesTo(files)).licenses).toEqual([{ name: 'docs/style', change: 'added', from: null, to: 'MIT' }]);
  expect((await changesTo(recipe(`vendor: [${entry.replace('v2', 'v3')}]`), files)).vendored).toMatchObject([
    { name: 'docs/style', from: 'https://example.org/style v2', to: 'https://example.org/style v3' },
  ]);
});

test("a variable's new default is authored content", async () => {
  const [before, after] = ['a', 'b'].map((value) => recipe(`env: [{name: SHOP, default: ${value}}]`));
  expect(await changesTo(after, before)).toMatchObject({ authoredContentChanged: true, suggestedBump: 'minor' });
});

test('a change of mode alone is a change, and makes a new script', async () => {
  const changes = await changesTo(recipe('executable: [skills/meals/tool]'), { 'skills/meals/tool': 'echo\n' });
  expect(changes.files).toContainEqual({ path: 'skills/meals/tool', change: 'changed', mode: '755' });
  expect(changes.newScripts).toEqual(['skills/meals/tool']);
});

test('a damaged side gives exit 1 and no comparison', () => {
  const result = packJson(['diff', built(), saved('words')]);
  expect([result.status, codes(result), result.changes]).toEqual([1, ['archive/not-an-archive'], null]);
});

test.each([
  ['binary', 'a\0', 'b\0'],
  ['line endings only', 'a\n', '\ufeffa\r\n'],
  ['too large', 'a', 'a '.repeat(2 ** 20)],
  ['masked values only', `${fakeToken(1)}\n`, `${fakeToken(2)}\n`],
])('says "%s" in place of a patch', async (noPatch, before, after) => {
  expect(await fileDiff(before, after)).toEqual({ path: 'a.md', change: 'changed', noPatch });
});

test('a patch turns the old text into the new', async () => {
  const text = fc.array(fc.constantFrom('a', 'b', '\n', '\n', '- ', '@@')).map((parts) => parts.join(''));
  const property = fc.asyncProperty(text, text, async (before, after) => {
    fc.pre(before !== after);
    expect(applyPatch(before, (await fileDiff(before, after)).patch)).toBe(after);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('texts with nothing in common still get a correct patch', async () => {
  const [before, after] = ['a', 'b'].map((word) => Array.from({ length: 3000 }, (_, at) => `${word}${at}`).join('\n'));
  expect(applyPatch(before, (await fileDiff(before, after)).patch)).toBe(after);
});

describe('no output shows', () => {
  const value = seededText('value', 40);
  const pem = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const encoded = Buffer.from(`token=${fakeToken()}`).toString('base64');
  const pemLine = pem.split('\n')[14];

  test.each([
    ['a removed token', fakeToken(), { 'a.md': `use ${fakeToken()}\n` }, { 'a.md': 'use none\n' }],
    ['a token in the context', fakeToken(), { 'a.md': `${fakeToken()}\na\n` }, { 'a.md': `${fakeToken()}\nb\n` }],
    ['a token in a name', fakeToken(), {}, { [`skills/${fakeToken()}/SKILL.md`]: 'a\n', [`${fakeToken()}.sh`]: '' }],
    ['an encoded token', encoded.slice(10, 40), {}, { 'a.md': `${encoded}\n` }],
    [
      'a value that only another file gives away',
      value,
      { 'a.yaml': `api_key: ${value}\n` },
      { 'b.md': `see ${value}\n` },
    ],
    ['the middle of a private key', pemLine, { 'a.md': pem }, { 'a.md': pem.replace(`${pem.split('\n')[15]}\n`, '') }],
    ['a credential store', 'plainword', {}, { '.env': 'COLOUR=plainword\n' }],
    ['a terminal escape', '\x1b', {}, { 'a.md': '\x1b[2J\n' }],
  ])('%s', (_, hidden, before, after) => {
    for (const format of ['text', 'json']) {
      const { stdout } = pack(['diff', folder(before), folder(after), '--format', format]);
      expect(stdout).toMatch(/added|changed/);
      expect(stdout).not.toContain(hidden);
    }
  });

  test("a term on the pack's private list, in the older archive", async () => {
    const old = built({ 'SOUL.md': 'You plan meals for Quillhaven.\n' });
    const result = JSON.stringify(await diff(old, demoPack({ 'pack.private.yaml': 'terms: [quillhaven]\n' })));
    expect(result).toContain('-You plan meals for ***.');
    expect(result).not.toMatch(/quillhaven/i);
  });
});

test('a script that a hook no longer runs is listed with that reason', () => {
  const script = { 'scripts/guard.sh': '#!/bin/sh\nexit 0\n' };
  const hook = 'hooks:\n  pre_tool_call:\n    - command: scripts/guard.sh\n';
  const { stdout } = pack(['diff', demoPack({ ...script, 'config.yaml': hook }), demoPack(script)]);
  expect(stdout).toContain('scripts/guard.sh (was run automatically, now only on request; its text is the same)');
});

test.each([
  ['exit 0\n', 'is the same'],
  ['exit 1\n', 'also changed'],
])('a script that a hook stops running is listed apart, with the text %j that %s', async (text, remark) => {
  const hook = 'hooks:\n  pre_tool_call: [{command: sh scripts/guard.sh}]\n';
  const old = demoPack({ 'config.yaml': hook, 'scripts/guard.sh': 'exit 0\n' });
  const { summary, changes } = await diff(old, demoPack({ 'scripts/guard.sh': text }));
  expect(summary.filter((line) => /scripts.*: scripts\/guard/i.test(line))).toEqual([
    `Scripts that start differently: scripts/guard.sh (was run automatically, now only on request; its text ${remark})`,
  ]);
  expect(JSON.stringify(changes.behaviour)).not.toMatch(/"(?:files|entry)"/);
});
