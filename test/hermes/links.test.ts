import { check } from 'packwright';
import { expect, test } from 'vitest';
import { demoPack, RECIPE, skill } from '../support/trees.js';
import { labels } from './support.js';

async function linking(body, files = {}) {
  const root = demoPack({
    'pack.yaml': `${RECIPE}exclude: ["**/draft.*"]\n`,
    'skills/meals/SKILL.md': skill('meals', body),
    'skills/meals/references/soups and stews.md': 'Text.',
    'skills/meals/references/guide.md': 'Text.',
    'skills/meals/references/draft.md': 'Text.',
    'skills/meals/scripts/draft.py': 'print(1)',
    ...files,
  });
  return (await check(root)).findings.filter(({ code }) => code.startsWith('skill/'));
}

test.each([
  '[a](references/guide.md#top "Guide") and [b](./references/guide.md?raw)',
  '[a](references/soups%20and%20stews.md) and [b](<references/soups and stews.md>)',
  '[a](../../SOUL.md) and [b](${HERMES_SKILL_DIR}/references/guide.md)',
  '[a](https://example.com/x.md), [b](#top), [c](/docs/x.md), [d](url), [e]({name}.md)',
  '`[a](gone.md)`\n\n````md\n```\n[a](gone.md)\n```\n````',
  'Write `assets/logo.png` in the project, and read `references/*.md`.',
])('passes %j', async (body) => expect(await linking(body)).toEqual([]));

test.each([
  ['[a](references/missing.md)', 'warning skill/broken-link'],
  ['```\ncode\n```\n![a](gone.png)', 'warning skill/broken-link'],
  ['[a]: references/missing.md', 'warning skill/broken-link'],
  ['Read `references/missing.md`.', 'warning skill/broken-link'],
  ['[a](../../../outside.md)', 'warning skill/broken-link'],
  ['[a](references/)', 'note skill/folder-link'],
  ['[a](references/draft.md)', 'error skill/link-not-shipped'],
  ['```sh\npython scripts/draft.py\n```', 'error skill/link-not-shipped'],
])('%j is a %s', async (body, expected) => expect(labels(await linking(body))).toEqual([expected]));

test('letter case counts, and the real name is given', async () => {
  expect(await linking('See [a](references/Guide.md).')).toMatchObject([
    { line: 8, column: 9, message: expect.stringContaining('skills/meals/references/guide.md') },
  ]);
});

test('supporting files are checked, but not templates', async () => {
  const text = '[a](gone.md) [b](../SKILL.md) [c](references/guide.md)';
  const found = await linking('Text.', { 'skills/meals/references/a.md': text, 'skills/meals/templates/a.md': text });
  expect(found).toMatchObject([{ code: 'skill/broken-link', path: 'skills/meals/references/a.md' }]);
});

test('vendored files are spared', async () => {
  const vendor = 'vendor:\n  - {path: skills/meals/references/book, type: record, source: A book, license: MIT}\n';
  const files = { 'pack.yaml': RECIPE + vendor, 'skills/meals/references/book/a.md': '[a](gone.md)' };
  expect(await linking('Text.', files)).toEqual([]);
  expect(await linking('Text.', { ...files, 'pack.yaml': RECIPE })).toHaveLength(1);
});
