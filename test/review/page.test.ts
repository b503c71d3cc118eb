import { writeFileSync } from 'node:fs';
import type { Browser } from 'playwright-core';
import { afterAll, test as anyTest, beforeAll, expect } from 'vitest';
import { fakeToken } from '../support/random.js';
import { RECIPE } from '../support/trees.js';
import { built, reviewed, unchecked } from './archives.js';
import { executablePath, launchChromium, openPage } from './browser.js';

const test = anyTest.runIf(executablePath);

let browser: Browser;
beforeAll(async () => {
  if (executablePath) browser = await launchChromium();
});
afterAll(() => browser?.close());

const MARKUP = `</pre></template></title><!--<script>alert(1)</script>"'><img src=x.png onerror=alert(2)>`;
const shownPath = (page) => page.locator('article:visible h3').first().textContent();
const LEAKY = { 'skills/meals/run.sh': `#!/bin/sh\n${'true\n'.repeat(200)}echo ${fakeToken()}\n` };

test('markup in files, names, descriptions and diffs stays text', async () => {
  const name = `"><img src=x onerror=alert(3)>.md`;
  const body = `${MARKUP}\n\n[go](javascript:alert(4)) ![pic](pic.png)\n\n|a|\n|-:|\n|b|\n\n\`\`\`"><b>\nx\n\`\`\`\n`;
  const description = `description: ${JSON.stringify(MARKUP)}`;
  const archives = [
    await built({
      'pack.yaml': RECIPE.replace(/description.*/, description),
      'skills/x/SKILL.md': `---\nname: x\n${description}\n---\nHi.\n`,
      'skills/x/a.md': body,
    }),
    unchecked({ [name]: body, 'page.html': MARKUP, 'logo.svg': '<svg onload="alert(5)"/>' }),
  ];
  for (const archive of archives) {
    const { page, incidents } = await openPage(browser, (await reviewed(archive, { previous: unchecked({}) })).path);
    await page.locator('#tree a').evaluateAll((rows) => rows.map((row) => row.click()));
    await page.locator('#tree a', { hasText: archive === archives[0] ? /^a\.md/ : name }).click();
    expect(await page.locator('article:visible .line').first().textContent()).toBe(MARKUP);
    await page.getByRole('button', { name: 'Formatted' }).click();
    expect(await page.locator('.formatted:visible').textContent()).toContain(`${MARKUP}go (javascript:alert(4))`);
    expect(await page.locator('img, svg, b, [src], [onerror], [style]:not(html), a:not([href^="#"])').count()).toBe(0);
    expect(await page.locator('script').count()).toBe(1);
    expect(incidents).toEqual([]);
  }
});

test('the formatted view keeps marks inside a word, so that it cannot join the halves of a secret', async () => {
  const split = 'one**two**three one`two`three one\\_two';
  const { page } = await openPage(browser, (await reviewed(unchecked({ 'x.md': `${split} **a** \\* \`b\`` }))).path);
  await page.locator('#tree a', { hasText: 'x.md' }).click();
  await page.getByRole('button', { name: 'Formatted' }).click();
  expect(await page.locator('.formatted:visible').textContent()).toBe(`${split} a * b`);
});

test('the policy would stop markup that got through', async () => {
  const { path, html } = await reviewed(await built());
  writeFileSync(path, html.replace('</main>', '<script>document.title = "ran"</script><img src="x.png"></main>'));
  const { page, incidents } = await openPage(browser, path);
  expect(await page.title()).toBe('Verified: demo 1.0.0');
  expect(incidents.filter((text) => text.includes('Content Security Policy'))).toHaveLength(2);
});

test('the verdict comes first, and a finding leads to its masked line', async () => {
  const { page, incidents } = await openPage(
    browser,
    (await reviewed(unchecked({ ...LEAKY, 'a.txt': 'safe\u202eevil' }))).path,
  );
  expect(await page.locator('body').innerText()).toMatch(/^✕\s+Not verified/);
  await page.getByRole('link', { name: 'skills/meals/run.sh:202' }).click();
  const line = page.locator('article:visible .line.flagged');
  expect(await line.textContent()).toBe('echo ⟪masked secret/token⟫');
  const { y } = await line.boundingBox();
  expect(y > 0 && y < page.viewportSize().height).toBe(true);
  expect(await page.locator('article:visible .flagged + .remark').textContent()).toContain('secret/token');
  await page.getByRole('link', { name: 'a.txt:1' }).click();
  expect(await page.locator('article:visible mark').textContent()).toBe('⟪U+202E⟫');
  expect(incidents).toEqual([]);
});

test('2,000 files can be filtered and read by keyboard alone', async () => {
  const files = Array.from({ length: 2000 }, (_, n) => [
    `skills/meals/references/d${n % 40}/note-${n}.txt`,
    `Note number ${n}.`,
  ]);
  const { page, incidents } = await openPage(browser, (await reviewed(unchecked(Object.fromEntries(files)))).path);
  await page.keyboard.press('/');
  await page.keyboard.type('d39/ note-19');
  expect(await page.locator('#count').textContent()).toBe('4 of 2002 files');
  await page.keyboard.press('Enter');
  expect(await shownPath(page)).toBe('skills/meals/references/d39/note-1919.txt');
  for (const key of ['j', 'ArrowDown', 'k']) await page.keyboard.press(key);
  expect(await page.locator('article:visible .source').innerText()).toBe('Note number 1959.');
  await page.reload();
  expect(await shownPath(page)).toBe('skills/meals/references/d39/note-1959.txt');
  expect(incidents).toEqual([]);
});

test('it follows the colour scheme, and fits a phone', async () => {
  const { path } = await reviewed(unchecked({ ...LEAKY, [`${'long'.repeat(40)}.txt`]: 'x'.repeat(500) }));
  const { page } = await openPage(browser, path, { colorScheme: 'dark', viewport: { width: 340, height: 700 } });
  const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  expect(await brightness()).toBeLessThan(40);
  await page.locator('#theme').click();
  expect(await brightness()).toBeGreaterThan(220);
  await page.locator('#tree a', { hasText: 'longlong' }).click();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
});

test('it reads with scripts off', async () => {
  const { page } = await openPage(browser, (await reviewed(await built())).path, { javaScriptEnabled: false });
  await page.locator('#tree a', { hasText: 'SKILL.md' }).click();
  expect(await page.locator('article:visible').innerText()).toContain('List seven dinners.');
});
