// One small interface to three browsers. Each starts with a dark system theme, as only Chromium's can be changed later.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { vi } from 'vitest';
import { folder } from '../support/trees.js';
import { executablePath, findProgram, launchChromium } from './browser.js';

export interface Driver {
  open(path: string, width: number): Promise<void>;
  /** The value of a JavaScript expression in the page. */
  evaluate(expression: string): Promise<unknown>;
  /** Clicks with the mouse, at a point of the viewport. */
  click(x: number, y: number): Promise<void>;
  press(key: string): Promise<void>;
  reload(): Promise<void>;
  close(): Promise<void>;
}

const HEIGHT = 640;
const firefoxPath = findProgram('firefox-esr', 'firefox');
const [webKitPath, xvfbPath] = [findProgram('WebKitWebDriver'), findProgram('Xvfb')];

export const BROWSERS = [
  { name: 'Chromium', isInstalled: Boolean(executablePath), start: startChromium },
  { name: 'Firefox', isInstalled: Boolean(firefoxPath), start: startFirefox },
  { name: 'WebKit', isInstalled: Boolean(webKitPath && xvfbPath), start: startWebKit },
];

async function startChromium(): Promise<Driver> {
  const browser = await launchChromium();
  let page: Page;
  return {
    async open(path, width) {
      await page?.close();
      page = await browser.newPage({ viewport: { width, height: HEIGHT }, colorScheme: 'dark' });
      await page.goto(pathToFileURL(path).href);
    },
    evaluate: (expression) => page.evaluate(expression),
    click: (x, y) => page.mouse.click(x, y),
    press: (key) => page.keyboard.press(key),
    reload: async () => void (await page.reload()),
    close: () => browser.close(),
  };
}

/** The commands of https://www.w3.org/TR/webdriver2/ that are used, by Firefox's name for them, with their HTTP paths. */
const COMMANDS = {
  Navigate: 'url',
  SetWindowRect: 'window/rect',
  ExecuteScript: 'execute/sync',
  PerformActions: 'actions',
  Refresh: 'refresh',
};

type Send = (command: keyof typeof COMMANDS, parameters: object) => Promise<unknown>;

function webDriver(send: Send, close: () => Promise<void>): Driver {
  const act = async (type: string, ...actions: object[]) =>
    void (await send('PerformActions', { actions: [{ type, id: type, actions }] }));
  return {
    async open(path, width) {
      await send('Navigate', { url: 'about:blank' });
      await send('SetWindowRect', { width, height: HEIGHT });
      await send('Navigate', { url: pathToFileURL(path).href });
    },
    evaluate: (expression) => send('ExecuteScript', { script: `return ${expression}`, args: [] }),
    click: (x, y) =>
      act(
        'pointer',
        { type: 'pointerMove', x, y },
        { type: 'pointerDown', button: 0 },
        { type: 'pointerUp', button: 0 },
      ),
    press(key) {
      const value = key === 'Enter' ? '\ue007' : key;
      return act('key', { type: 'keyDown', value }, { type: 'keyUp', value });
    },
    reload: async () => void (await send('Refresh', {})),
    close,
  };
}

/** Playwright needs a Firefox of its own. Every Firefox takes WebDriver's commands over Marionette. */
async function startFirefox(): Promise<Driver> {
  const profile = folder();
  const preferences = { 'marionette.port': 0, 'ui.systemUsesDarkTheme': 1, 'network.dns.disabled': true };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const env = { ...process.env, HOME: profile };
  const browser = spawn(firefoxPath, ['--headless', '--marionette', '--profile', profile], { env, stdio: 'ignore' });
  const exited = once(browser, 'exit');
  try {
    const readPort = () => Number(readFileSync(join(profile, 'MarionetteActivePort'), 'utf8'));
    const call = await marionette(await vi.waitFor(readPort, { timeout: 90_000, interval: 200 }));
    await call('WebDriver:NewSession', {});
    return webDriver(
      (command, parameters) => call(`WebDriver:${command}`, parameters),
      async () => void (await Promise.all([call('Marionette:Quit', {}), exited])),
    );
  } catch (error) {
    browser.kill();
    throw error;
  }
}

/** Each message is `length:JSON`. The protocol is Firefox's remote/doc/marionette/Protocol.md. */
async function marionette(port: number) {
  const socket = connect(port, '127.0.0.1');
  const chunks = socket[Symbol.asyncIterator]();
  // Only one command is sent at a time, so a reply is all that arrives until it is complete.
  const receive = async (received = Buffer.alloc(0)) => {
    const start = received.indexOf(':') + 1;
    if (start > 0 && received.length - start === Number(received.subarray(0, start - 1)))
      return JSON.parse(received.toString('utf8', start));
    return receive(Buffer.concat([received, (await chunks.next()).value]));
  };
  await receive();
  return async (command: string, parameters: object) => {
    const message = JSON.stringify([0, 1, command, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , fault, result] = await receive();
    if (fault) throw new Error(`${command}: ${fault.error}: ${fault.message}`);
    return result?.value;
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** WebKitGTK has no headless mode, so it gets a display of its own. */
async function startWebKit(): Promise<Driver> {
  const screen = spawn(xvfbPath, ['-displayfd', '1', '-screen', '0', '1400x900x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [[display], port] = [await once(screen.stdout, 'data'), await freePort()];
  const env = { PATH: process.env.PATH, HOME: folder(), DISPLAY: `:${Number(display)}`, GTK_THEME: 'Adwaita:dark' };
  const server = spawn(webKitPath, [`--port=${port}`], { env, stdio: 'ignore' });
  const stop = () => [server, screen].map((child) => child.kill());
  const call = async (path: string, body?: object, method = body ? 'POST' : 'GET') => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  try {
    await vi.waitFor(() => call('/status'), { timeout: 60_000 });
    const { sessionId } = await call('/session', { capabilities: {} });
    return webDriver(
      (command, parameters) => call(`/session/${sessionId}/${COMMANDS[command]}`, parameters),
      async () => void (await call(`/session/${sessionId}`, undefined, 'DELETE').finally(stop)),
    );
  } catch (error) {
    stop();
    throw error;
  }
}
