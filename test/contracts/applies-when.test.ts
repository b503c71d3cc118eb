import { join } from 'node:path';
import { check, selectSkills } from 'packwright';
import { describe, expect, test } from 'vitest';
import { pack, packJson } from '../support/cli.js';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';
import { gatedSkill, verdicts } from './fixtures.js';

const REGISTRY = {
  vegan: { kind: 'bool' },
  guests: { kind: 'scalar' },
  budget: { kind: 'enum_scalar', values: ['low', 'high'] },
  allergies: { kind: 'collection', values: ['nuts', 'milk'] },
  'kitchen.oven': { kind: 'bool' },
};
const SCHEMA = {
  type: 'object',
  properties: {
    vegan: { type: ['boolean', 'null'] },
    guests: { type: 'integer' },
    budget: { anyOf: [{ $ref: '#/$defs/Budget' }, { type: 'null' }] },
    allergies: { type: 'array', items: { oneOf: [{ const: 'nuts' }, { const: 'milk' }] } },
    kitchen: { allOf: [{ $ref: '#/$defs/Kitchen' }] },
  },
  $defs: { Budget: { type: 'string', enum: ['low', 'high'] }, Kitchen: { properties: { oven: { type: 'boolean' } } } },
};
const file = (name, data) => join(folder({ [name]: typeof data === 'string' ? data : JSON.stringify(data) }), name);
const fact = (fields) => `{profile_facts: [{fact: ${fields}}]}`;
const found = async (files, registry = REGISTRY) =>
  verdicts(await check(folder(files), { facts: file('facts.json', registry) }), 'applies-when');

test.each([
  ['null', []],
  ['{always: true}', []],
  ['{always: "true", profile_facts: []}', []],
  ['{always: false, workflow_phase: export, temporal_trigger: annual_window}', []],
  ['{}', ['error invalid']],
  ['when hungry', ['error invalid']],
  ['{always: false}', ['error invalid']],
  ['{always: maybe}', ['error invalid']],
  ['{always: true, workflow_phase: export}', ['error invalid']],
  ['{profile_match: any, workflow_phase: export}', ['error invalid']],
  ['{profile_facts: null, workflow_phase: export}', ['error invalid']],
  ['{workflow_phase: [export]}', ['error invalid']],
  ['{workflow_phase: export, phase: export}', ['error invalid']],
  ['{workflow_phase: EXPORT}', ['error unknown-value']],
  ['{temporal_trigger: someday}', ['error unknown-value']],
  [fact('guests'), ['error invalid']],
  [fact('guests, match: equals'), ['error invalid']],
  [fact('guests, match: equals, values: [2]'), ['error invalid']],
  [fact('guests, match: equals, values: [no]'), ['error invalid']],
  [fact('guests, match: equals, values: ["no"]'), []],
  [fact('guests, match: present, values: [two]'), ['error invalid']],
])('applies_when: %s', async (predicate, expected) => {
  expect(await found(gatedSkill('meals', predicate))).toEqual(expected);
});

describe.each([
  ['a registry', REGISTRY],
  ['a JSON Schema', SCHEMA],
])('against %s', (_, registry) => {
  test.each([
    ['vegan, match: is_false', []],
    ['kitchen.oven, match: is_true', []],
    ['guests, match: equals, values: ["2"]', []],
    ['budget, match: equals, values: [low]', []],
    ['allergies, match: contains, values: [nuts]', []],
    ['allergies, match: absent, values: []', []],
    ['kitchen, match: present', ['error unknown-fact']],
    ['constructor, match: present', ['error unknown-fact']],
    ['guests, match: is_true', ['error wrong-match']],
    ['vegan, match: equals, values: ["true"]', ['error wrong-match']],
    ['allergies, match: equals, values: [nuts]', ['error wrong-match']],
    ['budget, match: contains, values: [low]', ['error wrong-match']],
    ['budget, match: equals, values: [LOW]', ['error unknown-value']],
    ['allergies, match: contains, values: [nuts, eggs]', ['error unknown-value']],
  ])('%s', async (fields, expected) => {
    expect(await found(gatedSkill('meals', fact(fields)), registry)).toEqual(expected);
  });
});

const doubling = Object.fromEntries(
  Array.from({ length: 30 }, (_, level) => [`n${level}`, { anyOf: Array(2).fill({ $ref: `#/$defs/n${level + 1}` }) }]),
);

test.each([
  ['broken JSON', '{'],
  ['an unknown kind', { vegan: { kind: 'flag' } }],
  ['an enum with no values', { budget: { kind: 'enum_scalar' } }],
  ['a reference to another file', { properties: { a: { $ref: 'other.json' } } }],
  ['a reference to itself', { properties: { a: { $ref: '#/properties/a' } } }],
  [
    'references that double',
    { properties: { a: { $ref: '#/$defs/n15' } }, $defs: { ...doubling, n30: { enum: Array(99).fill('a') } } },
  ],
])('a registry with %s is refused', async (_, registry) => {
  expect(await found(gatedSkill('meals', '{always: true}'), registry)).toEqual(['error invalid-registry']);
});

test('without a registry, facts are passed over with a note', async () => {
  const result = await check(folder(gatedSkill('meals', fact('anything, match: present'))));
  expect(verdicts(result, 'applies-when')).toEqual(['note no-registry']);
});

test('under a registry, a skill that a router could not load fails', async () => {
  expect(await found({ 'meals/SKILL.md': `\ufeff${skill('meals')}` })).toEqual(['error unloadable']);
  expect(await found({ 'meals/SKILL.md': '---\nname: meals\n---\nPlan.' })).toEqual(['error unloadable']);
  expect(await found({ 'meals/SKILL.md': skill('meals').replaceAll('\n', '\r\n') })).toEqual([]);
});

test.each([
  ['{}', {}, []],
  ['{coverage: true}', {}, ['error missing']],
  ['{coverage: true}', gatedSkill('meals', '{always: true}'), []],
  ['{phases: [cook]}', gatedSkill('meals', '{workflow_phase: cook}'), []],
  ['{phases: [cook]}', gatedSkill('meals', '{workflow_phase: export}'), ['error unknown-value']],
  ['{triggers: [payday]}', gatedSkill('meals', '{temporal_trigger: payday}'), []],
  ['{facts: facts.yaml}', {}, ['error invalid-registry']],
  [
    '{facts: facts.yaml}',
    { 'facts.yaml': 'vegan: {kind: bool}', ...gatedSkill('meals', fact('vegn, match: is_true')) },
    ['error unknown-fact'],
  ],
])('a pack with contracts: %s', async (settings, files, expected) => {
  const root = demoPack({ 'pack.yaml': `${RECIPE}contracts: ${settings}\n`, ...files });
  expect(verdicts(await check(root), 'applies-when')).toEqual(expected);
});

describe('select', () => {
  const both = '[{fact: vegan, match: is_true}, {fact: guests, match: present}]';
  const mixed =
    '{profile_facts: [{fact: vegan, match: is_true}], workflow_phase: export, temporal_trigger: annual_window}';
  const select = (files, profile, options = {}) =>
    selectSkills(folder(files), { profile: file('profile.json', profile), ...options });

  test.each([
    ['{always: true}', {}, {}, true],
    ['null', {}, {}, false],
    [fact('vegan, match: present'), { vegan: false }, {}, true],
    [fact('guests, match: present'), { guests: '' }, {}, true],
    [fact('allergies, match: present'), { allergies: [] }, {}, false],
    [fact('toString, match: present'), {}, {}, false],
    [fact('guests, match: absent'), { guests: null }, {}, true],
    [fact('vegan, match: is_false'), {}, {}, false],
    [fact('vegan, match: is_false'), { vegan: false }, {}, true],
    [fact('vegan, match: is_true'), { vegan: 'true' }, {}, false],
    [fact('kitchen.oven, match: is_true'), { kitchen: { oven: true } }, {}, true],
    [fact('kitchen.oven, match: is_true'), { 'kitchen.oven': true }, {}, true],
    [fact('guests, match: equals, values: ["1", "2"]'), { guests: 2 }, {}, true],
    [fact('budget, match: equals, values: [low]'), { budget: 'LOW' }, {}, false],
    [fact('allergies, match: contains, values: [nuts, eggs]'), { allergies: ['milk', 'nuts'] }, {}, true],
    [fact('allergies, match: contains, values: [nuts]'), { allergies: 'peanuts' }, {}, false],
    [`{profile_facts: ${both}}`, { vegan: true }, {}, false],
    [`{profile_facts: ${both}, profile_match: any}`, { vegan: true }, {}, true],
    [mixed, { vegan: true }, { phase: 'export', triggers: ['activity_end', 'annual_window'] }, true],
    [mixed, { vegan: true }, { phase: 'export' }, false],
    [mixed, { vegan: true }, { triggers: ['annual_window'] }, false],
    [mixed, {}, { phase: 'export', triggers: ['annual_window'] }, false],
  ])('%s with %j and %j', async (predicate, profile, options, selected) => {
    const result = await select(gatedSkill('meals', predicate), profile, options);
    expect(result).toMatchObject({ ok: true, skills: selected ? ['meals'] : [] });
  });

  test('says why, from a YAML profile, without quoting it', () => {
    const root = folder({
      ...gatedSkill('meals', mixed),
      ...gatedSkill('party', fact('guests, match: equals, values: ["9"]')),
    });
    const profile = file('profile.yaml', 'vegan: true\nguests: private words\n');
    const result = packJson(['select', root, '--profile', profile, '--phase', 'export', '--trigger', 'annual_window']);
    expect(result.decisions).toMatchObject([
      {
        name: 'meals',
        selected: true,
        reasons: ['vegan is true', 'the phase is export', 'annual_window is triggered'],
      },
      { name: 'party', selected: false, reasons: ['guests is not 9'] },
    ]);
  });

  test('warns of slips in the profile', async () => {
    const options = { facts: file('facts.json', REGISTRY) };
    const skills = gatedSkill('meals', '{always: true}');
    const slips = { vegn: true, budget: 'huge', allergies: 'nuts', kitchen: { oven: 1 } };
    expect(verdicts(await select(skills, slips, options), 'applies-when')).toEqual(Array(4).fill('warning profile'));
    expect((await select(skills, { vegan: null, kitchen: { oven: true } }, options)).findings).toEqual([]);
  });

  test.each(['{always: true, workflow_phase: export}', '{always: ['])(
    'fails on %s, and still judges the others',
    async (predicate) => {
      const result = await select({ ...gatedSkill('bad', predicate), ...gatedSkill('good', '{always: true}') }, {});
      expect(result).toMatchObject({ ok: false, skills: ['good'] });
    },
  );

  test('cannot run with an unknown phase or a broken profile', () => {
    const root = folder(gatedSkill('meals', '{always: true}'));
    const run = (profile, ...flags) => pack(['select', root, '--profile', file('p.json', profile), ...flags]);
    expect(run('{}', '--phase', 'exprt')).toMatchObject({ status: 2, stderr: expect.stringContaining('export') });
    expect(run('{\n"a": [1,]}')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('p.json:2: not valid JSON'),
    });
  });
});
