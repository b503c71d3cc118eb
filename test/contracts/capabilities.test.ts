import { join } from 'node:path';
import { check } from 'packwright';
import { describe, expect, test } from 'vitest';
import { demoPack, folder, skill } from '../support/trees.js';
import { capability, contract, numbered, verdicts } from './fixtures.js';

const AT = 'capabilities/plan';
const PROTOCOL = { 'protocol.yaml': 'PHASES:\n  1: {id: PH1, value: cook}\n' };
const found = async (files) => verdicts(await check(folder({ ...PROTOCOL, ...files })), 'capability');
const artifacts = (...fields) => capability(AT, { ARTIFACTS: numbered('A', ...fields) });
const extra = (name, text) => ({ ...capability(AT), [`${AT}/schemas/${name}`]: text });
const replacedBy = (id) => ({ deprecated: true, replaced_by: id });

test.each([
  ['a sound capability', capability(AT), []],
  ['empty instructions', { ...capability(AT), [`${AT}/instructions.md`]: '' }, []],
  ['no instructions', { ...capability(AT), [`${AT}/instructions.md`]: null }, ['error structure']],
  ['only a .yml file', { [`${AT}/instructions.md`]: '', [`${AT}/schemas/all.yml`]: 'TRIGGERS:' }, ['error structure']],
  ['an empty schema file', extra('empty.yaml', ''), []],
  ['broken YAML in a file that is not a schema', extra('notes.yml', '['), []],
  ['broken YAML', extra('x.yaml', 'a: ['), ['error invalid-yaml']],
  ['a list as the root', extra('x.yaml', '- a'), ['error invalid-yaml']],
  ['a key twice in one file', extra('x.yaml', 'OTHER:\n  1: a\n  1: b\n'), ['error invalid-yaml']],
  ['a missing group', capability(AT, { VALIDATION: undefined }), ['error missing-group']],
  ['a null group', capability(AT, { VALIDATION: null }), ['warning empty-group']],
  ['a list for a group', extra('x.yaml', 'VALIDATION: [{id: V2}]'), ['warning empty-group']],
  ['a gap in the keys, across files', extra('x.yaml', 'ARTIFACTS: {"7": {id: A7, description: More.}}'), []],
  ['the key 0', extra('x.yaml', 'ARTIFACTS: {0: {id: A0, description: More.}}'), ['error entry-key']],
  ['a word as key', extra('x.yaml', 'ARTIFACTS: {__proto__: {id: A2, description: More.}}'), ['error entry-key']],
  ['a key clash', extra('a.yaml', 'ARTIFACTS: {1: {id: A9}}'), ['error hidden-entry']],
  ['text for an entry', capability(AT, { ARTIFACTS: { 1: 'text' } }), ['error invalid-entry']],
  ['no description', artifacts({ description: undefined }), ['error invalid-entry']],
  ['a null id', artifacts({ id: null }), ['error invalid-entry']],
  ['no priority', capability(AT, { TRIGGERS: numbered('T', {}) }), ['error invalid-entry']],
  [
    'a priority in capitals',
    capability(AT, { TRIGGERS: numbered('T', { priority: 'HIGH' }) }),
    ['error invalid-entry'],
  ],
  [
    'one pattern with no list',
    capability(AT, { TRIGGERS: numbered('T', { priority: 'low', patterns: 'hi' }) }),
    ['warning field-type'],
  ],
  ['a field of its own', artifacts({ path: 'menu.md' }), []],
  ['a repeated id', artifacts({}, { id: 'A1' }), ['error duplicate-id']],
  ['a wrong prefix', artifacts({ id: 'X1' }), ['warning wrong-prefix']],
  ['a chain of replacements', artifacts(replacedBy('A2'), replacedBy('A3'), {}), []],
  ['no replacement', artifacts({ deprecated: true }), ['warning deprecation']],
  ['a replacement in another group', artifacts(replacedBy('T1')), ['warning deprecation']],
  ['an entry that replaces itself', artifacts(replacedBy('A1')), ['warning deprecation-cycle']],
  [
    'a chain into a cycle',
    artifacts(replacedBy('A2'), replacedBy('A3'), replacedBy('A2')),
    ['warning deprecation-cycle'],
  ],
  ['"yes" for true', artifacts({ deprecated: 'yes' }), ['warning field-type']],
  ['a known primitive', artifacts({ phase: ['cook'] }), []],
  ['an unknown primitive in a list', artifacts({ phase: ['cook', 'eat'] }), ['error unknown-primitive']],
  [
    'an unknown primitive in an optional group',
    extra('x.yaml', 'STEPS: {1: {phase: eat}}'),
    ['error unknown-primitive'],
  ],
  ['no protocol', { ...artifacts({ phase: 'eat' }), 'protocol.yaml': null }, ['note no-protocol']],
  ['a broken protocol', { ...artifacts({ phase: 'eat' }), 'protocol.yaml': '[' }, ['error invalid-yaml']],
])('%s', async (_, files, expected) => {
  expect(await found(files)).toEqual(expected);
});

test('a finding names the file, the line and the field', async () => {
  const { findings } = await check(
    folder({ ...PROTOCOL, ...extra('x.yaml', 'ARTIFACTS:\n  2:\n    description: More.\n    id: A1\n') }),
  );
  expect(findings).toMatchObject([
    { path: `${AT}/schemas/x.yaml`, line: 4, message: 'ARTIFACTS[2].id repeats the id of entry 1' },
  ]);
});

describe("a pack's own contract", () => {
  const alias = (name, target) => (data) =>
    data.ROUTE_ALIASES.primary_aliases.push({ alias: name, capability: target });
  const addGroup = (data) => {
    data.REQUIRED_GROUPS.push('RISKS');
    data.GROUP_PREFIXES.RISKS = 'R';
    data.RISKS = numbered('R', {});
  };

  test.each([
    ['the default passes its own rules', () => {}, []],
    ['its own entries name no primitives', (data) => Object.assign(data.VALIDATION[1], { severity: 'error' }), []],
    ['another required group', addGroup, ['error missing-group']],
    [
      'another instruction file',
      (data) => Object.assign(data.DIRECTORY_REQUIREMENTS.instruction_file, { path: 'guide.md' }),
      ['error structure', 'warning unportable-contract'],
    ],
    [
      'other priorities',
      (data) => {
        data.FIELD_RULES.TRIGGERS.priority.allowed_values = ['now'];
        data.TRIGGERS[1].priority = 'now';
      },
      ['error invalid-entry'],
    ],
    ['an entry that breaks its rules', (data) => delete data.TRIGGERS[1].priority, ['error invalid-entry']],
    ['a group that it lacks itself', (data) => delete data.ARTIFACTS, ['error invalid-contract']],
    ['no aliases', (data) => data.ROUTE_ALIASES.primary_aliases.pop(), ['error invalid-contract']],
    ['an alias twice', alias('menu', 'shop'), ['error invalid-contract']],
    ['two aliases for one capability', alias('week', 'plan'), ['error invalid-contract']],
    [
      'aliases before names',
      (data) => Object.assign(data.ROUTE_ALIASES, { canonical_name_precedence: false }),
      ['error invalid-contract'],
    ],
    ['an alias to nothing', alias('buy', 'shop'), ['warning unknown-alias-target']],
  ])('%s', async (_, edit, expected) => {
    expect(await found({ ...capability(AT), ...contract(edit) })).toEqual(expected);
  });

  test('can make an unresolved replacement an error', async () => {
    const strict = contract((data) =>
      Object.assign(data.ENTRY_REQUIREMENTS.deprecation, { unresolved_replacement_severity: 'error' }),
    );
    expect(await found({ ...artifacts({ deprecated: true }), ...strict })).toEqual(['error deprecation']);
  });
});

describe('discovery', () => {
  const faulty = { ...PROTOCOL, ...artifacts({ phase: 'eat' }) };
  const inSkill = Object.fromEntries(Object.entries(faulty).map(([path, text]) => [`meals/${path}`, text]));

  test.each([
    ['a pack', () => demoPack(faulty)],
    ['a folder that holds capabilities/', () => folder(faulty)],
    ['the capabilities folder', () => join(folder(faulty), 'capabilities')],
    ['one capability', () => join(folder(faulty), AT)],
    ['one skill', () => join(folder({ ...inSkill, 'meals/SKILL.md': skill('meals') }), 'meals')],
    ['a folder of skills', () => folder({ ...inSkill, 'meals/SKILL.md': skill('meals') })],
    [
      'a parent that is also named capabilities',
      () =>
        join(
          folder({ ...PROTOCOL, ...capability(`capabilities/${AT}`, { ARTIFACTS: numbered('A', { phase: 'eat' }) }) }),
          'capabilities',
        ),
    ],
  ])('finds them and their protocol in %s', async (_, make) => {
    const result = await check(make());
    expect(result.findings.filter(({ severity }) => severity === 'error').map(({ code }) => code)).toEqual([
      'capability/unknown-primitive',
    ]);
  });

  test('every folder beside a capability is one', async () => {
    expect(await found({ ...capability(AT), 'capabilities/shop/notes.md': '' })).toEqual([
      'error structure',
      'error structure',
    ]);
  });

  test.each([
    ["a skill's notes", { 'SKILL.md': skill('meals'), 'capabilities/vision/notes.md': '' }],
    ['a category of skills', { 'capabilities/meals/SKILL.md': skill('meals') }],
    ["an app's permissions", { 'meals/SKILL.md': skill('meals'), 'meals/app/capabilities/desktop/main.json': '{}' }],
    [
      "a skill's own schemas",
      { 'SKILL.md': skill('meals'), 'instructions.md': '', 'schemas/menu.yaml': 'type: object' },
    ],
  ])('leaves %s alone', async (_, files) => {
    expect(await found(files)).toEqual([]);
  });
});
