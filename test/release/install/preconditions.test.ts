import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { install } from 'packwright';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { codes, pack } from '../../support/cli.ts';
import { needsPosix } from '../../support/posix.js';
import { demoPack, folder, RECIPE, writeTree } from '../../support/trees.ts';
import { configIn, newHome, release, TEMPLATE } from './support.ts';

describe("the pack's Hermes requirement", () => {
  const needing = (requirement) =>
    release({ 'pack.yaml': `${RECIPE}hermes: "${requirement}"\n`, [TEMPLATE]: 'timezone: UTC\n' });
  const code = (at, version) => ({ [`${at}/hermes_cli/__init__.py`]: `__version__ = "${version}"\n` });
  let archive = '';
  beforeAll(async () => {
    archive = await needing('>=0.20');
  });
  afterEach(() => vi.unstubAllEnvs());

  function homeWith(version, path = '') {
    const root = newHome();
    writeTree(process.env.HERMES_HOME, version ? code('hermes-agent', version) : {});
    vi.stubEnv('PATH', path);
    return root;
  }

  test.each([
    ['0.9', '0.18.2', true],
    ['v0.18.3', '0.18.2', false],
    ['<0.19.0', '0.19.0', false],
    ['== 0.19', '0.19.0rc1', true],
    ['!=0.19.0', '0.19.0', false],
    ['>=9', undefined, true],
  ])('%s, with %s installed', async (requirement, version, expected) => {
    const built = await needing(requirement);
    const root = homeWith(version);
    expect([(await install(built, { yes: true })).ok, existsSync(root)]).toEqual([expected, expected]);
  });

  test.each([
    ['0.22.0', true],
    ['0.19.0', false],
    ['0.0.0', true],
  ])('is held against the stamp file of a later release, which says %s', async (baseVersion, expected) => {
    const root = homeWith(undefined);
    writeTree(join(process.env.HERMES_HOME, 'hermes-agent'), {
      'hermes_cli/__init__.py': '__version__: str\n',
      'hermes_cli/config_defaults.py': 'DEFAULT_CONFIG = {\n    "_config_version": 47,\n}\n',
      'install-stamp.json': `\ufeff${JSON.stringify({ baseVersion })}`,
    });
    expect((await install(archive, { yes: true })).ok).toBe(expected);
    if (expected) expect(configIn(root)._config_version).toBe(baseVersion === '0.0.0' ? 33 : 47);
  });

  test.each(['app', 'app/venv/lib/python3.12/site-packages'])('is held against the command, in %s', async (at) => {
    needsPosix();
    const machine = folder({ ...code(at, '0.18.2'), 'app/venv/bin/hermes': '' });
    writeTree(machine, { 'bin/hermes': `#!/bin/sh\nexec "${machine}/app/venv/bin/hermes" "$@"\n` });
    homeWith('0.21.0', join(machine, 'bin'));
    expect(codes(await install(archive, { yes: true }), 'error')).toEqual(['install/hermes-version']);
    expect((await install(archive, { yes: true, anyHermes: true })).installed).toBe(true);
  });
});

test('verify passes its flags on to install', async () => {
  const { stdout } = pack(['verify', await release({}), '--accept-waivers']);
  expect(stdout).toMatch(/Next: run `pack install .*`, with the same flags\n/);
});

test('what is not yet a release is refused with the next step', async () => {
  newHome();
  const distribution = folder({ 'distribution.yaml': 'name: demo\nlicense: MIT\n', 'SOUL.md': 'You plan meals.\n' });
  for (const source of [demoPack(), distribution])
    await expect(install(source)).rejects.toMatchObject({ hint: expect.stringContaining('Run `pack build ') });
});

test.each([{}, { 'profiles/demo/logs/agent.log': '' }])(
  'the marker of a deleted profile goes, beside %j',
  async (left) => {
    const root = newHome();
    writeTree(process.env.HERMES_HOME, { 'profiles/.deleted/demo': '', 'profiles/.deleted/other': '', ...left });
    const markers = () => readdirSync(join(root, '../.deleted'));
    const archive = await release({});
    await install(archive, { dryRun: true });
    expect(markers()).toEqual(['demo', 'other']);
    expect((await install(archive, { yes: true })).installed).toBe(true);
    expect(markers()).toEqual(['other']);
  },
);

test('an install says how to enable a plugin, until the config names it', async () => {
  const root = newHome();
  const archive = await release({
    'plugins/timer/plugin.yaml': 'name: egg-timer\n',
    'plugins/timer/__init__.py': 'def register(context):\n    pass\n',
  });
  expect(pack(['install', archive, '--yes']).stdout).toContain('hermes -p demo plugins enable egg-timer');
  writeTree(root, { 'config.yaml': 'plugins: {disabled: [timer]}\n' });
  expect((await install(archive, { yes: true })).pluginsToEnable).toEqual([]);
});
