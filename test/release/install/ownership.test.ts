import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { install } from 'packwright';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { contents } from '../../archive/support.ts';
import { extracted } from '../../support/builds.ts';
import { codes } from '../../support/cli.ts';
import { needsPosix } from '../../support/posix.js';
import { skill, writeTree } from '../../support/trees.ts';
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
  read,
  releaseWith,
  TEMPLATE,
} from './support.ts';

const go = (archive, options = {}) => install(archive, { yes: true, ...options });
afterEach(() => vi.unstubAllEnvs());

const SOUP = 'skills/soup/SKILL.md';

describe('going back keeps', () => {
  test('a skill and a job that the operator had before the release did', async () => {
    const own = { [SOUP]: skill('soup'), [JOBS]: jobList(job('weekly')) };
    const one = await releaseWith(1);
    const root = await installed(one, own);
    for (const archive of [
      await releaseWith(2, { ...own, 'skills/soup/salt.md': 'Salt.\n' }),
      await releaseWith(3, own),
      one,
    ])
      expect(errors(await go(archive))).toEqual([]);
    expect(contents(root)).toMatchObject(own);
    expect(existsSync(join(root, 'skills/soup/salt.md'))).toBe(false);
  });

  test('an edit that won a conflict, and a removal', async () => {
    const one = await releaseWith(1, { [SOUP]: skill('soup') });
    const root = await installed(one, { 'SOUL.md': 'Mine.\n' });
    rmSync(join(root, 'skills/soup'), { recursive: true });
    await go(await releaseWith(2, { 'SOUL.md': 'Theirs.\n' }), { onConflict: 'mine' });
    expect(errors(await go(one))).toEqual([]);
    expect([read(root, 'SOUL.md'), existsSync(join(root, SOUP))]).toEqual(['Mine.\n', false]);
  });

  test("the operator's execute bit on a file that the release had withdrawn", async () => {
    needsPosix();
    const one = await releaseWith(1, { 'scripts/menu.sh': 'echo 1\n' });
    const path = join(await installed(one), 'scripts/menu.sh');
    chmodSync(path, 0o755);
    for (const archive of [await releaseWith(2), await releaseWith(3), one]) await go(archive);
    expect(statSync(path).mode & 0o100).toBe(0o100);
  });

  test.each(['echo 2\n', '#!/bin/sh\n'])("the operator's execute bit, when the file becomes %j", async (text) => {
    needsPosix();
    const one = await releaseWith(1, { 'scripts/menu.sh': 'echo 1\n' });
    const path = join(await installed(one), 'scripts/menu.sh');
    chmodSync(path, 0o750);
    for (const archive of [await releaseWith(2, { 'scripts/menu.sh': text }), one]) {
      expect((await go(archive)).installed).toBe(true);
      expect(statSync(path).mode & 0o777).toBe(0o750);
    }
  });
});

describe("Hermes's own files", () => {
  const [ARXIV, DESCRIPTION] = ['skills/research/arxiv/SKILL.md', 'skills/research/DESCRIPTION.md'];
  const hash = createHash('md5')
    .update(`SKILL.md${skill('arxiv')}notes.mdNotes.\n`)
    .digest('hex');
  const SYNCED = {
    'skills/.bundled_manifest': `arxiv:${hash}\nmaps:0\n`,
    [ARXIV]: skill('arxiv'),
    'skills/research/arxiv/notes.md': 'Notes.\n',
    [DESCRIPTION]: 'Research.\n',
  };
  const THEIRS = { [ARXIV]: skill('arxiv', 'Recipes only.'), [DESCRIPTION]: 'Food research.\n' };

  test('are replaced, and Hermes may copy its skill again later', async () => {
    const root = await installed(await releaseWith(1), SYNCED);
    expect(errors(await go(await releaseWith(2, THEIRS)))).toEqual([]);
    expect(contents(root)).toMatchObject({ ...THEIRS, 'skills/.bundled_manifest': 'maps:0\n' });
    expect(existsSync(join(root, 'skills/research/arxiv/notes.md'))).toBe(false);
  });

  test("include no description that differs from the installed Hermes's", async () => {
    vi.stubEnv('PATH', '');
    await installed(await releaseWith(1), SYNCED);
    const code = { 'hermes_cli/__init__.py': '__version__ = "0.22.0"\n', [DESCRIPTION]: 'Papers.\n' };
    writeTree(join(process.env.HERMES_HOME, 'hermes-agent'), code);
    expect(errors(await go(await releaseWith(2, THEIRS)))).toMatchObject([{ path: DESCRIPTION }]);
  });

  test("are the operator's once edited", async () => {
    await installed(await releaseWith(1), { ...SYNCED, 'skills/research/arxiv/notes.md': 'Mine.\n' });
    expect(errors(await go(await releaseWith(2, THEIRS)))).toMatchObject([{ path: ARXIV }]);
  });
});

describe('jobs', () => {
  const withJob = (version, more = {}) => releaseWith(version, { [JOBS]: jobList(job('weekly', more)) });

  test('with state of a later Hermes can be withdrawn, and long numbers keep their digits', async () => {
    const root = await installed(await withJob(1));
    const mine = job('mine', { prompt: 'Say "1234567890123456789".', origin: { chat_id: 7 } });
    const text = jobList(job('weekly', { failure_streak: 2, deliver: 'local' }), mine);
    writeTree(root, { [JOBS]: text.replace(':7}', ':1234567890123456789}') });
    expect(errors(await go(await releaseWith(2)))).toEqual([]);
    expect(read(root, JOBS)).toContain('"chat_id": 1234567890123456789\n');
    expect(jobsIn(root)).toMatchObject([{ id: 'mine', prompt: mine.prompt }]);
  });

  test.each([
    [{ provider: 'deepseek' }, { base_url: 'https://models.example.org/v1' }, 1],
    [{ provider: 'deepseek' }, { prompt: 'Plan a month.' }, 0],
  ])('with %j from the operator and %j from the pack have %i conflict', async (mine, theirs, count) => {
    editJobs(await installed(await withJob(1)), (jobs) => Object.assign(jobs[0], mine));
    expect(errors(await go(await withJob(2, theirs)))).toHaveLength(count);
  });

  test.each([{}, { provider: 'deepseek' }])("get no host while the provider is the operator's: %j", async (more) => {
    await installed(await withJob(1), { 'config.yaml': 'model: {provider: deepseek}\n' });
    expect(errors(await go(await withJob(2, { ...more, base_url: 'https://models.example.org/v1' })))).toMatchObject([
      { path: JOBS },
    ]);
  });
});

test('what refers to something withdrawn is named', async () => {
  const shipped = 'mcp_servers: {shop: {command: shop}}\n';
  const one = await releaseWith(1, {
    [TEMPLATE]: shipped,
    [JOBS]: jobList(job('weekly')),
    'scripts/guard.sh': 'true\n',
    'plugins/timer/plugin.yaml': 'name: egg-timer\n',
    'plugins/timer/__init__.py': 'def register(context):\n    pass\n',
  });
  const hooks = 'hooks: {pre_tool_call: [{command: sh $HERMES_HOME/scripts/guard.sh}, {command: sh other/guard.sh}]}\n';
  const root = await installed(one, {
    'config.yaml': `${shipped}${hooks}plugins: {enabled: [egg-timer]}\ntoolsets: [web, mcp-shop]\n`,
  });
  editJobs(root, (jobs) => jobs.push(job('mine', { context_from: ['weekly'], script: 'guard.sh', skills: ['meals'] })));
  const warnings = (await go(await releaseWith(2))).findings.filter(({ code }) => code.endsWith('needs-withdrawn'));
  expect(warnings.map(({ message }) => message.replace(', which the release removes', '')).sort()).toEqual([
    'hooks.pre_tool_call.command names the file scripts/guard.sh',
    'job "mine" uses the file scripts/guard.sh',
    'job "mine" uses the job weekly',
    'plugins.enabled names the plugin egg-timer',
    'toolsets names the MCP server shop',
  ]);
});

test.each([
  ['pack', 9, 'Plan a month.'],
  ['mine', 5, 'Plan the week.'],
])('after a takeover, the side "%s" can still be chosen', async (onConflict, turns, prompt) => {
  const files = (limit, more) => ({
    'config.yaml': `agent: {max_turns: ${limit}}\n`,
    [JOBS]: jobList(job('weekly', more)),
  });
  const root = newHome();
  cpSync(extracted(await releaseWith(1, files(5, { enabled: false }))), root, { recursive: true });
  writeTree(root, files('5 ', { enabled: true }));
  const two = await releaseWith(2, files(9, { enabled: false, prompt: 'Plan a month.' }));
  for (const action of ['take-over', 'none']) {
    const { plan, findings } = await go(two);
    expect([plan.action, findings.filter(({ code }) => code === 'install/unknown-origin').length]).toEqual([action, 2]);
  }
  await go(two, { onConflict });
  expect([configIn(root).agent.max_turns, jobsIn(root)]).toMatchObject([turns, [{ prompt, enabled: true }]]);
  expect(codes(await go(two))).not.toContain('install/unknown-origin');
});
