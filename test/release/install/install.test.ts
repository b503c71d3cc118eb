import { execFileSync, spawnSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { install, verify } from 'packwright';
import { beforeAll, describe, expect, test } from 'vitest';
import { contents } from '../../archive/support.ts';
import { extracted } from '../../support/builds.ts';
import { codes, PACK, pack, REPOSITORY } from '../../support/cli.ts';
import { IS_POSIX, needsPosix } from '../../support/posix.js';
import { folder, RECIPE, skill, writeTree } from '../../support/trees.ts';
import {
  configIn,
  editJobs,
  errors,
  installed,
  JOBS,
  job,
  jobList,
  jobsIn,
  newHome,
  ONE,
  RAN,
  read,
  release,
  TEMPLATE,
  TWO,
} from './support.ts';

let [one, two] = ['', ''];
beforeAll(async () => {
  [one, two] = [await release(ONE), await release(TWO)];
});

const upgrade = (options = {}) => install(two, { yes: true, ...options });

describe('a first install', () => {
  test('makes the config, pauses the jobs and lists the variables', async () => {
    const root = newHome('kitchen');
    const { status, stdout } = pack(['install', one, '--yes', '--name', 'Kitchen']);
    expect([status, read(root, 'config.yaml')]).toEqual([0, `${ONE[TEMPLATE]}_config_version: 33\n`]);
    expect(stdout).toMatch(/cron job weekly[\s\S]*to set in .env +SHOP_URL/);
    expect(jobsIn(root)).toMatchObject([{ id: 'weekly', enabled: false, state: 'paused' }]);
    if (IS_POSIX)
      expect([statSync(join(root, '.env')).mode & 0o77, statSync(join(root, 'scripts/menu.sh')).mode & 0o100]).toEqual([
        0, 0o100,
      ]);
    expect(read(root, 'distribution.yaml')).not.toMatch(/^source/m);
    expect(Object.keys(contents(root)).filter((path) => path.endsWith('SKILL.md'))).toHaveLength(2);
  });

  test('writes nothing unless it is confirmed and verified', async () => {
    newHome();
    expect(pack(['install', one], { input: 'y\n' })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('--yes'),
    });
    expect(await install(one, { confirm: () => false })).toMatchObject({ ok: false, installed: false });
    expect(await install(one, { yes: true, dryRun: true })).toMatchObject({ ok: true, installed: false });
    expect(await install(one, { yes: true, sha256: '0'.repeat(64) })).toMatchObject({ ok: false, plan: null });
    expect(readdirSync(process.env.HERMES_HOME)).toEqual([]);
  });

  test.runIf(IS_POSIX).each([
    ['y', true],
    ['', false],
  ])('asks at a terminal, where the answer is "%s"', (answer, written) => {
    const root = newHome();
    const terminal = 'import pty, sys; pty.spawn(sys.argv[1:])';
    const { stdout } = spawnSync('python3', ['-c', terminal, ...PACK, 'install', one], {
      input: `${answer}\n`,
    });
    expect(String(stdout)).toMatch(/cron job weekly[\s\S]*Go ahead\?/);
    expect(existsSync(root)).toBe(written);
  });

  test('gives the same profile from an archive, a folder and a git URL', async () => {
    const clone = extracted(one);
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.org', ...args], { cwd: clone });
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'Release'],
    ])
      git(...args);
    const filesFrom = async (source) => ({ ...contents(await installed(source)), 'local/packwright/install.json': '' });
    const expected = await filesFrom(one);
    expect(await filesFrom(clone)).toEqual(expected);
    expect(await filesFrom(`file://${clone}`)).toEqual(expected);
  });

  test.each(['default', '../up', ''])('refuses the name "%s"', async (name) => {
    await expect(install(one, { yes: true, name })).rejects.toMatchObject({ code: 'usage' });
  });

  test("leaves alone another pack's profile, and one with no manifest", async () => {
    const other = await release({ 'pack.yaml': RECIPE.replace('demo', 'other') });
    await installed(one);
    await expect(install(other, { yes: true, name: 'demo' })).rejects.toThrow('holds another pack');
    const root = writeTree(newHome(), { 'SOUL.md': 'Mine.' });
    await expect(upgrade()).rejects.toThrow('no manifest');
    expect(contents(root)).toEqual({ 'SOUL.md': 'Mine.' });
  });
});

describe('an upgrade', () => {
  const MINE = {
    '.env': 'SHOP_URL=https://example.org\n',
    'memories/MEMORY.md': 'Likes soup.\n',
    'cron/output/weekly/1.md': 'Done.\n',
    'skills/mine/SKILL.md': skill('mine'),
    'skills/meals/SKILL.md': skill('meals', 'No fish.'),
    'scripts/mine.sh': 'true\n',
    'hooks/mine/handler.py': 'pass\n',
  };

  test("keeps the operator's work, brings the pack's changes, and can go back", async () => {
    const root = await installed(one, MINE);
    appendFileSync(join(root, 'config.yaml'), '# Mine.\nmask: 0755 # Octal.\nchat: 1234567890123456789\nmode: off\n');
    editJobs(root, (jobs) => jobs.push(job('mine')) && Object.assign(jobs[0], RAN, { deliver: 'telegram' }));
    const config = read(root, 'config.yaml');

    const { plan } = await upgrade();
    expect(contents(root)).toMatchObject({ ...MINE, 'SOUL.md': TWO['SOUL.md'] });
    expect(readdirSync(join(root, 'skills'))).toEqual(['meals', 'mine', 'shopping']);
    expect(read(root, 'config.yaml')).toContain(config.slice(config.indexOf('# Mine.')));
    expect(read(root, 'config.yaml')).toContain('  # The shop.\n  shop:');
    expect(jobsIn(root)).toMatchObject([
      { ...RAN, deliver: 'telegram', schedule: { expr: '0 8 * * 1' }, next_run_at: null },
      job('mine'),
      { id: 'daily', enabled: false },
    ]);
    expect(plan).toMatchObject({ action: 'upgrade', from: '1.0.0', variablesToSet: [{ name: 'SHOP_KEY' }] });
    expect(await upgrade({ yes: false })).toMatchObject({ ok: true, installed: true, plan: { action: 'none' } });

    expect((await install(plan.previous, { yes: true })).plan.action).toBe('downgrade');
    expect(contents(root)).toMatchObject({ ...MINE, 'config.yaml': config, 'skills/old/notes.md': 'Notes.\n' });
    expect(jobsIn(root)).toMatchObject([{ enabled: true, schedule: { expr: '0 9 * * 1' } }, job('mine')]);
  });

  const CONFLICTS = {
    'an edited file': ['SOUL.md', 'Mine.\n'],
    'an added file': ['skills/shopping/SKILL.md', skill('shopping', 'Mine.')],
    'an edited skill that is withdrawn': ['skills/old/SKILL.md', skill('old', 'Mine.')],
    'a setting': ['config.yaml', 'terminal:\n  timeout: Mine.\n'],
    'a server of the same name': ['config.yaml', 'mcp_servers:\n  shop:\n    url: Mine.\n'],
    'a schedule': [JOBS, jobList(job('weekly', { schedule: { kind: 'cron', expr: 'Mine.' } }))],
  };

  test.each(Object.entries(CONFLICTS))('stops on %s, until a side is chosen', async (_, [path, text]) => {
    const root = await installed(one, { [path]: text });
    const before = contents(root);
    const stopped = await upgrade();
    expect(errors(stopped)).toMatchObject([{ code: 'install/conflict', path }]);
    expect([contents(root), JSON.stringify(stopped).includes('Mine.')]).toEqual([before, false]);

    expect((await upgrade({ onConflict: 'mine' })).installed).toBe(true);
    expect(read(root, path)).toContain('Mine.');
    expect(existsSync(join(root, 'skills/old/notes.md'))).toBe(path.startsWith('skills/old'));

    const other = await installed(one, { [path]: text });
    const { originals } = await upgrade({ onConflict: 'pack' });
    expect([contents(other)[path]?.includes('Mine.') ?? false, read(originals, path)]).toEqual([false, text]);
  });

  test('saves an edited file that installers write, the two that it rewrites, and no other', async () => {
    await installed(one);
    expect(Object.keys(contents((await upgrade()).originals))).toEqual(['config.yaml', JOBS]);
    await installed(one, { '.env.EXAMPLE': '# Mine.\n', 'distribution.yaml': 'name: demo # Mine.\n' });
    expect(Object.keys(contents((await upgrade()).originals))).toEqual([
      '.env.EXAMPLE',
      'config.yaml',
      JOBS,
      'distribution.yaml',
    ]);
  });

  test("names the operator's files that a withdrawn skill leaves behind", async () => {
    await installed(one, { 'skills/old/learned.md': 'Mine.\n', 'skills/old/__pycache__/a.pyc': '' });
    const kept = (await upgrade()).findings.filter(({ code }) => code === 'install/kept');
    expect(kept.map(({ path }) => path)).toEqual(['skills/old/learned.md']);
  });

  test('stops where two skills would share a name, and warns of a job that loses its skill', async () => {
    const root = await installed(one, { 'skills/home/shopping/SKILL.md': skill('shopping') });
    editJobs(root, (jobs) => jobs.push(job('mine', { skills: ['old'] })));
    expect(codes(await upgrade())).toEqual(
      expect.arrayContaining(['install/skill-name', 'install/job-needs-withdrawn']),
    );
  });

  test('does not bring back a removed skill, script or job, unless files are restored', async () => {
    const root = await installed(one, { [JOBS]: jobList() });
    for (const path of ['skills/meals', 'scripts']) rmSync(join(root, path), { recursive: true });
    const paths = () => ['skills/meals', 'scripts'].map((path) => existsSync(join(root, path)));
    await upgrade();
    expect([paths(), jobsIn(root).map(({ id }) => id)]).toEqual([[false, false], ['daily']]);
    await upgrade({ restore: true });
    expect(paths()).toEqual([true, true]);
  });

  test('merges a list of names, and keeps a BOM, CRLF and a link', async () => {
    needsPosix();
    const root = await installed(one);
    const elsewhere = folder({
      'config.yaml': '\ufeffterminal:\r\n  timeout: 600 # Long.\r\n  env_passthrough:\r\n  - MINE\r\nmcp_servers:\r\n',
    });
    rmSync(join(root, 'config.yaml'));
    symlinkSync(join(elsewhere, 'config.yaml'), join(root, 'config.yaml'));
    await upgrade();
    expect(lstatSync(join(root, 'config.yaml')).isSymbolicLink()).toBe(true);
    expect(read(root, 'config.yaml')).toBe(
      '\ufeffterminal:\n  timeout: 900 # Long.\n  env_passthrough:\n  - MINE\n  - SHOP_KEY\nmcp_servers:\n  # The shop.\n  shop:\n    command: shop-server\n'.replaceAll(
        '\n',
        '\r\n',
      ),
    );
  });

  test.each([
    ['config.yaml', 'a: 1\nb: [\n', 'config.yaml:2 is not valid YAML'],
    ['config.yaml', 'terminal: &t\n  timeout: 600\nother: *t\n', 'without changing other settings'],
    [JOBS, '{"jobs": [', 'not a JSON list of jobs'],
    ['local/packwright/install.json', '{"formatVersion": 3}', 'newer version'],
  ])('changes nothing when %s is %j', async (path, text, reason) => {
    const root = await installed(one, { [path]: text });
    const before = contents(root);
    await expect(upgrade()).rejects.toThrow(reason);
    expect(contents(root)).toEqual(before);
  });

  test('never writes through a linked folder', async () => {
    needsPosix();
    const root = await installed(one);
    const elsewhere = join(folder(), 'skills');
    renameSync(join(root, 'skills'), elsewhere);
    symlinkSync(elsewhere, join(root, 'skills'));
    expect(errors(await upgrade({ onConflict: 'pack' }))).toMatchObject([{ path: 'skills' }]);
    expect(readdirSync(elsewhere)).toEqual(['meals', 'old']);
  });

  test('refuses a file that was edited while the question was open', async () => {
    const root = await installed(one);
    const confirm = () => Boolean(writeTree(root, { 'SOUL.md': 'Mine.' }));
    await expect(install(two, { confirm })).rejects.toThrow('edited meanwhile');
  });

  test('under a running gateway goes ahead only if no job changes', async () => {
    const root = await installed(one, { 'gateway.pid': JSON.stringify({ pid: process.pid }) });
    await expect(upgrade()).rejects.toMatchObject({ code: 'locked', hint: expect.stringContaining('gateway stop') });
    const sameJobs = await release({ ...TWO, [JOBS]: ONE[JOBS] });
    expect(pack(['install', sameJobs, '--yes']).stdout).toContain('hermes -p demo gateway restart');
    writeTree(root, { 'gateway.pid': JSON.stringify({ pid: spawnSync(process.execPath, ['-v']).pid }) });
    expect((await upgrade()).installed).toBe(true);
  });

  test('keeps two archives, however many releases pass', async () => {
    const root = await installed(one);
    await upgrade();
    await install(await release({ 'pack.yaml': RECIPE.replace('1.0.0', '3.0.0') }), { yes: true });
    expect(readdirSync(join(root, 'local/packwright'))).toEqual(['2.0.0.tgz', '3.0.0.tgz', 'install.json']);
  });
});

describe('a profile that Hermes made', () => {
  function imported(archive, changes = {}, name = 'demo') {
    const root = newHome(name);
    cpSync(extracted(archive, name), root, { recursive: true });
    return writeTree(root, changes);
  }

  test('is taken over, and loses the source that Hermes would update from', async () => {
    const root = imported(one, {
      'distribution.yaml': 'name: demo\nsource: /somewhere\n',
      'config.yaml': `${ONE[TEMPLATE]}mine: 1\n`,
    });
    editJobs(root, (jobs) => Object.assign(jobs[0], RAN));
    const result = await upgrade();
    expect([result.plan.action, codes(result).includes('install/unknown-origin')]).toEqual(['take-over', true]);
    expect(read(root, 'distribution.yaml')).not.toContain('source');
    expect(configIn(root)).toMatchObject({ mine: 1, terminal: { timeout: 900 }, mcp_servers: { shop: {} } });
    expect(jobsIn(root)).toMatchObject([RAN, { id: 'daily' }]);
    expect(existsSync(join(root, 'skills/old'))).toBe(false);
  });

  test.each([
    ['never copied', 'agent: {max_turns: 9}\n', ['SHOP_URL']],
    ['copied and cut down', 'terminal: {timeout: 600}\n', undefined],
  ])('with a template that was %s', async (_, config, passed) => {
    const root = imported(one, { 'config.yaml': config });
    await install(one, { yes: true });
    expect(configIn(root).terminal).toEqual({ timeout: 600, env_passthrough: passed });
  });

  test('is merged exactly while the folder that Hermes installed from is there', async () => {
    const root = imported(one, { 'distribution.yaml': `name: demo\nsource: ${extracted(one)}\n` });
    editJobs(root, (jobs) => Object.assign(jobs[0], RAN));
    expect(codes(await upgrade())).not.toContain('install/unknown-origin');
    expect(jobsIn(root)[0]).toMatchObject({ enabled: true, schedule: { expr: '0 8 * * 1' } });
  });

  test('is merged exactly once its own release is installed, with a job that had no id', async () => {
    const nameless = (expr) => ({
      [JOBS]: jobList(job(undefined, { name: 'Weekly', schedule: { kind: 'cron', expr } })),
    });
    const first = await release(nameless('0 9 * * 1'));
    const root = imported(first);
    editJobs(root, (jobs) => Object.assign(jobs[0], { id: 'abc123', enabled: true }));
    await install(first, { yes: true });
    await install(await release({ ...TWO, ...nameless('0 8 * * 1') }), { yes: true });
    expect(jobsIn(root)).toMatchObject([{ id: 'abc123', enabled: true, schedule: { expr: '0 8 * * 1' } }]);
  });

  test('from an archive of release 0.1.0 is verified and taken over', async () => {
    const old = join(REPOSITORY, 'test/compatibility/0.1.0');
    const archive = join(old, 'release/larder-0.1.0.tgz');
    const root = imported(archive, { 'skills/mine/SKILL.md': skill('mine') }, 'larder');
    expect(await verify(root, { acceptWaivers: true })).toMatchObject({
      ok: true,
      profile: { added: ['skills/mine/SKILL.md'] },
    });
    const signers = join(old, 'allowed_signers');
    expect((await install(archive, { yes: true, signers })).plan.action).toBe('take-over');
    expect((await verify(root, { signers })).basis).toContain('signature');
  });
});
