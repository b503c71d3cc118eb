import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { unpack } from 'packwright';
import { beforeAll, describe, expect, test } from 'vitest';
import { built, contents } from '../archive/support.js';
import { codes, pack } from '../support/cli.js';
import { needsPosix } from '../support/posix.js';
import { folder, RECIPE, skill, writeTree } from '../support/trees.js';

const SAME = { 'skills/meals/scripts/run.sh': '#!/bin/sh\n' };
let [one, two] = ['', ''];

beforeAll(() => {
  one = built({
    ...SAME,
    'skills/old/SKILL.md': skill('old'),
    'skills/meals/a': 'file',
    'skills/meals/b/c': 'in a folder',
  });
  two = built({
    ...SAME,
    'pack.yaml': RECIPE.replace('1.0.0', '2.0.0'),
    'SOUL.md': 'You plan meals and shopping.\n',
    'skills/shopping/SKILL.md': skill('shopping'),
    'skills/meals/a/c': 'in a folder',
    'skills/meals/b': 'file',
  });
});

async function unpacked(archive, changes = {}) {
  const to = join(folder(), 'demo');
  await unpack(archive, { to });
  return writeTree(to, changes);
}

describe('a first unpack', () => {
  test('takes a private list, as verify does, and writes nothing when a term is found', () => {
    const cwd = folder({ 'list.yaml': 'terms: [household]' });
    const { status, stdout } = pack(['unpack', one, '--to', 'demo', '--private', 'list.yaml'], { cwd });
    expect([status, existsSync(join(cwd, 'demo'))]).toEqual([1, false]);
    expect(stdout).toContain('identity/private-term');
  });

  test('makes the folder the pack, and names the command that installs it', () => {
    needsPosix();
    const cwd = folder();
    const { status, stdout } = pack(['unpack', one, '--to', 'my packs/demo'], { cwd });
    expect(status).toBe(0);
    expect(stdout).toContain(`run \`pack install ${one}\``);
    expect(readdirSync(join(cwd, 'my packs'))).toEqual(['demo']);
    const runnable = (path) => (statSync(join(cwd, 'my packs/demo', path)).mode & 0o100) > 0;
    expect([runnable('skills/meals/scripts/run.sh'), runnable('SOUL.md')]).toEqual([true, false]);
  });

  test('fills the empty working folder', async () => {
    const cwd = folder();
    expect(pack(['unpack', one, '--to', '.'], { cwd }).status).toBe(0);
    expect(contents(cwd)).toEqual(contents(await unpacked(one)));
  });

  test('writes nothing when a pin fails', async () => {
    const to = join(folder(), 'demo');
    expect(await unpack(one, { to, sha256: '0'.repeat(64) })).toMatchObject({ ok: false, unpacked: null });
    expect(existsSync(to)).toBe(false);
  });

  test.each([
    ['holds no earlier unpack', true, async () => folder({ 'notes.md': 'mine' })],
    ['already holds this pack', false, () => unpacked(one)],
    ['holds another pack', true, () => unpacked(built({ 'pack.yaml': RECIPE.replace('name: demo', 'name: other') }))],
  ])('leaves alone a folder that %s', async (reason, replace, arrange) => {
    const to = await arrange();
    const before = contents(to);
    await expect(unpack(two, { to, replace })).rejects.toThrow(reason);
    expect(contents(to)).toEqual(before);
  });
});

describe('--replace', () => {
  test('turns an untouched version 1 into version 2', async () => {
    const to = await unpacked(one);
    const { status, stdout } = pack(['unpack', two, '--to', to, '--replace']);
    expect(status).toBe(0);
    expect(stdout).toContain('Replaced 1.0.0 with demo 2.0.0');
    const fresh = await unpacked(two);
    expect(contents(to)).toEqual(contents(fresh));
    expect(readdirSync(to, { recursive: true }).sort()).toEqual(readdirSync(fresh, { recursive: true }).sort());
  });

  test('keeps what was added, and edits to files that version 2 leaves alone or drops', async () => {
    needsPosix();
    const mine = {
      '.env': 'A=1\n',
      'skills/mine/SKILL.md': skill('mine'),
      'skills/meals/SKILL.md': skill('meals', 'No fish.'),
      'skills/old/SKILL.md': skill('old', 'Still in use.'),
    };
    const to = await unpacked(one, mine);
    symlinkSync('SOUL.md', join(to, 'link'));
    mkdirSync(join(to, 'empty'));
    const result = await unpack(two, { to, replace: true });
    expect(result.unpacked.kept).toEqual([
      '.env',
      'empty',
      'link',
      'skills/meals/SKILL.md',
      'skills/mine',
      'skills/old/SKILL.md',
    ]);
    expect(codes(result)).toContain('archive/local-change-kept');
    expect(contents(to)).toMatchObject({ ...contents(await unpacked(two)), ...mine });
    expect(readlinkSync(join(to, 'link'))).toBe('SOUL.md');
  });

  test.each([
    ['SOUL.md', 'SOUL.md'],
    ['skills/shopping/SKILL.md', 'skills/shopping/SKILL.md'],
    ['skills/shopping', 'skills/shopping'],
    ['skills/Shopping/SKILL.md', 'skills/Shopping'],
    ['skills/meals/a', 'skills/meals/a'],
    ['skills/meals/b/mine', 'skills/meals/b/mine'],
  ])('changes nothing when your %s is in the way', async (path, reported) => {
    const to = await unpacked(one, { [path]: 'mine' });
    const before = contents(to);
    const result = await unpack(two, { to, replace: true });
    expect(result.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { code: 'archive/local-change', path: reported },
    ]);
    expect([result.ok, contents(to)]).toEqual([false, before]);
  });

  test('never writes or removes through a link', async () => {
    needsPosix();
    const to = await unpacked(one);
    const elsewhere = join(folder(), 'skills');
    renameSync(join(to, 'skills'), elsewhere);
    symlinkSync(elsewhere, join(to, 'skills'));
    const before = contents(elsewhere);
    expect(codes(await unpack(two, { to, replace: true }), 'error')).toEqual(['archive/local-change']);
    expect(contents(elsewhere)).toEqual(before);
  });

  test('finishes an upgrade that was cut short', async () => {
    const [to, fresh] = [await unpacked(one, { '.unpacking.1-0.tmp/README.md': 'half' }), await unpacked(two)];
    rmSync(join(to, 'skills/old'), { recursive: true });
    rmSync(join(to, 'skills/meals/b/c'));
    cpSync(join(fresh, 'SOUL.md'), join(to, 'SOUL.md'));
    expect((await unpack(two, { to, replace: true })).unpacked.kept).toEqual([]);
    expect(contents(to)).toEqual(contents(fresh));
  });
});
