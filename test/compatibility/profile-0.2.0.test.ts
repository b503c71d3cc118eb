// 0.2.0/profile.tgz holds the profile that release 0.2.0 left after installing demo 1.0.0 and then 2.0.0.

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { install, verify } from 'packwright';
import { beforeEach, expect, test } from 'vitest';
import { configIn, newHome, read, releaseWith, TEMPLATE } from '../release/install/support.ts';
import { extracted } from '../support/builds.ts';
import { REPOSITORY } from '../support/cli.ts';
import { contents, writeTree } from '../support/trees.ts';

let root = '';
beforeEach(() => {
  root = newHome();
  cpSync(extracted(join(REPOSITORY, 'test/compatibility/0.2.0/profile.tgz')), root, { recursive: true });
});

const kept = (version) => join(root, `local/packwright/${version}.tgz`);
const record = () => JSON.parse(read(root, 'local/packwright/install.json'));

test('it verifies, and its own release is already installed', async () => {
  const before = contents(root);
  expect(await verify(root)).toMatchObject({ ok: true, profile: { changed: [], settings: [] } });
  expect((await install(kept('2.0.0'), { yes: true })).plan.action).toBe('none');
  expect(contents(root)).toEqual(before);
});

test('it goes back to the archive that it keeps, and its record loses nothing', async () => {
  const { current, previous } = record();
  expect((await install(kept('1.0.0'), { yes: true })).plan.action).toBe('downgrade');
  expect(record()).toMatchObject({ formatVersion: 2, name: 'demo', current: previous, previous: current });
  expect(configIn(root)).toEqual({ agent: { max_turns: 10 }, _config_version: 33 });
});

test('it upgrades with no conflict after Hermes has migrated its config from version 0', async () => {
  writeTree(root, { 'config.yaml': 'agent:\n  max_turns: 20\n  verify_on_stop: false\n_config_version: 33\n' });
  for (const [major, value] of [
    [3, true],
    [4, 'auto'],
  ]) {
    const next = await releaseWith(major, { [TEMPLATE]: `agent: {verify_on_stop: ${value}}\n` });
    expect((await install(next, { yes: true })).installed).toBe(true);
  }
  expect(configIn(root).agent).toEqual({ verify_on_stop: 'auto' });
  await install(kept('3.0.0'), { yes: true });
  expect(configIn(root).agent).toEqual({ verify_on_stop: true });
});

test.each([
  ['terminal: {backend: docker}', 'a: 1', { a: 1, terminal: { backend: 'docker' } }],
  ['approvals: {deny: [rm]}', 'approvals: {deny: [dd]}', { approvals: { deny: ['rm', 'dd'] } }],
  ['approvals: {mode: "off"}', 'a: 1', { a: 1 }],
])('a safeguard stays if 0.2.0 may have taken it over from the operator: %s', async (shared, later, expected) => {
  const go = async (major, text) => install(await releaseWith(major, { [TEMPLATE]: `${text}\n` }), { yes: true });
  await go(3, shared);
  const { name, current, previous } = record();
  writeTree(root, { 'local/packwright/install.json': JSON.stringify({ formatVersion: 1, name, current, previous }) });
  await go(4, `${shared}\nb: 1`);
  const { installed, findings } = await go(5, later);
  expect([installed, configIn(root)]).toEqual([true, { ...expected, _config_version: 33 }]);
  expect(findings.some(({ code }) => code === 'install/safeguard-kept')).toBe(!shared.includes('off'));
});
