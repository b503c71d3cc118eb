import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { approve, build, review } from 'packwright';
import { expect, test } from 'vitest';
import { codes, pack, packJson } from '../support/cli.js';
import { fakeToken } from '../support/random.js';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';

async function reviewedSource(root, options = {}) {
  const result = await review(root, { out: join(folder(), 'page.html'), ...options });
  return { result, html: readFileSync(result.page.path, 'utf8') };
}

test('a source shows the files, behaviour and sha256 of the archive that it builds', async () => {
  const root = demoPack({ 'skills/meals/scripts/shop.py': 'import os\nprint(os.getenv("SHOP_URL"))\n' });
  const { result, html } = await reviewedSource(root);
  const { archive, behaviour } = await build(root, { out: folder() });
  expect(result).toMatchObject({ ok: true, isSource: true, basis: [], behaviour });
  expect(result.archive).toMatchObject({ sha256: archive.sha256, files: archive.files });
  expect(html).toContain('<h1>Would verify');
  expect((await reviewedSource(archive.path)).result.isSource).toBe(false);
});

test('a Hermes distribution is a source, unless it is called foreign', async () => {
  const root = folder({
    'distribution.yaml':
      'name: helper\nversion: 1.0.0\ndescription: Plans meals.\nauthor: The Demo authors\nlicense: MIT\n',
    'SOUL.md': 'You plan meals.\n',
    'skills/meals/SKILL.md': skill('meals'),
  });
  expect((await reviewedSource(root)).result).toMatchObject({ isSource: true, name: 'helper', version: '1.0.0' });
  expect((await reviewedSource(root, { foreign: true })).result.isSource).toBe(false);
});

test('a source that would not build gets a page, with its secret masked', async () => {
  const { result, html } = await reviewedSource(demoPack({ 'skills/meals/notes.txt': `Use ${fakeToken()} here.\n` }));
  expect([result.ok, codes(result, 'error')]).toEqual([false, ['secret/token']]);
  expect(html).toContain('Use ⟪masked secret/token⟫ here.');
  expect(html + JSON.stringify(result)).not.toContain(fakeToken());
});

test('a recipe that cannot be read gets a page that claims no check', async () => {
  const { result, html } = await reviewedSource(demoPack({ 'pack.yaml': 'name: [' }));
  expect(codes(result, 'error')).toEqual(['source/invalid-recipe']);
  expect(html).toContain('<h1>Would not verify');
  expect(html).not.toMatch(/no problems|once built/);
});

test("the author's waivers count no more than they will for a reviewer", async () => {
  const root = demoPack({ 'skills/meals/sample.txt': fakeToken() });
  pack(['waive', root, '--all', '--rule', 'secret', '--reason', 'a made-up sample']);
  expect((await reviewedSource(root)).result.ok).toBe(false);
  expect((await reviewedSource(root, { acceptWaivers: true })).result.ok).toBe(true);
});

test('the page goes to dist/, and does not ship from there or from inside a skill', async () => {
  const root = demoPack();
  const before = await build(root, { out: folder() });
  const { page } = packJson(['review', '../..'], { cwd: join(root, 'skills/meals') });
  expect(page.path).toBe(join(root, 'dist/demo-1.0.0.review.html'));
  await review(root, { out: join(root, 'skills/meals/page.html') });
  expect((await build(root, { out: folder() })).archive.sha256).toBe(before.archive.sha256);
});

test('with a reviews file, the page lists only what is new since the approval', async () => {
  const [reviews, old] = [join(folder(), 'reviews.yaml'), { 'skills/meals/old.sh': '#!/bin/sh\n' }];
  await approve(demoPack(old), { reviews, reason: 'Read in full', all: true });
  expect((await reviewedSource(demoPack(old), { reviews })).html).toContain('Nothing is left to decide.');
  const { html } = await reviewedSource(demoPack({ ...old, 'skills/meals/new.sh': '#!/bin/sh\n' }), { reviews });
  const [pending] = /id="pending".*?<\/div>/s.exec(html);
  expect(pending).toContain('skill meals');
  expect(pending).not.toContain('old.sh');
  expect(html).toContain('Your decision is needed on 1 item.');
});

test('a finding on a folder marks that folder in the tree, and leads into it', async () => {
  const root = demoPack({
    'pack.yaml': `${RECIPE}vendor:\n  - {path: skills/meals/borrowed, type: record, source: 'https://example.com/a', license: MIT}\n`,
    'skills/meals/borrowed/notes.md': 'Notes.\n',
  });
  const { result, html } = await reviewedSource(root);
  expect(result.findings).toContainEqual(expect.objectContaining({ path: 'skills/meals/borrowed', severity: 'error' }));
  expect(html).toContain('borrowed/</span><span class="dot error"');
  expect(html).toContain('on the folder <span class="path">skills/meals/borrowed/');
});
