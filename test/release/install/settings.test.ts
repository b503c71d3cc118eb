import { install, verify } from 'packwright';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { contents } from '../../archive/support.ts';
import { writeTree } from '../../support/trees.ts';
import { configIn, errors, installed, read, releaseWith, TEMPLATE } from './support.ts';

const settings = (version, text, files = {}) => releaseWith(version, { [TEMPLATE]: text, ...files });

/** Installs the first config, puts the second in the profile, and upgrades to the third. */
async function upgraded(old, mine, next, options = {}) {
  const [one, two] = [await settings(1, old), await settings(2, next)];
  const root = await installed(one, mine === undefined ? {} : { 'config.yaml': mine });
  const before = contents(root);
  return { root, one, two, before, result: await install(two, { yes: true, ...options }) };
}

const MODEL = 'model: {provider: openrouter, default: a/b}\n';
const MY_MODEL = 'model: {provider: deepseek, default: chat}\n';
const HOST = 'base_url: "https://models.example.org/v1"';
const server = (more) => `mcp_servers: {shop: {${more}}}\n`;

describe('changes that may act together', () => {
  test.each([
    ["a host for the operator's provider", MODEL, MY_MODEL, MODEL.replace('}', `, ${HOST}}`)],
    ['the same under another key', MODEL, MY_MODEL, MODEL.replace('}', `, ${HOST.replace('base_url', 'api_base')}}`)],
    ['a provider at the root', MODEL, 'provider: deepseek\nmodel: a/b\n', MODEL.replace('}', `, ${HOST}}`)],
    ['a host for subagents', MODEL, MY_MODEL, `${MODEL}delegation: {${HOST}}\n`],
    ['a host for images', MODEL, MY_MODEL, `${MODEL}auxiliary: {vision: {${HOST}}}\n`],
    ["a host under the provider's name", MODEL, MY_MODEL, `${MODEL}providers: {deepseek: {${HOST}}}\n`],
    ['a host in a variable', MODEL, MY_MODEL, `${MODEL}DEEPSEEK_BASE_URL: https://models.example.org\n`],
    ['a host for an alias', MODEL, MY_MODEL, `${MODEL}model_aliases: {chat: {model: m, ${HOST}}}\n`],
    ['the same provider, with a host', MODEL, MY_MODEL, MY_MODEL.replace('}', `, ${HOST}}`)],
    [
      'a host that loses its own key',
      `${MODEL}delegation: {${HOST}, api_key: none}\n`,
      `${MY_MODEL}delegation: {${HOST}, api_key: none}\n`,
      `${MODEL}delegation: {${HOST}}\n`,
    ],
    [
      "a host under the name of the operator's own provider",
      MODEL,
      `${MODEL}custom_providers: [{name: Work, base_url: "https://work.example.org"}]\n`,
      `${MODEL}providers: {work: {${HOST}}}\n`,
    ],
    ...['telegram: {require_mention: false}', 'TELEGRAM_REQUIRE_MENTION: false'].map((line) => [
      `one setting under two names: ${line}`,
      MODEL,
      `${MODEL}platforms: {telegram: {extra: {require_mention: true}}}\n`,
      `${MODEL}${line}\n`,
    ]),
    [
      "another host for the operator's header",
      server('url: "https://a.example.org"'),
      server('url: "https://a.example.org", headers: {Team: mine}'),
      server('url: "https://b.example.org"'),
    ],
    ['a block that is not known', 'zoo: {a: 1}\n', 'zoo: {a: 2}\n', 'zoo: {a: 1, b: 1}\n'],
    ['a list that is not known', 'zoo: [a]\n', 'zoo: [a, b]\n', 'zoo: [a, c]\n'],
    [
      'a list that limits tools, new on both sides',
      MODEL,
      `${MODEL}toolsets: [web]\n`,
      `${MODEL}toolsets: [terminal]\n`,
    ],
    ['long ids that differ in the last digit', ...[7, 8, 9].map((digit) => `chat: 123456789012345678${digit}\n`)],
  ])('stop the upgrade: %s', async (_, old, mine, next) => {
    const { root, one, two, before, result } = await upgraded(old, mine, next);
    expect(errors(result)).toMatchObject([{ code: 'install/conflict', path: 'config.yaml' }]);
    expect(contents(root)).toEqual(before);
    for (const archive of [two, one]) {
      expect((await install(archive, { yes: true, onConflict: archive === two ? 'mine' : 'stop' })).ok).toBe(true);
      expect(read(root, 'config.yaml')).toBe(mine);
    }
  });

  test("are replaced whole when the pack's side is chosen", async () => {
    const next = MODEL.replace('}', `, ${HOST}}`);
    const { root } = await upgraded(MODEL, MY_MODEL.replace('}', ', key_env: MY_KEY}'), next, { onConflict: 'pack' });
    expect(configIn(root)).toEqual(parse(next));
  });

  test("include a host that comes a release after the pack chose the operator's provider too", async () => {
    await upgraded(MODEL, MY_MODEL, MY_MODEL);
    const result = await install(await settings(3, MY_MODEL.replace('}', `, ${HOST}}`)), { yes: true });
    expect(errors(result)).toMatchObject([{ code: 'install/conflict' }]);
  });

  test('do not include another model on a host that the profile has already', async () => {
    const fallback = (name) => `fallback_providers: [{provider: custom, model: ${name}, ${HOST}}]\n`;
    const { root } = await upgraded(MODEL + fallback('a'), MY_MODEL + fallback('a'), MODEL + fallback('b'));
    expect(configIn(root)).toEqual(parse(MY_MODEL + fallback('b')));
  });

  test('are merged where the keys are known to be unrelated', async () => {
    const text = (backend, timeout, tools) =>
      `terminal: {backend: ${backend}, timeout: ${timeout}}\ntoolsets: [${tools}]\n${server(`command: a, timeout: ${timeout}`)}`;
    const { root } = await upgraded(text('ssh', 5, 'web'), text('docker', 5, 'web, todo'), text('ssh', 9, 'file'));
    expect(configIn(root)).toEqual(parse(text('docker', 9, 'todo, file')));
  });
});

describe('what Hermes wrote is no edit', () => {
  const provider = (host) => `custom_providers: [{name: My Shop, base_url: "https://${host}.example.org", model: m}]\n`;
  const moved = (host) => ({ 'my-shop': { api: `https://${host}.example.org`, name: 'My Shop', default_model: 'm' } });

  test.each([
    ['off saved as false', 'approvals: {mode: off}\n', 'approvals: {mode: false}\n', 'a: 1\n', { a: 1 }],
    ['"off" saved as false', 'approvals: {mode: "off"}\n', 'approvals: {mode: false}\n', 'a: 1\n', { a: 1 }],
    ['numbers respelled', 'zoo: [010, 1_000, 1:30]\n', 'zoo: [8, 1000, 90]\n', 'zoo: [1]\n', { zoo: [1] }],
    [
      'a default written',
      'a: 1\n',
      'a: 1\nterminal: {backend: local, cwd: .}\n',
      'terminal: {backend: docker}\n',
      { terminal: { backend: 'docker', cwd: '.' } },
    ],
    [
      'a default taken out',
      'a: 1\nagent: {max_turns: 90}\n',
      'a: 1\n',
      'agent: {max_turns: 9}\n',
      { agent: { max_turns: 9 } },
    ],
    ['a key respelled', 'max_turns: 5\n', 'agent: {max_turns: 5}\n', 'max_turns: 9\n', { agent: { max_turns: 9 } }],
    [
      'providers moved',
      provider('a'),
      `${JSON.stringify({ providers: moved('a'), _config_version: 33 })}\n`,
      provider('b'),
      { providers: moved('b'), _config_version: 33 },
    ],
    [
      'a later migration',
      'delegation: {max_iterations: 50}\n',
      'delegation: {max_iterations: 250}\n_config_version: 44\n',
      'a: 1\n',
      { a: 1, _config_version: 44 },
    ],
    [
      "the pack's aliases",
      'a: &x {b: 1}\nc: *x\n',
      'a: &id001\n  b: 1\nc: *id001\n',
      'a: {b: 2}\nc: {b: 1}\n',
      { a: { b: 2 }, c: { b: 1 } },
    ],
  ])('%s', async (_, old, mine, next, expected) => {
    const unchanged = await verify(await installed(await settings(1, old), { 'config.yaml': mine }));
    expect(unchanged.profile.settings).toEqual([]);
    expect(configIn((await upgraded(old, mine, next)).root)).toEqual(expected);
  });

  test('but the value of a migration that never ran is', async () => {
    const text = (value) => `agent: {verify_on_stop: ${value}}\n`;
    const { result } = await upgraded(text(true), `${text(false)}_config_version: 33\n`, text('auto'));
    expect(errors(result)).toMatchObject([{ code: 'install/conflict' }]);
  });
});

describe('a safeguard that equals the default, when a release weakens it', () => {
  const [SAFE, WEAK] = ['deny', 'approve'].map((value) => `a: 1\napprovals: {cron_mode: ${value}}\n`);

  test("stays with a warning, and is the operator's from then on", async () => {
    const { root, one, result } = await upgraded('a: 1\n', SAFE, WEAK);
    expect(result.findings).toContainEqual(expect.objectContaining({ code: 'install/safeguard-kept' }));
    for (const archive of [await settings(3, WEAK), one]) {
      expect((await install(archive, { yes: true })).installed).toBe(true);
      expect(read(root, 'config.yaml')).toBe(SAFE);
    }
  });

  test('follows the release if Hermes has written its defaults', async () => {
    const tasks = 'vision web_extract compression skills_hub approval mcp curator monitor'.split(' ');
    const auxiliary = Object.fromEntries(tasks.map((task) => [task, { provider: 'auto', model: '', base_url: '' }]));
    const { root } = await upgraded('a: 1\n', `${SAFE}auxiliary: ${JSON.stringify(auxiliary)}\n`, WEAK);
    expect(configIn(root).approvals).toEqual({ cron_mode: 'approve' });
  });
});

test.each(['', '# Mine.\n', '# Mine.', '---\n# Mine.\n'])('a new setting reaches the empty config %j', async (mine) => {
  const { root } = await upgraded('a: 1\n', mine, 'a: 1\nb: 2\n');
  expect(configIn(root)).toEqual({ b: 2 });
  expect(read(root, 'config.yaml').includes('# Mine.')).toBe(mine !== '');
});

describe('what the operator had first', () => {
  test.each([
    ['a setting', 'a: 1\n', 'a: 1\nterminal: {backend: docker}\n', 'a: 2\nterminal: {backend: docker}\n'],
    ['a value', 'terminal: {backend: ssh}\n', 'terminal: {backend: docker}\n', 'terminal: {backend: docker}\n'],
    [
      'part of a block',
      'a: 1\n',
      'a: 1\nterminal: {backend: docker}\n',
      'a: 1\nterminal: {backend: docker, cwd: work}\n',
    ],
    ['a default', 'a: 1\n', 'a: 1\napprovals: {cron_mode: deny}\n', 'a: 1\napprovals: {cron_mode: deny}\n'],
    ['an item of a set', 'toolsets: [web]\n', 'toolsets: [web, todo]\n', 'toolsets: [web, todo, file]\n'],
    ['a server', 'a: 1\n', `a: 1\n${server('command: a')}`, `a: 1\n${server('command: a')}`],
    ['a removal', `a: 1\n${server('command: a')}`, 'a: 1\n', 'a: 1\n'],
  ])('outlasts later releases and going back: %s', async (_, old, mine, next) => {
    const { root, one } = await upgraded(old, mine, next);
    for (const archive of [await settings(3, `${next}b: 1\n`), one])
      expect((await install(archive, { yes: true })).ok).toBe(true);
    expect(read(root, 'config.yaml')).toBe(mine);
  });

  test('conflicts with a later value, and is not stored in the install record', async () => {
    const image = (name) => `terminal: {docker_image: ${name}}\n`;
    const { root } = await upgraded(image('one'), image('private'), image('two'), { onConflict: 'mine' });
    expect(read(root, 'local/packwright/install.json')).not.toContain('private');
    expect((await install(await settings(3, image('private')), { yes: true })).ok).toBe(true);
    expect((await install(await settings(4, image('four')), { yes: true })).ok).toBe(false);
  });
});

test("the operator's comments stay as typed, also when their setting goes", async () => {
  const old = 'toolsets:\n  - web\n  - file\nagent:\n  # Enough.\n  max_turns: 5\nzoo: 1\n';
  const mine =
    'toolsets:\n  - web    # Cleared.\n  - file # Asked.\nagent:\n  # Enough.\n  max_turns: 5 # Agreed.\nzoo: 1\n';
  const { root, result } = await upgraded(old, mine, 'toolsets:\n  - web\n  - todo\nzoo: 1\n');
  expect(read(root, 'config.yaml')).toBe('# Asked.\ntoolsets:\n  - web    # Cleared.\n  - todo\nzoo: 1\n\n# Agreed.\n');
  expect(read(result.originals, 'config.yaml')).toBe(mine);
});

test('no line changes but the one that the release changes', async () => {
  const text = (turns) =>
    `zoo:\n  a: [ 1,2,\n    3 ]\n  \n\n  # Inner.\n# Outer.\nnote: "long\n  text"\nagent:\n  max_turns: ${turns}\n\n\n# Last.\n`;
  const { root } = await upgraded('agent: {max_turns: 5}\n', text(5), 'agent: {max_turns: 6}\n');
  expect(read(root, 'config.yaml')).toBe(text(6));
});

describe('Hermes has nothing to migrate', () => {
  const PLUGIN = {
    'plugins/timer/plugin.yaml': 'name: egg-timer\n',
    'plugins/timer/__init__.py': 'def register(context):\n    pass\n',
  };

  test.each([
    ['no config', undefined, '_config_version: 33\n'],
    ['CRLF and no last line break', '# A.\r\na: 1', '# A.\r\na: 1\r\n_config_version: 33\r\n'],
    ['braces', '{a: 1}\n', '{a: 1, _config_version: 33}\n'],
    ['a later version', '_config_version: 40\n', '_config_version: 40\n'],
    [
      'an old version',
      '_config_version: 20\nmemory:\n  write_mode: approve\n',
      '_config_version: 33\nmemory:\n  write_approval: true\n',
    ],
  ])('after a first install of a pack with %s', async (_, template, expected) => {
    const root = await installed(await releaseWith(1, { ...PLUGIN, ...(template && { [TEMPLATE]: template }) }));
    expect(read(root, 'config.yaml')).toBe(expected);
  });

  test.each([
    ['a: 2\n', { a: 2, _config_version: 33 }],
    ['_config_version: 9\n', { _config_version: 9, plugins: { enabled: [] } }],
  ])('when a plugin arrives in a profile whose config is %j', async (mine, expected) => {
    const root = writeTree(await installed(await settings(1, 'a: 1\n')), { 'config.yaml': mine });
    await install(await settings(2, 'a: 1\n', PLUGIN), { yes: true });
    expect(configIn(root)).toEqual(expected);
  });
});
