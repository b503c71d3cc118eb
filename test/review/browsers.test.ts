// History, focus and colours differ most between browsers, so these tests run in each one that is installed.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fakeToken } from '../support/random.js';
import { reviewed, unchecked } from './archives.js';
import { BROWSERS, type Driver } from './browser-drivers.js';

const LONG = 'skills/meals/long.txt';
const FILES = {
  [LONG]: `${'a line of some length, and nothing else\n'.repeat(7000)}use ${fakeToken()}\nafter\n`,
  'skills/meals/notes.md': `# Notes\n\n${'Some **bold** words.\n\n'.repeat(200)}`,
  'skills/meals/scripts/shop.py': 'print(1)\n',
};
const LINE = ['.shown .line[data-number="7001"]'] as const;
const FINDING = ['#findings a', 'skills/meals/long.txt:7001'] as const;

let path: string;
beforeAll(async () => {
  ({ path } = await reviewed(unchecked(FILES), { previous: unchecked({ [LONG]: FILES[LONG] }) }));
});

describe.for(BROWSERS)('$name', ({ isInstalled, start }) => {
  const it = test.runIf(isInstalled);
  let driver: Driver;
  beforeAll(async () => {
    if (isInstalled) driver = await start();
  });
  afterAll(() => driver?.close());

  /** Runs `work` in the page, on the first element that matches the selector and holds the text. */
  const on = (work, selector: string, text = '') =>
    driver.evaluate(
      `(${work})([...document.querySelectorAll(${JSON.stringify(selector)})].find((each) => each.textContent.includes(${JSON.stringify(text)})))`,
    );
  const soon = (read) => expect.poll(read, { timeout: 20_000 });
  const isFocused = (...target: [string, string?]) => on((element) => element === document.activeElement, ...target);
  const topOf = (...target: [string, string?]) => on((element) => element.getBoundingClientRect().top, ...target);
  /** Whether nothing covers the start of an element, neither the tabs nor the edge of a pane. */
  const isOnScreen = (...target: [string, string?]) =>
    on(
      (element) => {
        const [{ left, top }] = element.getClientRects();
        return element.contains(document.elementFromPoint(left + 4, top + 6));
      },
      ...target,
    );
  const centre = (element) => {
    element.scrollIntoView({ block: 'center' });
    const [{ left, top }] = element.getClientRects();
    return [Math.round(left + 6), Math.round(top + 8)];
  };
  const click = async (...target: [string, string?]) =>
    driver.click(...((await on(centre, ...target)) as [number, number]));
  const enter = async (...target: [string, string?]) => {
    await on(centre, ...target);
    await on((element) => element.focus({ preventScroll: true }), ...target);
    await driver.press('Enter');
  };
  const go = (by: number) => driver.evaluate(`history.go(${by})`);
  const shownPath = () => on((heading) => heading.textContent, '.shown > header h3');
  const listed = () =>
    driver.evaluate(`[document.getElementById('kind').value,
      ...[...document.querySelectorAll('#tree li:not([hidden]) > a .name')].map((name) => name.textContent)]`);
  // The list that a <select> opens is the system's own, and no driver reaches it in every browser.
  const showOnlyScripts = () =>
    on((select) => {
      select.value = 'script';
      for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, { bubbles: true }));
    }, '#kind');

  it.for([
    ['mouse', 1280, click],
    // Firefox and WebKit make the window as narrow as their toolbars allow.
    ['keyboard', 320, enter],
  ] as const)(
    'by %s, %i px wide, Back returns to a finding, and Forward and Reload to its line',
    async ([, width, follow]) => {
      await driver.open(path, width);
      await follow('#tree a', 'SOUL.md');
      await follow('#decide a', 'secret/token');
      await soon(() => isFocused('[id="error-secret/token"]')).toBe(true);
      await on(centre, ...FINDING);
      const top = (await topOf(...FINDING)) as number;
      await follow(...FINDING);
      const expectLine = async () => {
        await soon(() => isFocused('#viewer')).toBe(true);
        expect(await on((line) => line.textContent, ...LINE)).toBe('use ⟪masked secret/token⟫');
        await soon(() => isOnScreen(...LINE)).toBe(true);
      };
      await expectLine();

      await go(-1);
      await soon(() => isFocused(...FINDING)).toBe(true);
      await soon(() => topOf(...FINDING)).toBeCloseTo(top, -1);
      await go(1);
      await expectLine();
      await driver.reload();
      await expectLine();
      await go(-1);
      await soon(() => isFocused(...FINDING)).toBe(true);

      for (const tab of ['Decide', 'Files', 'Overview']) expect(await isOnScreen('.tabs a', tab)).toBe(true);
      expect(await on((root) => root.scrollWidth - root.clientWidth, 'html')).toBe(0);
    },
  );

  it('Back goes through the files that were opened in the tree, and a run of keys is one step', async () => {
    await driver.open(path, 1280);
    await click('#tree a', 'SOUL.md');
    await click('#tree a', 'SKILL.md');
    for (const key of 'jj') await driver.press(key);
    await soon(shownPath).toBe('skills/meals/notes.md');
    expect(await isFocused('#tree a', 'notes.md')).toBe(true);
    for (const earlier of ['skills/meals/SKILL.md', 'SOUL.md', 'skills/meals/long.txt']) {
      await go(-1);
      await soon(shownPath).toBe(earlier);
    }
  });

  it('Reload keeps the place that was scrolled to after a link, and what was open there', async () => {
    await driver.open(path, 1280);
    await click('#tree a', 'notes.md');
    await click('.shown .toggle');
    await on((viewer) => viewer.scrollTo(0, 900), '#viewer');
    await click('.tabs a', 'Findings');
    await click('#changes .diff summary', 'notes.md');
    await on(centre, '#changes .diff', 'shop.py');
    const top = (await topOf('#changes .diff', 'shop.py')) as number;
    await driver.reload();
    await soon(() => topOf('#changes .diff', 'shop.py')).toBeCloseTo(top, -1);
    expect(await on((diff) => diff.open, '#changes .diff', 'notes.md')).toBe(false);
    expect(await on((viewer) => Math.round(viewer.scrollTop), '#viewer')).toBe(900);
    expect(await on((bold) => bold.offsetHeight > 0, '.shown .formatted strong', 'bold')).toBe(true);
  });

  it('a link clears the filter that would hide its file, and after Back the selector agrees with the list', async () => {
    await driver.open(path, 1280);
    const everything = await listed();
    await showOnlyScripts();
    await click(...FINDING);
    await soon(listed).toEqual(everything);
    expect(await isOnScreen('#tree [aria-current]', 'long.txt')).toBe(true);
    await go(-1);
    await soon(listed).toEqual(['script', 'shop.py']);
    await driver.reload();
    await soon(listed).toEqual(['script', 'shop.py']);
    await go(1);
    await soon(listed).toEqual(everything);
  });

  it('an empty list says why, and a button shows all files again', async () => {
    await driver.open(path, 1280);
    const everything = await listed();
    await showOnlyScripts();
    for (const key of '/soul') await driver.press(key);
    await soon(() => on((note) => note.offsetHeight > 0 && note.textContent, '#no-match')).toContain(
      'No file under “Scripts” has “soul”',
    );
    await click('#clear');
    await soon(listed).toEqual(everything);
    expect([await isFocused('#filter'), await on((note) => note.offsetHeight, '#no-match')]).toEqual([true, 0]);
  });

  it('the colours follow the system, can be read in both themes, and a chosen theme outlasts Reload', async () => {
    await driver.open(path, 1280);
    const isDark = async () => (await on(colours, 'body'))[1] < 0.05;
    for (const dark of [true, false]) {
      await soon(isDark).toBe(dark);
      for (const selector of ['body', '.badge.error', '.badge.good', '.badge.note']) {
        const [lower, higher] = ((await on(colours, selector)) as number[]).sort((a, b) => a - b);
        expect((higher + 0.05) / (lower + 0.05), selector).toBeGreaterThan(4.5);
      }
      await click('#theme');
      await soon(isDark).toBe(!dark);
      await driver.reload();
    }
    expect(await isDark()).toBe(true);
  });
});

/** The relative luminance of an element's text and background: https://www.w3.org/TR/WCAG22/#dfn-relative-luminance */
function colours(element) {
  const { color, backgroundColor } = getComputedStyle(element);
  return [color, backgroundColor].map((colour) => {
    const scale = colour.startsWith('rgb') ? 255 : 1;
    const channels = colour.match(/[\d.]+/g).map((value) => value / scale);
    const [red, green, blue] = channels.map((value) =>
      value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  });
}
