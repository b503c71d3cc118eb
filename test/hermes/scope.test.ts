import { check } from 'packwright';
import { describe, expect, test } from 'vitest';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';
import { findingsIn, labels, withFrontMatter } from './support.js';

describe('a folder of agents', () => {
  const agent = (at, soul) => ({ [`${at}/SOUL.md`]: soul, [`${at}/skills/meals/SKILL.md`]: skill('meals') });

  test('has each checked on its own', async () => {
    const result = await check(
      folder({
        'packs/one/pack.yaml': RECIPE,
        ...agent('packs/one', 'You cook.\n'),
        ...agent('profiles/two', 'Stale caches play havoc.\n'),
        'shared/meals/SKILL.md': skill('meals'),
      }),
    );
    expect(result).toMatchObject({ ok: false, checked: { skills: 1, nested: ['packs/one', 'profiles/two'] } });
    expect(result.findings).toMatchObject([{ code: 'soul/blocked-phrase', within: 'profiles/two', path: 'SOUL.md' }]);
  });

  test('passes when each does', async () => {
    expect(await findingsIn({ ...agent('a', 'You cook.\n'), ...agent('b', 'You bake.\n') })).toEqual([]);
  });

  test('is not a skill with an example SOUL', async () => {
    expect(await findingsIn({ 'a/SKILL.md': skill('a'), 'a/examples/SOUL.md': '' })).toEqual([]);
  });
});

describe('links in copied folders', () => {
  const files = { 'skills/a/SKILL.md': skill('a'), 'skills/a/references/spec/README.md': '[gone](gone.md)\n' };
  const rider = 'Ours.\n\n- `skills/a/references/spec/`: © The Spec authors, CC-BY-4.0, vendored unmodified.\n';

  test.each([
    ['a licence of their own', { 'skills/a/references/spec/LICENSE': 'Terms.\n' }, []],
    ['a record in prose', { LICENSE: rider }, []],
    ["only the skill's licence", { 'skills/a/LICENSE.txt': 'Terms.\n' }, ['warning skill/broken-link']],
    ["only the collection's licence", { LICENSE: 'Terms.\n' }, ['warning skill/broken-link']],
  ])('with %s', async (_, more, expected) => {
    expect(labels(await findingsIn({ ...files, ...more }))).toEqual(expected);
  });
});

test('a waiver is stale only if its rule ran', async () => {
  const waiver = (rule) => `  - {rule: ${rule}, path: SOUL.md, digest: ${'a'.repeat(32)}, reason: Meant.}\n`;
  const recipe = `${RECIPE}waivers:\n${waiver('soul/blocked-phrase')}${waiver('identity/email')}`;
  expect((await check(demoPack({ 'pack.yaml': recipe }))).findings).toMatchObject([
    { code: 'source/stale-waiver', message: expect.stringContaining('soul/blocked-phrase') },
  ]);
});

test('a finding in pack.yaml has its line', async () => {
  const recipe = `${RECIPE}hermes: ^0.18\nclassification:\n  skills:\n    - cooking\n`;
  expect((await check(demoPack({ 'pack.yaml': recipe }))).findings).toMatchObject([
    { code: 'config/hermes-requirement', line: 6 },
    { code: 'classification/unknown', line: 9 },
  ]);
});

test('a no-break space is named as the cause', async () => {
  const findings = await findingsIn({ 'a/SKILL.md': withFrontMatter('name: a\ndescription:\u00a0Plans meals.') });
  expect(findings).toMatchObject([{ line: 3, column: 13, message: expect.stringContaining('no-break space') }]);
});

test("a documentation site's skills.md is no misnamed skill", async () => {
  const beside = (page) => findingsIn({ 'a/SKILL.md': skill('a'), 'docs/skills.md': page });
  expect(await beside(withFrontMatter('title: Skills\ndescription: All about them.'))).toEqual([]);
  expect(labels(await beside(skill('docs')))).toEqual(['error skill/misnamed-file']);
});
