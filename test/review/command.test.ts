import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, waive } from 'packwright';
import { expect, test } from 'vitest';
import { pack, packJson } from '../support/cli.js';
import { fakeToken } from '../support/random.js';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';
import { built, reviewed } from './archives.js';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

test('writes the same page for the same archive, beside it by default', async () => {
  const archive = await built();
  const { status, page } = packJson(['review', archive]);
  expect([status, page.path]).toEqual([0, archive.replace('.tgz', '.review.html')]);
  const html = readFileSync(page.path, 'utf8');
  for (const fact of [
    'self-consistent only',
    sha256(readFileSync(archive)),
    sha256(skill('meals')),
    'List seven dinners.',
  ])
    expect(html).toContain(fact);
  expect(html).not.toContain(process.env.PACK_TEST_SCRATCH);
  expect((await reviewed(archive, { out: join(folder(), 'new/page.html') })).html).toBe(html);
});

test('a folder that was taken on trust is named, and others have no such note', async () => {
  const { archive, thirdParty } = await build('sitebase', { out: folder() });
  const { html } = await reviewed(archive.path);
  expect(html).toContain('1 folder on trust');
  expect(html).toContain(`>${thirdParty[0].path}</a>`);
  expect(html).toContain("said to be upstream's");
  expect((await reviewed(await built())).html).not.toContain('on trust');
});

test('a folder of skills is called a folder, on the page and in the terminal', () => {
  const [root, out] = [folder({ 'meals/SKILL.md': skill('meals') }), join(folder(), 'page.html')];
  const { stdout } = pack(['review', root, '--foreign', '--out', out]);
  expect(stdout).toMatch(/^ {2}folder .* 1 file, \d+ B once packed$/m);
  expect(stdout).not.toMatch(/\barchive\b/);
  expect(readFileSync(out, 'utf8')).toContain('<dt>Folder</dt>');
  expect(readFileSync(out, 'utf8')).not.toContain('>Archive<');
});

test("a reviewer's decision is called approved, and the author's waiver is still called waived", async () => {
  const root = demoPack({ 'skills/meals/a.md': `Use ${fakeToken()}.\n`, 'skills/meals/b.md': 'See [it](gone.md).\n' });
  await waive(root, { at: ['skills/meals/a.md'], reason: 'A sample' });
  const { archive } = await build(root, { out: folder() });
  const flags = ['--reviews', join(folder(), 'reviews.yaml'), '--accept-waivers'];
  pack(['approve', archive.path, ...flags, '--all', '--reason', 'Read it']);
  const { stdout } = pack(['review', archive.path, ...flags]);
  expect(stdout).toMatch(
    /^waived secret\/\S+ skills\/meals\/a\.md.*A sample\napproved \S+ skills\/meals\/b\.md.*Read it$/m,
  );
  expect(stdout).toContain('1 approved, 1 waived)');
  const { page, waived } = packJson(['review', archive.path, ...flags]);
  expect(Object.keys(waived[1])).toEqual(Object.keys(waived[0]));
  for (const label of ['>1 approved<', '>1 waived<']) expect(readFileSync(page.path, 'utf8')).toContain(label);
});

test("verify's flags count: a wrong pin fails, and the page is still written", async () => {
  const { status, page } = packJson(['review', await built(), '--sha256', '0'.repeat(64)]);
  expect(status).toBe(1);
  expect(readFileSync(page.path, 'utf8')).toContain('<h1>Not verified');
});

test('a damaged archive gets a page that claims no check', async () => {
  const archive = await built();
  writeFileSync(archive, readFileSync(archive).subarray(0, 400));
  const { result, html } = await reviewed(archive);
  expect(result.ok).toBe(false);
  expect(html).toContain('not checked');
  expect(html).not.toContain('no problems');
});

test('a waiver shows with its reason, as the error that it hides until it is accepted', async () => {
  const root = demoPack({ 'skills/meals/sample.txt': fakeToken() });
  pack(['waive', root, '--all', '--rule', 'secret', '--reason', 'a made-up sample']);
  const { archive } = packJson(['build', root, '--out', folder()]);
  const [refused, accepted] = [await reviewed(archive.path), await reviewed(archive.path, { acceptWaivers: true })];
  expect([refused.result.ok, accepted.result.ok]).toEqual([false, true]);
  expect(refused.html).toMatch(/class="remark error".*a made-up sample/s);
  expect(accepted.html).toMatch(/class="remark waived".*<q>a made-up sample<\/q>/s);
  expect(accepted.html).not.toContain(fakeToken());
});

test('--previous shows the summary, the bump and the diff', async () => {
  const next = await built({
    'pack.yaml': RECIPE.replace('1.0.0', '1.1.0'),
    'skills/meals/SKILL.md': skill('meals', 'List five dinners.'),
    'skills/meals/scripts/shop.sh': '#!/bin/sh\n',
  });
  const { html } = await reviewed(next, { previous: await built() });
  for (const text of [
    'Changes since 1.0.0',
    'Behaviour changed since 1.0.0',
    '<strong>minor</strong>',
    '-List seven dinners.\n+List five dinners.',
  ])
    expect(html).toContain(text);
});

test('what it cannot do is exit 2, and the archive is never overwritten', async () => {
  const archive = await built();
  const before = readFileSync(archive);
  const junk = join(folder({ 'x.tgz': 'junk' }), 'x.tgz');
  for (const args of [
    ['nothing.tgz'],
    [archive, '--out', archive],
    [archive, '--out', folder()],
    [archive, '--previous', junk],
  ])
    expect(pack(['review', ...args])).toMatchObject({ status: 2, stdout: '' });
  expect(readFileSync(archive).equals(before)).toBe(true);
});
