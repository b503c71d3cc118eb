import { join } from 'node:path';
import { check, detectAdapter, routeCapability, selectSkills } from 'packwright';
import { describe, expect, test } from 'vitest';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';
import { adapter, capability, gatedSkill, verdicts } from './fixtures.js';

const codes = ({ findings }) => findings.map(({ code }) => code);
const GO = adapter({ language: 'go', detection: { files: ['go.mod'], confidence: 0.9 } });

describe('one file', () => {
  const root = () =>
    folder({
      'good.md': GO,
      'bad.md': adapter({ language: 'c', detection: { confidence: 2 } }),
      'report.json': '{"arp_version": "1.2.1", "agent": "cook"}',
      'config.yaml': 'model: some-model\n_config_version: 99\n',
      'notes.md': 'Notes.\n',
      ...capability('plan', { ARTIFACTS: undefined }),
    });

  test.each([
    ['good.md', []],
    ['bad.md', ['adapter/invalid']],
    ['report.json', ['report/invalid']],
    ['config.yaml', ['config/model']],
    ['notes.md', ['skill/none-found']],
    ['plan/instructions.md', ['capability/missing-group', 'capability/no-protocol']],
    ['plan/schemas/main.yaml', ['capability/missing-group', 'capability/no-protocol']],
  ])('check %s', async (path, expected) => {
    expect(codes(await check(join(root(), path)))).toEqual(expected);
  });

  test('serves the other commands too', async () => {
    const files = folder({ ...gatedSkill('cook', '{always: true}'), 'go.md': GO, 'go.mod': '', 'me.yaml': '' });
    const selection = await selectSkills(join(files, 'skills/cook/SKILL.md'), { profile: join(files, 'me.yaml') });
    expect(selection.skills).toEqual(['cook']);
    expect((await detectAdapter(files, { adapters: join(files, 'go.md') })).language).toBe('go');
    expect((await routeCapability(join(root(), 'plan/instructions.md'), 'plan')).capability).toBe('plan');
  });
});

test('a capability that has lost its schemas is still one', async () => {
  expect(verdicts(await check(folder({ 'instructions.md': 'Do it.\n' })), 'capability')).toContain('error structure');
  expect(codes(await check(folder({ 'instructions.md': 'Do it.\n', 'a/SKILL.md': skill('a') })))).toEqual([]);
});

test("a skill given alone uses its pack's phases and facts", async () => {
  const root = demoPack({
    'pack.yaml': `${RECIPE}contracts: {phases: [shop], facts: facts.yaml}\n`,
    'facts.yaml': 'has_oven: {kind: bool}\n',
    ...gatedSkill('buy', '{workflow_phase: shop, profile_facts: [{fact: has_oven, match: is_true}]}'),
    ...gatedSkill('bake', '{profile_facts: [{fact: has_hob, match: is_true}]}'),
  });
  expect(codes(await check(join(root, 'skills/buy')))).toEqual([]);
  expect(codes(await check(join(root, 'skills/bake/SKILL.md')))).toEqual(['applies-when/unknown-fact']);
});

describe('a skill with a predicate must suit a router', () => {
  const [text] = Object.values(gatedSkill('cook', '{always: true}'));

  test.each([
    ['a byte order mark', 'cook', `\ufeff${text}`],
    ['no description', 'cook', text.replace(/description.*\n/, '')],
    ['nothing after the front matter', 'cook', text.replace('\n\nPlan.\n', '')],
    ["another name than its folder's", 'chef', text],
  ])('%s', async (_, name, content) => {
    const result = await check(demoPack({ [`skills/${name}/SKILL.md`]: content }));
    expect(verdicts(result, 'applies-when')).toEqual(['error unloadable']);
  });

  test('outside a pack, the folder is only a warning', async () => {
    expect(codes(await check(folder({ 'SKILL.md': text })))).toEqual(['skill/name-mismatch']);
  });
});

test.each([
  ['a blank first line', `\n${GO}`, ['error invalid']],
  ['no adapter key', '---\nlanguage: go\ndetection: {files: [go.mod]}\n---\n', ['error invalid']],
  ['an empty adapter', '---\nadapter:\n---\n', ['error invalid']],
  ['a page about something else', '---\nadapter: lora\ndetection: none\n---\n', []],
])("in a skill's adapters folder, %s", async (_, page, expected) => {
  const result = await check(demoPack({ 'skills/meals/references/adapters/go.md': page }));
  expect(verdicts(result, 'adapter')).toEqual(expected);
});

test("content lifts a new language in a tie, and leaves the format's own order alone", async () => {
  const tied = (language, pattern) =>
    adapter({ language, detection: { files: ['a'], confidence: 0.9, content_patterns: [{ file: 'a', pattern }] } });
  const five = { 'python.md': tied('python', 'snake'), 'java.md': tied('java', 'bean') };
  const winner = async (adapters) =>
    (await detectAdapter(folder({ a: 'bean' }), { adapters: folder(adapters) })).language;
  expect(await winner(five)).toBe('python');
  expect(await winner({ ...five, 'kotlin.md': tied('kotlin', 'island') })).toBe('python');
  expect(await winner({ ...five, 'kotlin.md': tied('kotlin', 'bean') })).toBe('kotlin');
});

test('a broken adapter is one in a folder of any name', async () => {
  expect(codes(await check(folder({ 'go.md': '---\nadapter: go\n---\n' })))).toEqual(['adapter/invalid']);
});
