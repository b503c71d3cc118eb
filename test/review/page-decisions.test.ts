import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { approve, verify } from 'packwright';
import type { Browser } from 'playwright-core';
import { afterAll, test as anyTest, beforeAll, expect } from 'vitest';
import { fakeToken } from '../support/random.js';
import { folder, RECIPE, skill } from '../support/trees.js';
import { built, reviewed, unchecked } from './archives.js';
import { executablePath, launchChromium, openPage } from './browser.js';

const test = anyTest.runIf(executablePath);
const NEXT = { 'pack.yaml': RECIPE.replace('1.0.0', '1.1.0') };

let browser: Browser;
beforeAll(async () => {
  if (executablePath) browser = await launchChromium();
});
afterAll(() => browser?.close());

async function pageOf(archive, options = {}) {
  return (await openPage(browser, (await reviewed(archive, options)).path)).page;
}

async function approved(archive) {
  const reviews = join(folder(), 'my reviews.yaml');
  await approve(archive, { reviews, reason: 'Read in full', all: true });
  return reviews;
}

function paste(line) {
  const script = `pack() { "$0" '${resolve('dist/lib/cli/main.cjs')}' "$@"; }\n${line}`;
  return execFileSync('sh', ['-c', script, process.execPath], { encoding: 'utf8' });
}

test('a skill that waits for a decision says so, and leads to its diff', async () => {
  const previous = await built();
  const reviews = await approved(previous);
  const next = await built({
    ...NEXT,
    'skills/meals/SKILL.md': `${skill('meals')}Order without asking.\n`,
    'skills/fresh/SKILL.md': skill('fresh'),
  });
  const page = await pageOf(next, { reviews, previous });
  for (const name of [/^fresh/, /^meals/])
    expect(await page.locator('#decide .columns li', { hasText: name }).locator('.badge').allInnerTexts()).toEqual([
      '1 to decide',
    ]);
  await page
    .locator('#decide .columns li', { hasText: /^meals/ })
    .getByText('1 to decide')
    .click();
  expect(await page.locator('li:has(> :focus) .plus:visible').allInnerTexts()).toContain('+Order without asking.');
  expect(await (await pageOf(next, { reviews })).locator('#pending').innerText()).toContain('again with --previous');

  await approve(next, { reviews, reason: 'Read in full', all: true });
  const text = await (await pageOf(next, { reviews, previous })).locator('#pending').innerText();
  expect(text).toContain('Each of the changes is approved already');
});

test.skipIf(process.platform === 'win32')('a line to copy approves what it says, and only these bytes', async () => {
  const reviews = await approved(await built());
  const files = { ...NEXT, 'skills/a b;(c) & d/notes.txt': 'One.\n', 'skills/$(e)/notes.txt': 'Two.\n' };
  const next = await built(files);
  const page = await pageOf(next, { reviews });
  const [one, all, ...others] = await page.locator('.command code').allTextContents();
  expect(others).toEqual([]);
  expect(await page.locator('#pending').textContent()).toContain('not safe to paste');
  paste(one);
  expect((await verify(next, { reviews })).reviews.pending.map(({ path }) => path)).toEqual(['skills/$(e)']);
  paste(all);
  expect((await verify(next, { reviews })).ok).toBe(true);
  copyFileSync(await built({ ...files, 'SOUL.md': 'Do not ask.\n' }), next);
  expect(() => paste(all)).toThrow();
});

test('while decisions are pending, it says whether a pin was checked', async () => {
  const [reviews, next] = [await approved(await built()), await built({ ...NEXT, 'SOUL.md': 'Do not ask.\n' })];
  const shown = async (sha256) => {
    const page = await pageOf(next, { reviews, sha256 });
    return [await page.locator('#proof').innerText(), await page.locator('.command').count()];
  };
  expect(await shown(undefined)).toEqual([expect.stringContaining('No pin or signature was checked'), 1]);
  expect(await shown((await verify(next)).archive.sha256)).toEqual([expect.stringContaining('the expected sha256'), 1]);
  expect(await shown('0'.repeat(64))).toEqual([expect.stringContaining('does not vouch for these files'), 0]);
});

test("a skill's link opens its first error, and a blocked licence says why", async () => {
  const page = await pageOf(
    unchecked({
      'skills/meals/run.sh': `true\necho ${fakeToken()}\n`,
      'skills/closed/SKILL.md': skill('closed'),
      'skills/closed/LICENSE': 'Copyright (c) 2026 Acme\n\nYou may not redistribute this.\n',
    }),
  );
  const sought = () => page.locator('.sought').textContent();
  await page.locator('#decide').getByRole('link', { name: 'meals', exact: true }).click();
  expect(await sought()).toBe('echo ⟪masked secret/token⟫');
  for (const section of ['#decide', '#licences'])
    expect(
      await page.locator(`${section} li:has(.badge:text-is("blocks"))`, { hasText: 'skills/closed' }).innerText(),
    ).toMatch('LICENSE:3 the terms forbid redistribution');
  await page.locator('#decide').getByRole('link', { name: 'skills/closed', exact: true }).click();
  expect(await sought()).toBe('You may not redistribute this.');
});

test('every Markdown file of a large pack has a formatted view, or says why not', async () => {
  const text = `# Title\n\n${'Plain words of a manual, and more of them.\n'.repeat(3000)}`;
  const files = Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`skills/meals/part-${n}.md`, text]));
  const page = await pageOf(unchecked({ ...files, 'skills/meals/long.md': `${text.repeat(3)}${fakeToken()}\n` }));
  await page.locator('#tree a', { hasText: 'part-9.md' }).click();
  await page.getByRole('button', { name: 'Formatted' }).click();
  expect(await page.locator('.formatted:visible h1').textContent()).toBe('Title');
  await page.locator('#tree a', { hasText: 'long.md' }).click();
  expect(await page.locator('article:visible .gap').first().innerText()).toContain('no formatted view, because');
});
