import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { install, verify } from 'packwright';
import { beforeAll, expect, test, vi } from 'vitest';
import { contents } from '../../archive/support.ts';
import { withFault } from '../../support/builds.ts';
import { pack } from '../../support/cli.ts';
import { needsPosix } from '../../support/posix.js';
import { installed, newHome, ONE, release, TEMPLATE, TWO } from './support.ts';

const MINE = { 'config.yaml': `${ONE[TEMPLATE]}mine: 1\n`, 'scripts/mine.sh': 'true\n' };
const WRITES = ['renameSync', 'rmSync', 'rmdirSync', 'mkdirSync', 'linkSync', 'writeFileSync', 'chmodSync'];
let [one, two] = ['', ''];

beforeAll(async () => {
  [one, two] = [await release(ONE), await release(TWO)];
});

const state = (root) => (fs.existsSync(root) ? contents(root) : null);

/** Fails the nth write, and with `kill` every later one too. False if there were fewer writes. */
async function interrupted(count, kill, root) {
  let left = count;
  for (const name of kill ? WRITES : ['mkdirSync', 'renameSync', 'writeFileSync']) {
    const real = fs[name];
    vi.spyOn(fs, name).mockImplementation((...args) => {
      if (--left === 0 || (kill && left < 0))
        throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC', syscall: 'write' });
      return real(...args);
    });
  }
  syncBuiltinESMExports();
  await install(two, { yes: true }).catch(() => {});
  vi.restoreAllMocks();
  syncBuiltinESMExports();
  // The ticket names this process, which lives on.
  fs.rmSync(join(root, '.pack-lock'), { recursive: true, force: true });
  return left <= 0;
}

test.each([
  ['a kill', 'a first install', true, async () => newHome()],
  ['a full disk', 'a first install', false, async () => newHome()],
  ['a kill', 'an upgrade', true, () => installed(one, MINE)],
  ['a full disk', 'an upgrade', false, () => installed(one, MINE)],
])('%s at each write of %s leaves the old profile or the new, and a rerun finishes', async (_, __, kill, arrange) => {
  const model = await arrange();
  const before = state(model);
  await install(two, { yes: true });
  const after = state(model);
  let count = 1;
  for (let cut = true; cut; count++) {
    const root = await arrange();
    cut = await interrupted(count, kill, root);
    if (kill && before) expect((await verify(root)).ok).toBe(true);
    expect([before, after]).toContainEqual(state(root));
    await install(two, { yes: true });
    expect(state(root)).toEqual(after);
  }
  expect(count).toBeGreaterThan(15);
});

test('a real kill between two renames is undone by the rerun', async () => {
  needsPosix();
  const model = await installed(one, MINE);
  await install(two, { yes: true });
  const root = await installed(one, MINE);
  const kill = withFault(`const rename = fs.renameSync;
    fs.renameSync = (from, to) => { if (to.endsWith('SOUL.md')) process.kill(process.pid, 'SIGKILL'); rename(from, to); };`);
  expect(pack(['install', two, '--yes'], kill).status).toBe(null);
  expect(pack(['install', two, '--yes']).stdout).toContain('Upgraded to demo 2.0.0, from 1.0.0');
  expect(contents(root)).toEqual(contents(model));
});

test('two upgrades at once make one', async () => {
  await installed(one, MINE);
  const results = await Promise.all([install(two, { yes: true }), install(two, { yes: true })]);
  expect(results.map(({ plan }) => plan.action).sort()).toEqual(['none', 'upgrade']);
});
