import { join } from 'node:path';
import { build } from 'packwright';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { text } from '../license/texts.ts';
import { extracted } from '../support/builds.ts';
import { codes } from '../support/cli.ts';
import { folder } from '../support/trees.ts';
import { copied, read } from './support.ts';

const THEIRS = text('ISC', 'Orchard Works').replace(/^(?:Copyright.*\n)+/m, 'Copyright (c) 2024 Orchard Works\n');
const NOTICE = 'Meals\nCopyright 2024 Orchard Works\n';

async function shipped(files, options = {}) {
  const { root } = await copied(files, options);
  const built = await build(root, { out: folder() });
  expect(codes(built, 'error')).toEqual([]);
  return { recipe: parse(read(root, 'pack.yaml')), files: extracted(built.archive.path, 'chef') };
}

test.each(['LICENSE', 'LICENSE.md', 'COPYING'])(
  'their %s ships, and gives the licence and copyright holder',
  async (name) => {
    const { recipe, files } = await shipped({ [name]: THEIRS });
    expect(recipe).toMatchObject({ license: 'ISC', authors: ['Orchard Works'] });
    expect(read(files, name)).toBe(THEIRS);
  },
);

test('every notice above a skill ships, whoever the authors are', async () => {
  const legal = { LICENSE: text('Apache-2.0'), NOTICE, 'THIRD_PARTY_NOTICES.md': NOTICE, 'skills/food/NOTICE': NOTICE };
  const { recipe, files } = await shipped(legal, { author: ['Jo Smith'] });
  expect(recipe).toMatchObject({ license: 'Apache-2.0', authors: ['Jo Smith'] });
  for (const [path, content] of Object.entries(legal)) expect(read(files, path)).toBe(content);
});

test("a distribution's author stays a copyright holder if no text names one", async () => {
  const manifest = 'name: theirs\nauthor: Orchard Works\nlicense: BSD-3-Clause\n';
  const { recipe, files } = await shipped({ 'distribution.yaml': manifest }, { author: ['Jo Smith'] });
  expect(recipe.license).toBe('BSD-3-Clause');
  expect(read(files, 'LICENSE')).toContain('Orchard Works, Jo Smith');
});

test.each([
  ['another licence', { LICENSE: THEIRS }, { license: 'Apache-2.0' }],
  ['terms of their own', { LICENSE: 'Copyright 2024 Orchard Works. You may look, and nothing else.\n' }, {}],
  ['a proprietary distribution', { 'distribution.yaml': 'name: theirs\nlicense: Proprietary\n' }, {}],
])('%s is never replaced by the default', async (_, files, options) => {
  const { root, result } = await copied(files, options);
  expect(codes(result, 'error').join()).toMatch(/license/);
  expect((await build(root, { out: join(folder(), 'out') })).ok).toBe(false);
});
