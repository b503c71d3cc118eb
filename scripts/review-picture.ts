// Remakes docs/review.png, the top of Sitebase's review page. It needs Chromium.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { launchChromium, openPage } from '../test/review/browser.js';

const cwd = mkdtempSync(join(tmpdir(), 'pack-picture-'));
const pack = (...args: string[]): string =>
  execFileSync(process.execPath, [resolve('dist/lib/cli/main.cjs'), ...args], { cwd, encoding: 'utf8' });
const browser = await launchChromium();
try {
  const { archive } = JSON.parse(pack('build', resolve('packs/sitebase'), '--format', 'json'));
  pack('review', archive.path, '--out', 'page.html');
  const { page } = await openPage(browser, join(cwd, 'page.html'), { viewport: { width: 1200, height: 860 } });
  await page.screenshot({ path: 'docs/review.png' });
} finally {
  await browser.close();
  rmSync(cwd, { recursive: true });
}
