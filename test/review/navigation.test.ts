import type { Browser } from 'playwright-core';
import { afterAll, test as anyTest, beforeAll, describe, expect } from 'vitest';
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
const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement);
const listed = (page) => page.locator('#tree a:visible .name').allTextContents();

describe.each([
  ['mouse', 1280, (link) => link.click()],
  ['keyboard', 320, (link) => link.press('Enter')],
])('by %s, %i px wide', (_, width, follow) => {
  test('Back returns to the finding; Forward and Reload keep its line, far into a long file', async () => {
    const { page, incidents } = await openPage(browser, path, { viewport: { width, height: 640 } });
    await follow(page.locator('#tree a', { hasText: 'SOUL.md' }));
    await follow(page.locator('#decide').getByRole('link', { name: 'secret/token' }));
    const link = page.getByRole('link', { name: 'skills/meals/long.txt:7001' });
    await link.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    const box = await link.boundingBox();
    await follow(link);
    const line = page.locator('article:visible .line[data-number="7001"]');
    const expectLine = async () => {
      await expect.poll(() => isFocused(page.locator('#viewer'))).toBe(true);
      expect([await line.textContent(), await isOnScreen(line)]).toEqual(['use ⟪masked secret/token⟫', true]);
    };
    await expectLine();

    await page.goBack();
    await expect.poll(() => isFocused(link)).toBe(true);
    expect(await isOnScreen(link)).toBe(true);
    expect((await link.boundingBox()).y).toBeCloseTo(box.y, -1);
    await page.goForward();
    await expectLine();
    await page.reload();
    await expectLine();

    for (const tab of await page.locator('.tabs a').all()) expect(await isOnScreen(tab)).toBe(true);
    expect(await page.locator('.tabs .page').evaluate((tabs) => tabs.scrollWidth)).toBeLessThanOrEqual(width);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect(incidents).toEqual([]);
  });
});

test('findings lead to their words, filters find scripts and skills, and behaviour stays text', async () => {
  const { page, incidents } = await openPage(browser, path);
  expect(await page.locator('#update li').allInnerTexts()).toEqual([
    expect.stringMatching(/added\s+unasked\s+setting\s+approvals.mode/),
    expect.stringContaining(`${MARKUP} ${MARKUP}`),
    expect.stringMatching(/added\s+script\s+skills\/meals\/scripts\/shop.py/),
  ]);
  expect(await page.locator('#decide li', { hasText: /^meals/ }).innerText()).toContain('2 errors');
  expect(await page.locator('.diff summary', { hasText: 'shop.py' }).locator('.badge').allTextContents()).toEqual([
    'added',
    'script',
  ]);

  await page.getByRole('link', { name: 'skills/closed/LICENSE:3' }).click();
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
