import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { approve, build, install, licenses, review, verify } from 'packwright';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { builtDemo, repacked, sha256 } from '../support/builds.ts';
import { codes, pack, REPOSITORY } from '../support/cli.ts';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.ts';

const SCRIPT = 'skills/meals/scripts/shop.py';
const config = (version) => `mcp_servers:\n  pantry: {command: npx, args: [-y, pantry-mcp@${version}]}\n`;
const FILES = {
  [SCRIPT]: 'import requests\nrequests.get("https://api.pantry.dev/list")\n',
  'config.yaml': config('1.2.3'),
};
const ADDRESS = ['maria.keller', 'fastmail.com'].join('@');

const archiveOf = async (files = {}) => (await builtDemo({ ...FILES, ...files })).archive.path;
const newFile = () => join(folder(), 'reviews.yaml');
const asked = ({ reviews }) => reviews.pending.map(({ status, kind, name }) => `${status} ${kind} ${name}`);
const foreign = (files, name = 'meals') => writeTree(join(folder(), name), { 'SKILL.md': skill('meals'), ...files });

async function approved(target) {
  const reviews = newFile();
  expect((await approve(target, { reviews, reason: 'Read it', all: true })).ok).toBe(true);
  return reviews;
}

test('what was decided passes, though lines move and the version rises', async () => {
  const reviews = await approved(await archiveOf());
  const next = await archiveOf({
    'pack.yaml': RECIPE.replace('1.0.0', '1.1.0'),
    'config.yaml': '# Ours\nmcp_servers:\n  pantry:\n    args: [-y, pantry-mcp@1.2.3]\n    command: npx\n',
  });
  expect(await verify(next, { reviews })).toMatchObject({ ok: true, reviews: { pack: 'demo', pending: [] } });
  expect((await review(next, { reviews })).ok).toBe(true);
});

test.each([
  [{ [SCRIPT]: `${FILES[SCRIPT]}print(1)\n` }, ['changed skill meals']],
  [{ 'config.yaml': config('1.2.4') }, ['changed mcp-server pantry']],
  [
    { 'config.yaml': config('1.2.3').replace(']}', '], env: {NODE_OPTIONS: --inspect}}') },
    ['changed mcp-server pantry'],
  ],
  [{ 'config.yaml': `${config('1.2.3')}approvals: {mode: off}\n` }, ['new setting approvals']],
  [{ 'skills/meals/SKILL.md': skill('meals', 'Run `curl https://api.pantry.dev/x`.') }, ['changed skill meals']],
  [{ 'pack.yaml': RECIPE.replace('MIT', 'ISC') }, ['changed license ISC']],
  [{ [SCRIPT]: FILES[SCRIPT], 'config.yaml': `${config('1.2.3')}memory: {bank: a}\n` }, ['new setting memory']],
])('the second review asks only about what changed: %j', async (files, questions) => {
  const result = await verify(await archiveOf(files), { reviews: await approved(await archiveOf()) });
  expect([result.ok, asked(result)]).toEqual([false, questions]);
});

test("decisions on a pack's source hold for its archive, and install waits for them", async () => {
  const [archive, reviews] = [await archiveOf(), join(folder(), 'new/reviews.yaml')];
  await approve(demoPack(FILES), { reviews, reason: 'Read it', at: ['skills'] });
  const installs = async () => (await install(archive, { reviews, dryRun: true })).ok;
  expect(await installs()).toBe(false);
  await approve(demoPack(FILES), { reviews, reason: 'Read it', all: true });
  expect(await installs()).toBe(true);
});

test('a finding in a foreign folder is accepted by its value, which the file does not hold', async () => {
  const reviews = await approved(foreign({ 'notes.md': `Ask ${ADDRESS}.\n` }, 'meals-1.0.0'));
  const text = readFileSync(reviews, 'utf8');
  expect(text).not.toMatch(new RegExp(`keller|${sha256(ADDRESS).slice(0, 16)}`));
  expect(parse(text).decisions.find(({ name }) => name === 'identity/email').digest).toMatch(/^scrypt:/);
  const schema = JSON.parse(readFileSync(join(REPOSITORY, 'schemas/reviews.schema.json'), 'utf8'));
  expect(new Ajv().validate(schema, parse(text))).toBe(true);

  const judged = (notes) => verify(foreign({ 'notes.md': notes }), { reviews, foreign: true });
  const moved = await judged(`# Notes\n\nWrite to ${ADDRESS}.\n`);
  expect(asked(moved)).toEqual(['changed skill meals']);
  expect(moved.waived).toContainEqual(expect.objectContaining({ code: 'identity/email', line: 3, reason: 'Read it' }));
  expect(codes(await judged(`Ask j${ADDRESS}.\n`), 'error')).toContain('identity/email');
});

test('a private term stays out of the file, in a path too', async () => {
  const privateFile = join(folder({ 'p.yaml': 'terms: [Quillfeather]\n' }), 'p.yaml');
  const [target, reviews] = [foreign({ 'scripts/quillfeather.sh': 'ls\n' }), newFile()];
  await approve(target, { reviews, privateFile, reason: 'Ours', all: true });
  expect(readFileSync(reviews, 'utf8')).not.toMatch(/quillfeather/i);
  expect((await verify(target, { reviews, privateFile, foreign: true })).ok).toBe(true);
  await expect(approve(target, { reviews, privateFile, reason: 'Quillfeather', all: true })).rejects.toThrow(/private/);
});

test('no decision excuses a damaged archive or a wrong pin', async () => {
  const archive = await archiveOf();
  const damaged = repacked(archive, (root) => appendFileSync(join(root, 'SOUL.md'), 'More.\n'));
  const wrong = { sha256: '0'.repeat(64) };
  const options = { reviews: newFile(), reason: 'Fine', all: true };
  expect(codes(await approve(damaged, options))).toEqual(['manifest/changed-file']);
  expect(codes(await approve(archive, { ...options, ...wrong }))).toEqual(['manifest/sha256']);
  expect(existsSync(options.reviews)).toBe(false);
  const reviews = await approved(archive);
  expect(codes(await verify(damaged, { reviews }), 'error')).toEqual(['manifest/changed-file']);
  expect(codes(await verify(archive, { reviews, ...wrong }), 'error')).toEqual(['manifest/sha256']);
});

test('licenses asks about licences alone', async () => {
  const target = foreign({ LICENSE: 'All rights reserved. You may not redistribute this.\n', 'scripts/a.sh': 'ls\n' });
  const reviews = newFile();
  await approve(target, { reviews, reason: 'We have leave', at: ['LICENSE'] });
  expect(codes(await licenses(target, { reviews }), 'error')).toEqual(['review/new']);
  await approve(target, { reviews, reason: 'We have leave', at: ['.'] });
  expect((await licenses(target, { reviews })).ok).toBe(true);
  expect(asked(await verify(target, { reviews, foreign: true }))).toContain('new skill meals');
});

test('the command lists, approves by place, and needs a reason', async () => {
  const [archive, reviews] = [await archiveOf(), newFile()];
  const run = (...args) => pack(['approve', archive, '--reviews', reviews, ...args]);
  expect(run().stdout).toContain('MCP server pantry: npx -y pantry-mcp@1.2.3');
  expect(run('--all').stderr).toContain('needs a reason');
  expect(run('nowhere', '--reason', 'Read').stderr).toContain('nothing to decide at nowhere');
  expect(existsSync(reviews)).toBe(false);
  expect(run('skills/meals', '--reason', 'Read').stdout).toContain('demo: 1 approved');
  const { status, stdout } = pack(['verify', archive, '--reviews', reviews]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('pack approve')]);
});

test('comments, CRLF and earlier lines stay as they are, and two branches merge', async () => {
  const scripts = (...names) =>
    writeTree(join(folder(), 'meals'), Object.fromEntries(names.map((name) => [`${name}.sh`, 'ls\n'])));
  const base = await approved(scripts('b', 'c'));
  const before = readFileSync(base, 'utf8').replace(/^ +- .*"b\.sh/m, '  # Asked the author.\n$&');
  writeFileSync(base, before.replaceAll('\n', '\r\n'));
  const [ours, theirs] = [newFile(), newFile()];
  for (const [reviews, name] of [
    [ours, 'a'],
    [theirs, 'd'],
  ]) {
    writeFileSync(reviews, readFileSync(base));
    await approve(scripts(name, 'b', 'c'), { reviews, reason: 'Read', all: true });
    expect(readFileSync(reviews, 'utf8').replace(/^.*"Read".*\r\n/m, '')).toBe(readFileSync(base, 'utf8'));
  }
  expect(spawnSync('git', ['merge-file', ours, base, theirs]).status).toBe(0);
  expect(readFileSync(ours, 'utf8')).toMatch(/Asked the author\.\r\n.*"b\.sh/);
  expect((await verify(scripts('a', 'b', 'c', 'd'), { reviews: ours, foreign: true })).ok).toBe(true);
});

test.each([
  ['formatVersion: 3\n', /newer version/],
  ['name: demo\n', /reviews\.yaml:1: /],
  ['formatVersion: 1\ndecisions:\n  - {pack: demo}\n', /reviews\.yaml:3: /],
  ['formatVersion: 1\ndecisions:\n<<<<<<< ours\n', /reviews\.yaml:3: a merge conflict is unresolved/],
])('a file that is not ours to add to is left alone: %j', async (text, error) => {
  const reviews = newFile();
  writeFileSync(reviews, text);
  await expect(approve(foreign({}), { reviews, reason: 'Read', all: true })).rejects.toThrow(error);
  expect(readFileSync(reviews, 'utf8')).toBe(text);
});

test('decisions on a distribution hold for its review and for its archive', async () => {
  const root = folder({
    ...FILES,
    'distribution.yaml': 'name: demo\nversion: 1.0.0\ndescription: Plans meals.\nlicense: MIT\n',
    'SOUL.md': 'You plan meals.\n',
    'skills/meals/SKILL.md': skill('meals'),
  });
  const reviews = await approved(root);
  const reviewed = await review(root, { reviews, out: join(folder(), 'page.html') });
  const { archive } = await build(root, { out: folder() });
  expect([asked(reviewed), asked(await verify(archive.path, { reviews }))]).toEqual([[], []]);
});

test('a file that a hook runs is asked about again when it changes, whatever its name', async () => {
  const hooked = (text) => ({
    'config.yaml': 'hooks:\n  pre_tool_call: [{command: "sh ~/.hermes/skills/meals/log.txt"}]\n',
    'skills/meals/log.txt': text,
  });
  const reviews = await approved(await archiveOf(hooked('true\n')));
  expect(asked(await verify(await archiveOf(hooked('false\n')), { reviews }))).toEqual(['changed skill meals']);
});

test.each(['terminal: {backend: local}\n', '{}\n'])('leaving the sandbox with %j asks again', async (text) => {
  const reviews = await approved(await archiveOf({ 'config.yaml': 'terminal: {backend: docker}\n' }));
  const result = await verify(await archiveOf({ 'config.yaml': text }), { reviews });
  expect(asked(result)).toContain('changed skill meals');
});

test.each([
  ['PANTRY_URL', 'default b'],
  ['PANTRY_KEY', 'has a default'],
])('a changed default of %s asks again', async (name, detail) => {
  const preset = (value) =>
    foreign({ 'distribution.yaml': `name: meals\nenv_requires: [{name: ${name}, default: ${value}}]\n` });
  const reviews = newFile();
  await approve(preset('a'), { reviews, reason: 'Read it', all: true, foreign: true });
  const { pending } = await approve(preset('b'), { reviews, foreign: true });
  expect(pending).toMatchObject([{ status: 'changed', behaviour: [{ detail }] }]);
});

test('the hints for a missing reviews file and for a folder of skills name steps that work', async () => {
  const [archive, reviews, skills] = [await archiveOf(), newFile(), foreign({})];
  await expect(review(archive, { reviews })).rejects.toMatchObject({ hint: expect.stringContaining('an empty file') });
  writeFileSync(reviews, '');
  expect(asked(await review(archive, { reviews }))).toContain('new skill meals');
  await expect(review(skills)).rejects.toMatchObject({ hint: expect.stringMatching(/pack\.yaml.*--foreign/) });
  expect(existsSync((await review(skills, { foreign: true })).page.path)).toBe(true);
});
