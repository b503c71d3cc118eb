import { check } from 'packwright';
import { expect, test } from 'vitest';
import { codes, packJson } from '../support/cli.js';
import { demoPack, folder } from '../support/trees.js';
import { FULL_RECORD, RELEASE_FILES, skills } from './support.js';

async function componentFindings(files) {
  const { findings } = await check(folder({ ...RELEASE_FILES, ...files }));
  return findings
    .filter(({ code }) => code.startsWith('component/'))
    .map(({ severity, code }) => `${severity} ${code.slice(10)}`);
}

const edited = (from, to) => ({ 'agents/release-panel.md': `---\n${FULL_RECORD.replace(from, to)}---\n` });
const skillWith = (frontMatter) => skills({ tea: { description: 'Use when brewing.', ...frontMatter } });

test.each([
  ['a full record', {}],
  ["an author's own field", edited('  urgency:', '  x-urgency:')],
  ['a record beside a skill', { 'skills/notes/component.yaml': 'component: {id: notes, status: beta}' }],
  ['a record under metadata', skillWith({ metadata: { component: { id: 'tea', type: 'skill' } } })],
  [
    "another tool's component key",
    {
      'chart/values.yaml': 'component: {id: web, type: service}',
      ...skillWith({ component: 'Button', triggers: ['tea'] }),
    },
  ],
  ['a template that is not YAML', { 'chart/component.yaml': '{{ if x }}\n  component: {{ y }}\n{{ end }}' }],
  ['an example inside a skill', { 'skills/notes/references/component.yaml': 'component: {id: x, type: nonsense}' }],
])('%s passes', async (_, files) => expect(await componentFindings(files)).toEqual([]));

test.each([
  ['an unknown type', edited('type: agent', 'type: robot'), 'error invalid-record'],
  ['confidence over 1', edited('0.9', '9'), 'error invalid-record'],
  ['a nameless input', edited('name: candidate, ', ''), 'error invalid-record'],
  ['a list where a mapping belongs', edited(/agent_extensions.*/, 'agent_extensions: [a]'), 'error invalid-record'],
  ['broken YAML', { 'component.yaml': 'component:\n  id: [' }, 'error invalid-record'],
  ['a lone record with no type', { 'x.component.yaml': 'component: {id: x}' }, 'error invalid-record'],
  [
    'a bad record under metadata',
    skillWith({ metadata: { component: { id: 'tea', status: 'fine' } } }),
    'error invalid-record',
  ],
  [
    'sections with no component key',
    skillWith({ triggers: { use_when: ['a'], urgency: 'now' } }),
    'warning invalid-record',
  ],
  ['a misspelt field', edited('avoid_when', 'avoid_wen'), 'warning unknown-field'],
  ['a skill under another id', skillWith({ component: { id: 'coffee' } }), 'error id-mismatch'],
  ['a path to nothing', edited('path: agents/', 'path: gone/'), 'warning missing-file'],
  ['an id used twice', { 'agents/old/release-panel.md': 'Old.' }, 'warning duplicate-id'],
  ['a relationship to nothing', { 'commands/ship.md': null }, 'warning dangling-relationship'],
])('%s', async (_, files, expected) => expect(await componentFindings(files)).toEqual([expected]));

test('build refuses a bad record, and verify repeats its warnings from the archive', () => {
  const out = folder();
  const refused = packJson(['build', demoPack({ ...RELEASE_FILES, ...edited('high', 'huge') }), '--out', out]);
  expect(refused.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    {
      path: 'agents/release-panel.md',
      line: 20,
      message: 'triggers.complexity must be one of low, medium, high, enterprise',
    },
  ]);
  const built = packJson(['build', demoPack({ ...RELEASE_FILES, 'commands/ship.md': null }), '--out', out]);
  expect(codes(packJson(['verify', built.archive.path]))).toContain('component/dangling-relationship');
});
