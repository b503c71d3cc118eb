import type { Browser } from 'playwright-core';
import { afterAll, test as anyTest, beforeAll, expect } from 'vitest';
import { fakeToken } from '../support/random.js';
import { skill } from '../support/trees.js';
import { reviewed, unchecked } from './archives.js';
import { executablePath, launchChromium, openPage } from './browser.js';

const test = anyTest.runIf(executablePath);
const MARKUP = '<img src=x onerror=alert(1)>';
const FILES = {
  'config.yaml': `approvals:\n  mode: off\nmcp_servers:\n  "${MARKUP}":\n    command: "${MARKUP}"\n`,
  'skills/meals/long.txt': `${'a line of some length, and nothing else\n'.repeat(7000)}use ${fakeToken()}\nafter\n`,
  'skills/meals/wide.txt': `${'word '.repeat(60_000)}use ${fakeToken('wide')} here`,
  'skills/meals/scripts/shop.py': 'print(1)\n',
  'skills/closed/SKILL.md': skill('pantry'),
  'skills/closed/LICENSE': `Copyright (c) 2026 Acme\n\nRead this first. You may not\nredistribute ${MARKUP}. Thank you.\n`,
};

let browser: Browser;
let path: string;
beforeAll(async () => {
  if (!executablePath) return;
  browser = await launchChromium();
  ({ path } = await reviewed(unchecked(FILES), { previous: unchecked({}) }));
});
afterAll(() => browser?.close());

/** Whether nothing covers the start of an element, neither the tabs nor the edge of a pane. */
const isOnScreen = (locator) =>
  locator.evaluate((element) => {
    const [{ left, top }] = element.getClientRects();
    return element.contains(document.elementFromPoint(left + 4, top + 6));
  });
const listed = (page) => page.locator('#tree a:visible .name').allTextContents();

test('findings lead to their words, filters find scripts and skills, and behaviour stays text', async () => {
  const { page, incidents } = await openPage(browser, path);
  expect(await page.locator('#update li').allInnerTexts()).toEqual([
    expect.stringMatching(/added\s+automatic\s+setting\s+approvals.mode/),
    expect.stringContaining(`${MARKUP} ${MARKUP}`),
    expect.stringMatching(/added\s+script\s+skills\/meals\/scripts\/shop.py/),
  ]);
  expect(await page.locator('#decide li', { hasText: /^meals/ }).innerText()).toContain('2 errors');
  expect(await page.locator('.diff summary', { hasText: 'shop.py' }).locator('.badge').allTextContents()).toEqual([
    'added',
    'script',
  ]);

  await page.locator('#findings').getByRole('link', { name: 'skills/closed/LICENSE:3' }).click();
  const words = await page.locator('article:visible mark').allTextContents();
  expect(words).toEqual(['may not', `redistribute ${MARKUP}.`]);
  await page.getByRole('link', { name: 'skills/meals/wide.txt:1' }).click();
  expect(await isOnScreen(page.locator('article:visible .flagged mark'))).toBe(true);

  await page.locator('#kind').selectOption('script');
  expect(await listed(page)).toEqual(['shop.py']);
  await page.locator('#kind').selectOption('');
  await page.locator('#filter').fill('pantry');
  expect(await listed(page)).toEqual(['LICENSE', 'SKILL.md']);
  await page.keyboard.press('Enter');
  expect(await page.locator('article:visible h3').textContent()).toBe('skills/closed/SKILL.md');
  expect([await page.locator('img').count(), incidents]).toEqual([0, []]);
});
