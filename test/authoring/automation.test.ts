import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, scrubFix, sync } from 'packwright';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { codes } from '../support/cli.js';
import { folder, skill, writeTree } from '../support/trees.js';
import { API_KEY, contents, copied, exists, HOME, PASSWORD, read } from './support.js';

const JOBS = 'cron/jobs.json';
const TEMPLATE = 'config/config.template.yaml';
const HANDLER = 'hooks/greet/handler.py';
const CHAT = ['-100', '4471', '902356'].join('');

const job = (id, fields = {}) => ({
  id,
  name: id,
  prompt: `Plan the ${id}.`,
  skills: [],
  script: null,
  no_agent: false,
  schedule: { kind: 'cron', expr: '0 9 * * 1' },
  repeat: { times: null, completed: 3 },
  enabled: true,
  state: 'scheduled',
  last_error: 'No walnuts',
  deliver: `telegram:${CHAT}:7,local`,
  origin: { platform: 'telegram', chat_id: CHAT },
  ...fields,
});
const jobs = (...list) => ({ [JOBS]: JSON.stringify({ jobs: list }) });
const jobsOf = (root) => JSON.parse(read(root, JOBS)).jobs;
const config = (servers, rest = {}) => ({ 'config.yaml': stringify({ ...rest, mcp_servers: servers }) });
const serversOf = (root) => parse(read(root, TEMPLATE)).mcp_servers;
const edit = (root, path, from, to) => writeTree(root, { [path]: read(root, path).replace(from, to) });
const SHOP = { command: 'shop-server', env: { SHOP_PASSWORD: PASSWORD } };
const HOOK = { 'hooks/greet/HOOK.yaml': 'events: [agent:start]\n', [HANDLER]: 'def handle(event, context): pass\n' };

describe('pack init --from', () => {
  it('brings jobs without their history or chats, with their scripts, and hooks', async () => {
    const { from, root, result } = await copied({
      ...jobs(
        job('menu', { script: `${HOME}/.hermes/scripts/stock.py`, workdir: `${HOME}/kitchen` }),
        job('dentist', { schedule: { kind: 'once', run_at: '2099-01-01T09:00:00Z' } }),
      ),
      ...HOOK,
      'hooks/greet/seen.log': 'walnuts',
      'cron/output/menu/1.md': 'walnuts',
      'scripts/stock.py': 'print(1)\n',
      'scripts/diary.py': 'print("walnuts")\n',
    });
    expect(jobsOf(root)).toEqual([
      {
        id: 'menu',
        name: 'menu',
        prompt: 'Plan the menu.',
        script: 'stock.py',
        schedule: { kind: 'cron', expr: '0 9 * * 1' },
        deliver: 'telegram,local',
        enabled: false,
        state: 'paused',
      },
    ]);
    expect(result.files).toEqual(expect.arrayContaining(['scripts/stock.py', ...Object.keys(HOOK)]));
    expect(JSON.stringify(contents(root))).not.toMatch(/walnuts|dentist/);
    expect(result.leftOut.map(({ path }) => path)).toEqual(
      expect.arrayContaining(['cron/output/', 'scripts/diary.py', 'hooks/greet/seen.log', `${JOBS}#dentist`]),
    );
    expect((await build(root, { out: folder() })).ok).toBe(true);
    expect(await sync(root, { from })).toMatchObject({ status: 'up-to-date', kept: [] });
  });

  it('brings the modules that a script imports, and no others', async () => {
    const { from, root, result } = await copied({
      ...jobs(job('menu', { script: 'stock.py' })),
      'scripts/stock.py': 'import json, pantry as p  # not diary\r\nfrom shop.prices import cost\r\n',
      'scripts/pantry.py': 'import stock\n',
      'scripts/shop/prices.py': 'def cost():\n    import units\n',
      'scripts/shop/receipts.txt': 'walnuts',
      'scripts/units.py': 'GRAM = 1\n',
      'scripts/diary.py': 'print("walnuts")\n',
    });
    expect(result.files.filter((path) => path.startsWith('scripts/')).sort()).toEqual(
      ['pantry.py', 'shop/prices.py', 'stock.py', 'units.py'].map((path) => `scripts/${path}`),
    );
    writeTree(from, { 'scripts/units.py': 'import scales\n', 'scripts/scales.py': 'KILO = 1000\n' });
    await sync(root, { from });
    expect(read(root, 'scripts/scales.py')).toBe('KILO = 1000\n');
  });

  it('copies no credential, nor the part of one at which Hermes cut a name', async () => {
    const prompt = `Order the week's food, with the login ${PASSWORD} please.`;
    const { from, root } = await copied({
      ...jobs(job('menu', { prompt, name: prompt.slice(0, 50), script: 'a.py' })),
      ...HOOK,
      [HANDLER]: `def handle(event, context): send("${PASSWORD}")\n`,
      'scripts/a.py': `login("${PASSWORD}")\n`,
    });
    expect(JSON.stringify(contents(root))).not.toContain(PASSWORD.slice(0, 10));
    expect(jobsOf(root)[0].name).toBe("Order the week's food, with the login");
    expect((await sync(root, { from })).status).toBe('up-to-date');
  });

  it('knows a credential that JSON has escaped', async () => {
    const password = PASSWORD.replace('-', '"').replace('-', '\\');
    const { root } = await copied({
      '.env': `SHOP_PASSWORD='${password}'\n`,
      ...jobs(job('menu', { prompt: `Use\n${password} today.` })),
    });
    expect(JSON.stringify(contents(root))).not.toContain('lantern');
  });

  it('leaves out a job whose skill was not chosen', async () => {
    const files = { ...jobs(job('diary', { skills: ['diary'] })), 'skills/diary/SKILL.md': skill('diary') };
    const { from, root } = await copied(files, { skill: ['meals'] });
    await sync(root, { from });
    expect(exists(root, JOBS)).toBe(false);
    await sync(root, { from, skill: ['diary'] });
    expect(jobsOf(root)).toHaveLength(1);
  });
});

describe('pack sync', () => {
  it('does not count run history as a change, even for a job that has used up its runs', async () => {
    const { from, root } = await copied(jobs(job('menu'), job('trial', { repeat: { times: 4, completed: 3 } })));
    const before = contents(root);
    const ran = {
      enabled: false,
      last_run_at: 'now',
      repeat: { times: null, completed: 9 },
      deliver: 'telegram:1,local',
    };
    writeTree(from, jobs(job('menu', ran)));
    expect((await sync(root, { from })).status).toBe('up-to-date');
    expect(contents(root)).toEqual(before);
  });

  it('decides job by job, and brings the script of a new one, rewritten', async () => {
    const diary = job('diary', { script: 'diary.py' });
    const { from, root } = await copied({
      ...jobs(job('menu'), job('list'), job('old'), diary),
      'scripts/diary.py': '1',
    });
    const [menu, list, old] = jobsOf(root);
    rmSync(join(root, 'scripts'), { recursive: true });
    writeTree(root, {
      ...jobs(menu, { ...list, prompt: 'Mine.' }, old),
      'pack.private.yaml': 'rewrite: {Ravensgate: Acme}',
    });
    writeTree(from, {
      ...jobs(job('menu', { prompt: 'Feed Ravensgate.' }), job('list'), diary, job('new', { script: 'ravensgate.py' })),
      'scripts/ravensgate.py': 'print(1)\n',
      'scripts/diary.py': '2',
    });
    expect(await sync(root, { from })).toMatchObject({ ok: true, kept: [`${JOBS}#list`, `${JOBS}#diary`] });
    expect(jobsOf(root).map(({ prompt }) => prompt)).toEqual(['Feed Acme.', 'Mine.', 'Plan the new.']);
    expect([jobsOf(root)[2].script, Object.keys(contents(join(root, 'scripts')))]).toEqual(['acme.py', ['acme.py']]);
    expect((await sync(root, { from })).status).toBe('up-to-date');
  });

  it('stops at a job edited on both sides, until one is chosen', async () => {
    const { from, root } = await copied(jobs(job('menu')));
    edit(root, JOBS, 'Plan', 'Cook');
    edit(from, JOBS, 'Plan', 'Bake');
    expect(await sync(root, { from })).toMatchObject({ status: 'stopped', conflicts: [{ path: `${JOBS}#menu` }] });
    await sync(root, { from, take: [`${JOBS}#menu`] });
    expect(jobsOf(root)[0].prompt).toBe('Bake the menu.');
  });

  it.each([
    ['job', jobs(job('menu', { prompt: `Use ${PASSWORD}.` }))],
    ['hook', { [HANDLER]: `def handle(event, context): send("${PASSWORD}")\n` }],
    ['script', { 'scripts/a.py': `login("${PASSWORD}")\n` }],
  ])('stops at a credential in a %s, unless told to fix it', async (_, files) => {
    const { from, root } = await copied({ ...jobs(job('menu', { script: 'a.py' })), ...HOOK, 'scripts/a.py': '1' });
    writeTree(from, files);
    const stopped = await sync(root, { from });
    expect([stopped.status, codes(stopped, 'error')]).toEqual(['stopped', ['secret/known-credential']]);
    expect((await sync(root, { from, fix: true })).status).toBe('updated');
    expect(JSON.stringify([stopped, contents(root)])).not.toContain(PASSWORD);
  });

  it('repeats what `scrub --fix` did to a job', async () => {
    const { from, root } = await copied(jobs(job('menu', { prompt: `Read ${HOME}/menu.txt.` })));
    await scrubFix(root);
    edit(from, JOBS, 'Read', 'Print');
    expect((await sync(root, { from })).ok).toBe(true);
    expect(jobsOf(root)[0].prompt).toBe('Print /home/user/menu.txt.');
  });

  it("keeps the pack's jobs when the profile's do not parse", async () => {
    const { from, root } = await copied(jobs(job('menu')));
    writeTree(from, { [JOBS]: '{"jobs": [' });
    expect(codes(await sync(root, { from }), 'warning')).toContain('source/profile-config');
    expect(jobsOf(root)).toHaveLength(1);
  });

  it('brings servers with variables for their secrets, and only reports other settings', async () => {
    const { from, root } = await copied(config({ shop: SHOP, old: { command: 'old' } }, { agent: { max_turns: 10 } }));
    edit(root, TEMPLATE, 'agent:', '# Mine.\nagent:');
    edit(root, 'pack.yaml', /^env:\n/m, 'env:\n  - name: OVEN_URL\n');
    const farm = { url: 'https://example.com/mcp', headers: { Authorization: `Bearer ${API_KEY}x` } };
    const shop = { ...SHOP, env: { SHOP_PASSWORD: `${PASSWORD}-2` } };
    writeTree(from, {
      ...config({ shop, farm }, { agent: { max_turns: 20 }, timezone: 'UTC' }),
      'SOUL.md': 'You plan meals, with MODEL_API_KEY.\n',
    });
    const result = await sync(root, { from });
    expect(serversOf(root)).toEqual({
      shop: { ...SHOP, env: { SHOP_PASSWORD: expect.stringMatching(/^\$\{SHOP_PASSWORD\}$/) } },
      farm: { ...farm, headers: { Authorization: expect.stringMatching(/^Bearer \$\{FARM_AUTHORIZATION\}$/) } },
    });
    expect(read(root, TEMPLATE)).toContain('# Mine.\nagent:\n  max_turns: 10');
    expect(parse(read(root, 'pack.yaml')).env.map(({ name }) => name)).toContain('FARM_AUTHORIZATION');
    expect(result.drift.map(({ name, status }) => `${name} ${status}`)).toEqual([
      'agent.max_turns differs',
      'timezone profile-only',
      'MODEL_API_KEY profile-only',
      'OVEN_URL pack-only',
    ]);
    expect((await sync(root, { from })).status).toBe('up-to-date');
  });

  it("never gives one server's variable to another", async () => {
    const server = (name) => ({ command: name, env: { API_KEY: `${PASSWORD}-${name}` } });
    const { from, root } = await copied(config({ a: server('a'), b: server('b') }));
    writeTree(from, config({ b: { ...server('b'), command: 'b2' }, c: server('c') }));
    await sync(root, { from });
    expect(read(root, TEMPLATE).match(/b2|API_KEY_?\d*(?=\})/g)).toEqual(['b2', 'API_KEY_2', 'API_KEY_3']);
    expect((await sync(root, { from })).status).toBe('up-to-date');
  });

  it('keeps the template if the state does not record its servers', async () => {
    const { from, root } = await copied(config({ shop: SHOP, diary: { command: 'diary' } }));
    writeTree(root, {
      '.pack-sync.json': '{"formatVersion": 1, "files": {}}',
      [TEMPLATE]: 'mcp_servers: {shop: {command: mine}}\n',
    });
    for (const _ of ['first', 'second'])
      expect(await sync(root, { from })).toMatchObject({
        kept: [`${TEMPLATE}#shop`, `${TEMPLATE}#diary`],
        changes: [],
      });
    await sync(root, { from, take: [`${TEMPLATE}#diary`] });
    expect(serversOf(root)).toEqual({ shop: { command: 'mine' }, diary: { command: 'diary' } });
  });

  it('adds nothing to a hook that was deleted in the pack', async () => {
    const { from, root } = await copied(HOOK);
    rmSync(join(root, 'hooks'), { recursive: true });
    writeTree(from, { 'hooks/greet/words.txt': 'Hello' });
    expect((await sync(root, { from })).status).toBe('up-to-date');
  });
});
