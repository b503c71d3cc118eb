import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { verify } from 'packwright';
import { beforeEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { pack, REPOSITORY } from '../support/cli.js';
import { bareRepository, git } from '../support/git.js';
import { newKey } from '../support/keys.js';
import { needsPosix } from '../support/posix.js';
import { demoPack, folder } from '../support/trees.js';

const ACTION = parse(readFileSync(join(REPOSITORY, 'action.yml'), 'utf8'));

beforeEach(needsPosix);

/** Runs the main step as a runner does, from its inputs to the outputs that action.yml declares. */
function action(cwd, inputs = {}) {
  const { run, env } = ACTION.runs.steps.find(({ id }) => id === 'pack');
  const filled = (text) =>
    text.replace(/\$\{\{ inputs\.(\S+) }}/, (_, key) => inputs[key] ?? ACTION.inputs[key].default);
  const [files, temporary] = [folder({ output: '', summary: '' }), folder()];
  const result = spawnSync('bash', ['-eo', 'pipefail', '-c', run], {
    cwd,
    encoding: 'utf8',
    env: {
      ...process.env,
      ...Object.fromEntries(Object.entries(env).map(([name, text]) => [name, filled(text)])),
      GITHUB_ACTION_PATH: REPOSITORY,
      GITHUB_SERVER_URL: 'https://example.org',
      GITHUB_OUTPUT: join(files, 'output'),
      GITHUB_STEP_SUMMARY: join(files, 'summary'),
      RUNNER_TEMP: temporary,
    },
  });
  const written = Object.fromEntries(
    Array.from(readFileSync(join(files, 'output'), 'utf8').matchAll(/^(\w+)=(.*)$/gm), (match) => match.slice(1)),
  );
  const outputs = Object.fromEntries(
    Object.entries(ACTION.outputs).map(([name, { value }]) => [name, written[/outputs\.(\w+)/.exec(value)[1]]]),
  );
  return { ...result, outputs, summary: readFileSync(join(files, 'summary'), 'utf8'), left: readdirSync(temporary) };
}

test('a private term is annotated and never shown, and nothing is published', () => {
  const [notes, remote] = ['skills/meals/notes.md', bareRepository()];
  const inputs = { 'private-list': 'terms: [Thornquist]', 'publish-to': remote };
  const { status, stdout, outputs, summary } = action(demoPack({ [notes]: 'Ask Thornquist.\n' }), inputs);
  expect([status, stdout]).toEqual([1, expect.stringContaining(`::error file=${notes},line=1`)]);
  expect([outputs.published, outputs.status, git(remote, 'for-each-ref')]).toEqual(['false', 'failed', '']);
  expect(stdout + summary).not.toContain('Thornquist');
});

test('one pack is signed and published, left alone when unchanged, and compared with its release', async () => {
  const [root, remote, { path: key, signers }] = [demoPack(), bareRepository(), newKey()];
  const inputs = { 'publish-to': remote, 'signing-key': readFileSync(key, 'utf8').trim() };
  const first = action(root, inputs);
  const { basis, archive } = await verify(`file://${remote}`, { signers });
  expect([first.status, basis]).toEqual([0, expect.arrayContaining(['signature'])]);
  expect(first.outputs).toMatchObject({
    ...{ published: 'true', name: 'demo', version: '1.0.0', status: 'published', sha256: archive.sha256 },
    ...{ remote, branch: 'main', tag: 'v1.0.0', commit: git(remote, 'rev-parse', 'main') },
  });
  expect(first.left).toEqual([expect.stringContaining('pack-dist-')]);
  expect(action(root, inputs)).toMatchObject({ status: 0, outputs: { published: 'false', status: 'unchanged' } });

  appendFileSync(join(root, 'skills/meals/SKILL.md'), 'Add soup.\n');
  const pullRequest = action(root, { previous: remote });
  expect([pullRequest.status, pullRequest.stdout]).toEqual([1, expect.stringContaining('manifest/version-reused')]);
  pack(['bump', root, 'patch']);
  const second = action(root, inputs);
  expect(second.outputs).toMatchObject({ published: 'true', tag: 'v1.0.1' });
  expect(second.summary).toMatch(/<td>v1\.0\.1<\/td>[\s\S]*<pre>.*1\.0\.0/);
});

test('a withdrawn release is skipped until its source changes', () => {
  const [root, remote] = [demoPack(), bareRepository()];
  action(root, { 'publish-to': remote });
  pack(['withdraw', '1.0.0', '--to', remote, '--reason', 'It plans no lunch']);
  expect(action(root, { 'publish-to': remote })).toMatchObject({ status: 0, outputs: { status: 'withdrawn' } });
  appendFileSync(join(root, 'skills/meals/SKILL.md'), 'Plan lunch.\n');
  expect(action(root, { 'publish-to': remote })).toMatchObject({ status: 1, outputs: { status: 'failed' } });
});

test('a refusal by the remote is annotated', () => {
  const [root, remote] = [demoPack(), bareRepository()];
  git(root, 'init');
  git(root, 'add', '-A');
  git(root, '-c', 'user.name=A', '-c', 'user.email=a@example.org', 'commit', '-m', 'Source');
  git(root, 'push', remote, 'HEAD:refs/heads/main');
  expect(action(root, { 'publish-to': remote })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/::error .*title=publish\//),
    outputs: { published: 'false', status: 'failed' },
  });
  expect(action(root, { 'publish-to': remote, branch: 'release' }).outputs.branch).toBe('release');
});

test('a step that cannot run says why, with private terms masked', () => {
  const { status, stderr } = action(folder(), { pack: 'Thornquist', 'private-list': 'terms: [Thornquist]' });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^pack: .*\*\*\*/)]);
  expect(stderr).not.toContain('Thornquist');
});

test('in a workspace, only the packs that changed are published', () => {
  const [cwd, remote] = [folder(), bareRepository()];
  for (const name of ['sales', 'support']) pack(['init', name], { cwd });
  const statuses = () => JSON.parse(action(cwd, { 'publish-to': remote }).outputs.packs).map(({ status }) => status);
  expect(statuses()).toEqual(['published', 'published']);
  appendFileSync(join(cwd, 'packs/support/SOUL.md'), 'Be brief.\n');
  pack(['bump', '--all', '--previous', remote], { cwd });
  expect(statuses()).toEqual(['unchanged', 'published']);
  expect(git(remote, 'tag')).toContain('pack/support/v0.1.1');
  expect(action(cwd, { pack: 'sales' }).outputs).toMatchObject({ name: 'sales', status: 'built', published: 'false' });
});
