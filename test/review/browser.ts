import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';

const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** The first of these programs that is on the PATH. */
export function findProgram(...names: string[]) {
  return names
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

export const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');

export function launchChromium() {
  return chromium.launch({ executablePath, args: OFFLINE });
}

/** Opens a page from disk. `incidents` gathers each request, dialog, error and policy violation that it causes. */
export async function openPage(browser: Browser, path: string, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(path).href;
  const incidents: string[] = [];
  page.on('request', (request) => request.url() === url || incidents.push(request.url()));
  page.on('dialog', (dialog) => incidents.push('dialog') && dialog.dismiss());
  page.on('pageerror', (error) => incidents.push(error.message));
  page.on('console', (message) => incidents.push(message.text()));
  await page.goto(url);
  return { page, incidents };
}
