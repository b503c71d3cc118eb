import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import matter from 'gray-matter';
import { checkFix } from 'packwright';
import { expect, test } from 'vitest';
import { codes, pack } from '../support/cli.js';
import { demoPack, folder, RECIPE } from '../support/trees.js';

const SKILL = 'skills/meals/SKILL.md';
const BODY = '\n# Meals\n\nUse when: hungry.\r\n---\nname: x\n';
const withHead = (lines) => `---\n${lines}\n---\n${BODY}`;
const read = (root, path) => readFileSync(join(root, path), 'utf8');

test.each([
  ['description: Use when: hungry', 'description: "Use when: hungry"'],
  ['description: Plans meals.\n  Use it when: hungry', 'description: "Plans meals. Use it when: hungry"'],
  ['description: "Say "go" in C:\\meals"', 'description: "Say \\"go\\" in C:\\\\meals"'],
  ["description: 'Plan a week's meals'", 'description: "Plan a week\'s meals"'],
  ['description: [beta] Plans meals.', 'description: "[beta] Plans meals."'],
  ['description: 2027', 'description: "2027"'],
  ['description: D.\nversion: 1.10 # kept', 'description: D.\nversion: "1.10" # kept'],
  ['descripton: a: b\nLicence: MIT', 'description: "a: b"\nlicense: MIT'],
  [
    'description: D.\nmetadata:\n  hermes:\n    requires_toolsets: terminal, web',
    'description: D.\nmetadata:\n  hermes:\n    requires_toolsets: [terminal, web]',
  ],
])('%j is repaired, and the body stays', async (typed, right) => {
  const root = demoPack({ [SKILL]: withHead(`name: meals\n${typed}`) });
  const result = await checkFix(root);
  expect([read(root, SKILL), codes(result, 'error')]).toEqual([withHead(`name: meals\n${right}`), []]);
  expect(read(result.originals, SKILL)).toBe(withHead(`name: meals\n${typed}`));
});

test.each([
  'description: "Never closed',
  'description: D.\nmetadata: version: 1',
  'description: D.\ntags: - a',
  'description: D.\nauthor: @ann # ours',
  'description: D.\ntags: [a, @b',
  'description: D.\n  version: 1',
  'description: D.\nplatform: [macos]\nauthors: [A]\nsticky: yes',
])('%j has no one right answer, and stays', async (typed) => {
  const root = demoPack({ [SKILL]: withHead(`name: meals\n${typed}`) });
  expect(await checkFix(root)).toMatchObject({ changes: [], written: false, originals: null });
});

test('a file saved on Windows keeps its line endings and loses its byte order mark', async () => {
  const root = folder({ [SKILL]: '\ufeff---\r\nname: meals\r\ndescription: a: b\r\n---\r\nGo.\r\n' });
  expect((await checkFix(root)).ok).toBe(true);
  expect(read(root, SKILL)).toBe('---\r\nname: meals\r\ndescription: "a: b"\r\n---\r\nGo.\r\n');
});

test('each pack of a workspace is repaired, and a dry run only shows the diff', () => {
  const broken = withHead('name: meals\ndescription: a: b');
  const root = folder({
    'packs/a/pack.yaml': RECIPE,
    'packs/a/SOUL.md': '\ufeffYou cook.\n',
    [`packs/a/${SKILL}`]: broken,
  });
  const preview = pack(['check', root, '--fix', '--dry-run']);
  expect([preview.status, read(root, `packs/a/${SKILL}`)]).toEqual([1, broken]);
  expect(preview.stdout).toContain('+description: "a: b"');
  expect([pack(['check', root, '--fix']).status, read(root, 'packs/a/SOUL.md')]).toEqual([0, 'You cook.\n']);
});

test('whatever is typed after "Use when:" reads back as it was typed', async () => {
  const texts = fc.sample(fc.stringMatching(/^[!-~][ -~]{0,30}[!-~]$/), { seed: 7, numRuns: 150 });
  const files = texts.map((text, at) => [`s${at}/SKILL.md`, withHead(`name: s${at}\ndescription: Use when: ${text}`)]);
  const root = folder(Object.fromEntries(files));
  await checkFix(root);
  expect(files.map(([path]) => matter(read(root, path), {}).data.description)).toEqual(
    texts.map((text) => `Use when: ${text}`),
  );
});

const SCRIPT = { 'skills/meals/scripts/a.py': 'import os\nkey = os.environ["PANTRY_API_KEY"]\n' };

test('scripts, jobs and servers are repaired, and then pass --strict', async () => {
  const job = { prompt: 'Plan.', enabled: false, schedule: { kind: 'cron', expr: '0 9 * * 1' } };
  const root = demoPack({
    'skills/meals/scripts/a.sh': '\ufeff#!/bin/sh\r\necho hi\r\n',
    'cron/jobs.json': JSON.stringify({ jobs: [job, { ...job, id: 'kept' }] }),
    'config/config.template.yaml': 'mcp_servers:\n  a: {command: pantry, args: [8080], env: {FAST: 1}}\n',
  });
  expect((await checkFix(root, { strict: true })).ok).toBe(true);
  expect(read(root, 'skills/meals/scripts/a.sh')).toBe('#!/bin/sh\necho hi\n');
  expect(read(root, 'config/config.template.yaml')).toContain('args: ["8080"], env: {FAST: "1"}');
  expect(JSON.parse(read(root, 'cron/jobs.json')).jobs).toEqual([
    { id: expect.stringMatching(/^[\da-f]{12}$/), ...job },
    { ...job, id: 'kept' },
  ]);
});

test.each([demoPack, folder])('only its author knows whether a skill needs a variable', async (make) => {
  const root = make({ ...SCRIPT, [SKILL]: withHead('name: meals\ndescription: D.') });
  const result = await checkFix(root);
  expect(result.changes).toEqual([]);
  expect(codes(result)).toContain('config/undeclared-variable');
});

test.each([
  'required_environment_variables: PANTRY_API_KEY',
  'required_enviroment_variables: [PANTRY_API_KEY]',
  'prerequisits: {env_vars: [PANTRY_API_KEY]}',
  'allowed_tools: Bash',
  'metadata: {hermes: {fallback_for_toolsets: web}}',
  'metdata: {hermes: {requires_toolsets: [web]}}',
])('%j is ignored by Hermes, and is not repaired into something that takes effect', async (typed) => {
  const result = await checkFix(folder({ [SKILL]: withHead(`name: meals\ndescription: D.\n${typed}`) }));
  expect(result.changes).toEqual([]);
  expect(codes(result).join()).toMatch(/skill\/(?:ignored-value|unknown-key)/);
});

test('a job that gets an id keeps every digit of its numbers', async () => {
  const job = '{"prompt": "Plan 1.0", "schedule": {"kind": "interval", "minutes": 5}, "n": 12345678901234567891}';
  const root = demoPack({ 'cron/jobs.json': `{"jobs": [${job}]}` });
  await checkFix(root);
  expect(read(root, 'cron/jobs.json')).toMatch(/"id": "\w{12}".*"Plan 1\.0".*"n": 12345678901234567891\n/s);
});
