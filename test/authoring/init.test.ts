import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build, init, scrubFix, verify } from 'packwright';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { codes, pack, packJson } from '../support/cli.js';
import { needsPosix } from '../support/posix.js';
import { seededText } from '../support/random.js';
import { folder, skill, writeTree } from '../support/trees.js';
import { API_KEY, contents, copied, exists, HOME, hermesHash, LOGIN, PASSWORD, profile, read } from './support.js';

const TEMPLATE = 'config/config.template.yaml';

describe('pack init', () => {
  it('gives a pack that builds at once, with no finding', () => {
    const cwd = folder();
    expect(pack(['init', 'demo'], { cwd }).status).toBe(0);
    expect(packJson(['build', 'demo', '--strict'], { cwd })).toMatchObject({ status: 0, findings: [] });
    const root = join(cwd, 'packs/demo');
    const [, schema] = /^# yaml-language-server: \$schema=(.+)/.exec(read(root, 'pack.yaml'));
    expect(JSON.parse(read(root, schema)).title).toBe('pack.yaml');
    execFileSync('git', ['init', '-q'], { cwd });
    const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
    expect(git('check-ignore', 'pack.private.yaml', '.env', 'pack.yaml')).toBe('pack.private.yaml\n.env\n');
    expect(git('check-attr', 'text', 'SOUL.md')).toContain('unset');
  });

  it('writes what it is given as text', async () => {
    const root = join(folder(), '2027');
    const given = { description: 'Use when: x #y {{name}}', license: 'Apache-2.0' };
    expect((await init(root, { ...given, author: ['Smith, Jo'] })).findings).toEqual([]);
    expect(parse(read(root, 'pack.yaml'))).toMatchObject({ ...given, name: '2027', authors: ['Smith, Jo'] });
  });

  it.each([
    ['taken', 'already exists'],
    ['shadow', 'already exists'],
    ['My Agent', 'Try my-agent'],
    ['test', 'reserves'],
  ])('refuses the name %s', (name, message) => {
    const files = { 'packs/taken/notes.md': 'Mine.', 'shadow/pack.yaml': '' };
    const cwd = folder(files);
    expect(pack(['init', name], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(contents(cwd)).toEqual(files);
  });
});

describe('pack init --from', () => {
  const LIVE = {
    'auth.json.bak': JSON.stringify({ access_token: seededText('oauth', 30) }),
    'memories/USER.md': "User's name is Dagny Brakhage. Likes walnuts.\n",
    'sessions/1.json': '"walnuts"',
    'cron/output/1.md': 'Buy walnuts',
    'skills/food/meals/.env': `MODEL_API_KEY=${API_KEY}`,
    'skills/food/meals/SKILL.md': skill('meals', `Log in with ${PASSWORD}, then run ${HOME}/menu.sh.`),
  };

  it('leads from a live profile to a verified archive, and never changes the profile', async () => {
    const { from, root, result } = await copied(LIVE);
    expect(contents(from)).toEqual(contents(profile(LIVE)));
    expect(JSON.stringify([contents(root), result])).not.toMatch(new RegExp(`walnuts|${PASSWORD}|${API_KEY}`));
    expect(JSON.stringify(result)).not.toContain(LOGIN);
    expect(result.leftOut.map(({ path }) => path)).toEqual([
      '.env',
      'auth.json.bak',
      'cron/output/',
      'memories/',
      'sessions/',
      'skills/food/meals/.env',
    ]);
    expect(parse(read(root, 'pack.private.yaml')).terms).toEqual(expect.arrayContaining(['Dagny Brakhage', LOGIN]));
    expect(parse(read(root, 'pack.yaml')).private).toBe('required');
    expect([codes(result, 'warning'), codes(result, 'error')]).toEqual([
      ['secret/known-credential'],
      ['identity/home-path', 'identity/private-term'],
    ]);

    await scrubFix(root);
    const { archive, findings } = await build(root, { out: folder() });
    expect([findings, (await verify(archive.path)).ok]).toEqual([[], true]);
  });

  it('makes the same pack of an export, and names the links that it did not follow', async () => {
    needsPosix();
    const { from, root } = await copied(LIVE);
    symlinkSync(folder({ 'SKILL.md': skill('linked') }), join(from, 'skills/linked'));
    const archive = join(folder(), 'export.tar.gz');
    execFileSync('tar', ['czf', archive, '-C', dirname(from), basename(from)]);
    for (const source of [from, archive]) {
      const again = join(folder(), 'chef');
      const { findings } = await init(again, { from: source });
      // Each state has a key of its own.
      expect(contents(again)).toEqual({ ...contents(root), '.pack-sync.json': expect.any(String) });
      expect(findings.filter(({ code }) => code === 'source/profile-not-read')).toMatchObject([
        { path: 'skills/linked' },
      ]);
    }
  });

  it('says when an export has no credentials to scrub against', async () => {
    const cwd = folder({ 'cook/SOUL.md': 'You cook.\n' });
    execFileSync('tar', ['czf', 'cook.tar.gz', 'cook'], { cwd });
    const from = (path) => init(join(folder(), 'chef'), { from: join(cwd, path) });
    expect([codes(await from('cook.tar.gz')), codes(await from('cook'))]).toEqual([
      ['source/export-without-credentials'],
      [],
    ]);
  });

  it('finds a profile by name', () => {
    const cwd = folder({ 'hermes/profiles/cook/SOUL.md': 'You cook.\n' });
    pack(['init', 'chef', '--from', 'cook'], { cwd, env: { HERMES_HOME: join(cwd, 'hermes') } });
    expect(read(cwd, 'packs/chef/SOUL.md')).toBe('You cook.\n');
  });

  it('withholds a file whose credential cannot be replaced', async () => {
    const { root, result } = await copied({
      'skills/food/meals/cache.db': Buffer.from(`\0\0\xff ${PASSWORD} \0`, 'latin1'),
    });
    expect([exists(root, 'skills/food/meals/cache.db'), codes(result)]).toEqual([false, ['secret/known-credential']]);
  });

  it('turns the config into a template, and declares its variables', async () => {
    const secret = (seed) => seededText(seed, 24);
    const config = [
      `# old: ${secret('old')}`,
      `model: {provider: openrouter, default: a/b-4.5-20250101, api_key: ${API_KEY}}`,
      `terminal: {cwd: ${HOME}/menu, timeout: 180}`,
      `display: {tool_progress: off, skin: 'off', empty: }`,
      'voice: {record_key: ctrl+b}',
      `discord: {home_channel: ${583_920_174}, channel_prompts: {'${1_183_920_174_583_920_174n}': Be brief}}`,
      'command_allowlist: [rm]',
      'mcp_servers:',
      `  shop: {command: npx, args: [--token, ${secret('arg')}], env: {SHOP_THING: ${secret('env')}, LOG_LEVEL: debug}}`,
      `  wiki: {url: "http://${[10, 83, 14, 207].join('.')}/mcp", headers: {Authorization: Bearer ${secret('header')}, X-Team: "\${TEAM}"}}`,
    ].join('\r\n');
    const { root, result } = await copied({ 'config.yaml': config, 'SOUL.md': `You know ${secret('env')}.` });
    expect(parse(read(root, TEMPLATE), { version: '1.1' })).toEqual({
      model: { provider: 'openrouter', default: 'a/b-4.5-20250101', api_key: '${MODEL_API_KEY}' },
      terminal: { cwd: '${HOME}/menu', timeout: 180 },
      display: { tool_progress: false, skin: 'off', empty: null },
      voice: { record_key: 'ctrl+b' },
      discord: { home_channel: '${DISCORD_HOME_CHANNEL}', channel_prompts: {} },
      mcp_servers: {
        shop: {
          command: 'npx',
          args: ['--token', '${SHOP_TOKEN}'],
          env: { SHOP_THING: '${SHOP_THING}', LOG_LEVEL: 'debug' },
        },
        wiki: { url: '${WIKI_URL}', headers: { Authorization: 'Bearer ${WIKI_AUTHORIZATION}', 'X-Team': '${TEAM}' } },
      },
    });
    expect(read(root, TEMPLATE)).not.toContain(secret('old'));
    expect(result.variables).toHaveLength(7);
    expect(result.findings).toMatchObject([{ code: 'secret/known-credential', path: 'SOUL.md' }]);
  });

  it.each([
    ['source/profile-config', { 'config.yaml': `api_key: ***\nb: ${API_KEY}` }],
    ['source/profile-no-soul', { 'SOUL.md': '\n' }],
    ['source/profile-installed', { 'distribution.yaml': 'name: theirs' }],
  ])('warns of %s', async (code, files) => {
    expect(codes((await copied(files)).result)).toEqual([code]);
    expect(codes((await copied({ 'config.yaml': '# nothing yet\n' })).result)).toEqual([]);
  });

  it('refuses what is no profile, and a place inside the profile', async () => {
    const from = profile();
    await expect(init(join(folder(), 'chef'), { from: folder({ 'a.md': '' }) })).rejects.toThrow('no Hermes profile');
    await expect(init(join(folder(), 'chef'), { from: join(from, 'SOUL.md') })).rejects.toThrow('cannot be read');
    await expect(init(join(from, 'packs/chef'), { from })).rejects.toThrow('inside the profile');
    await expect(init(join(folder(), 'chef'), { from, skill: ['meal'] })).rejects.toThrow('did you mean "meals"');
  });
});

describe("skills that are someone else's", () => {
  // Python orders paths part by part, so the folder "a" comes before "a.md".
  const STOCK = { 'SKILL.md': skill('stock'), 'a/b.md': 'B', 'a.md': 'A' };
  const hubHash = `sha256:${hermesHash('sha256', { 'SKILL.md': skill('fetched') }, '\0').slice(0, 16)}`;
  const OTHERS = {
    ...Object.fromEntries(Object.entries(STOCK).map(([path, text]) => [`skills/tools/stock/${path}`, text])),
    'skills/tools/stock/__pycache__/a.pyc': 'bytecode',
    'skills/tools/DESCRIPTION.md': 'Made by Hermes.',
    'skills/food/DESCRIPTION.md': '---\ndescription: Food.\n---\n',
    'skills/tools/tuned/SKILL.md': skill('tuned', 'With my changes.'),
    'skills/.bundled_manifest': `stock:${hermesHash('md5', STOCK)}\r\ntuned:${hermesHash('md5', { 'SKILL.md': skill('tuned') })}\r\n`,
    'skills/fetched/SKILL.md': skill('fetched'),
    'skills/.hub/lock.json': JSON.stringify({
      installed: {
        fetched: { source: 'github', identifier: 'example/skills', install_path: 'fetched', content_hash: hubHash },
      },
    }),
  };

  it('leaves out unchanged bundled ones, and starts a vendor entry for the rest', async () => {
    const { root, result } = await copied(OTHERS);
    expect(result.skills.map(({ origin }) => origin)).toEqual(['hub', 'own', 'hermes']);
    expect(
      ['tools/stock', 'tools/DESCRIPTION.md', 'food/DESCRIPTION.md'].map((path) => exists(root, `skills/${path}`)),
    ).toEqual([false, false, true]);
    expect(parse(read(root, 'pack.yaml')).vendor).toEqual([
      { path: 'skills/fetched', type: 'record', source: 'example/skills' },
      {
        path: 'skills/tools/tuned',
        type: 'record',
        source: expect.stringContaining('hermes-agent'),
        modified: expect.any(String),
      },
    ]);
  });

  it('reports a stub, and asks nothing about the words that a build would generate for it', async () => {
    const declared = skill('tuned').replace('---\n', '---\nlicense: MIT\n');
    const { root, result } = await copied({ ...OTHERS, 'skills/tools/tuned/SKILL.md': declared });
    expect(result.questions).toEqual([]);
    expect(result.findings.map(({ message }) => message)).toEqual(
      expect.arrayContaining([
        'its vendor entry does not fill in `license`, `copyright`',
        'the declared licence, MIT, requires credit, but the vendor entry names no copyright holder',
      ]),
    );
    writeTree(root, { 'pack.yaml': `${read(root, 'pack.yaml')}    copyright: Copyright (c) 2026 Example Co.\n` });
    expect(await build(root, { out: folder() })).toMatchObject({ ok: false, questions: [] });
  });

  it('blocks the build until a stub is completed', async () => {
    const { root } = await copied(OTHERS, { skill: ['fetched'] });
    expect(codes(await build(root, { out: folder() }), 'error')).toContain('provenance/incomplete-record');
    writeTree(root, {
      'pack.yaml': `${read(root, 'pack.yaml')}    license: CC-BY-4.0\n    copyright: Example Co\n`,
      'skills/fetched/LICENSE':
        'Copyright 2026 Example Co. Licensed under CC BY 4.0: https://creativecommons.org/licenses/by/4.0/\n',
    });
    expect(codes(await build(root, { out: folder() }), 'error')).toEqual([]);
  });
});

describe('what a copy of a profile must not publish', () => {
  it.each([
    ['Dagny Brakhage', 'You plan meals.', ['Dagny Brakhage', 'Dagny', 'Brakhage']],
    ['Rose Brakhage', 'Ask Rose first.', ['Rose Brakhage', 'Brakhage', 'Rose']],
    ['Will Brakhage', 'Will it keep? It will.', ['Will Brakhage', 'Brakhage']],
  ])('the private list for %s', async (name, soul, expected) => {
    const { root } = await copied({ 'memories/USER.md': `User's name is ${name}.\n`, 'SOUL.md': `${soul}\n` });
    const { terms } = parse(read(root, 'pack.private.yaml'));
    expect(terms.filter((term) => name.includes(term))).toEqual(expected);
  });

  it("a key in a server's address, and a password that only its command names", async () => {
    const [key, password] = [seededText('path', 32, '0123456789abcdef'), `tulip${seededText('db', 3, '2345')}`];
    const servers = { a: { url: `https://example.com/s/${key}` }, b: { command: 'mysql', args: [`-p${password}`] } };
    const { root } = await copied({ 'config.yaml': stringify({ mcp_servers: servers }) });
    expect(parse(read(root, TEMPLATE)).mcp_servers).toEqual({
      a: { url: '${A_URL}' },
      b: { command: 'mysql', args: ['-p${B}'] },
    });
  });

  it('a secret inside an argument, a command or a URL, in the template and wherever a skill repeats it', async () => {
    const [flag, variable, login] = ['flag', 'variable', 'login'].map((seed) => `tulip${seededText(seed, 3, '2345')}x`);
    const header = ['quince', 'lantern'].join('-');
    const args = [`--token=${flag}`, '-e', `API_TOKEN=${variable}`, '--header', `Authorization: Bearer ${header}`];
    const config = {
      terminal: { ssh_host: 'build7.orchardworks.io' },
      mcp_servers: { shop: { command: 'shop', args } },
      quick_commands: { ping: { command: `curl -u admin:${login} https://example.com/ping` } },
    };
    const { root } = await copied({
      '.env': `DB_URL=postgres://app:p%40ss-${login}@example.com/menu\n`,
      'config.yaml': stringify(config),
      'SOUL.md': `Try ${flag} or ${variable} or ${login} or ${header} or p@ss-${login} then stop.\n`,
    });
    expect(read(root, 'SOUL.md').replace(/YOUR_SECRET(_\d)?_HERE/g, 'X')).toBe(
      'Try X or X or X or X or X then stop.\n',
    );
    expect(parse(read(root, TEMPLATE))).toMatchObject({
      terminal: { ssh_host: '${TERMINAL_SSH_HOST}' },
      mcp_servers: {
        shop: {
          args: [
            '--token=${SHOP_TOKEN}',
            '-e',
            'API_TOKEN=${SHOP_API_TOKEN}',
            '--header',
            'Authorization: Bearer ${SHOP_AUTHORIZATION}',
          ],
        },
      },
    });
  });

  it('a real id from the .env, but not a sample one', async () => {
    const id = seededText('chat', 10, '2589');
    const soul = (own) => `Numbers look like 15551234567, and mine is ${own} too.\n`;
    const { root } = await copied({ '.env': `# ALLOWED=15551234567\nALLOWED=${id}\n`, 'SOUL.md': soul(id) });
    expect(read(root, 'SOUL.md')).toBe(soul('YOUR_SECRET_HERE'));
  });

  it("the digests of the profile's files, whatever `include` says", async () => {
    const { root } = await copied();
    writeTree(root, { 'pack.yaml': `${read(root, 'pack.yaml')}include: ['**']\n` });
    const { archive } = await build(root, { out: folder() });
    expect(execFileSync('tar', ['-tzf', archive.path], { encoding: 'utf8' })).not.toContain('.pack-sync.json');
  });
});

it("says so when a profile still has Hermes's own SOUL", async () => {
  const stock = 'You are Hermes Agent, by Nous Research.\n';
  expect(codes((await copied({ 'SOUL.md': stock })).result)).toEqual(['source/profile-no-soul']);
  expect(codes((await copied({ 'SOUL.md': `${stock}\nYou plan meals.\n` })).result)).toEqual([]);
});
