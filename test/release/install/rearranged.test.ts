import { existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { install, verify } from 'packwright';
import { beforeAll, describe, expect, test } from 'vitest';
import { codes, pack } from '../../support/cli.ts';
import { needsPosix } from '../../support/posix.js';
import { folder, RECIPE, skill } from '../../support/trees.ts';
import { installed, read, release } from './support.ts';

const NEXT = { 'pack.yaml': RECIPE.replace('1.0.0', '2.0.0') };
let [one, moves, withdraws] = ['', '', ''];
beforeAll(async () => {
  one = await release({ 'skills/soup/SKILL.md': skill('soup') });
  moves = await release({
    ...NEXT,
    'skills/kitchen/soup/SKILL.md': skill('soup'),
    'skills/shop/SKILL.md': skill('shop'),
  });
  withdraws = await release(NEXT);
});

const upgrade = (archive, options = {}) => install(archive, { yes: true, ...options });

describe('skills are known by name', () => {
  test.each([
    ['under another folder name', 'skills/errands/SKILL.md', ['install/skill-name']],
    ['where Hermes does not look', 'skills/.archive/shop/SKILL.md', []],
  ])("the operator's skill of an arriving name, %s", async (_, path, expected) => {
    await installed(one, { [path]: skill('shop') });
    expect(codes(await upgrade(moves), 'error')).toEqual(expected);
  });

  test('and behind a link, even one that loops', async () => {
    needsPosix();
    const root = await installed(one);
    const mine = folder({ 'errands/SKILL.md': skill('shop') });
    symlinkSync(mine, join(root, 'skills/mine'));
    symlinkSync(mine, join(mine, 'again'));
    expect(codes(await upgrade(moves), 'error')).toEqual(['install/skill-name']);
  });

  test('a removed skill stays out when the release moves it', async () => {
    const root = await installed(one);
    rmSync(join(root, 'skills/soup'), { recursive: true });
    expect(pack(['install', moves, '--yes']).stdout).toMatch(/as you left it +skills\/kitchen\/soup\n/);
    expect(existsSync(join(root, 'skills/kitchen'))).toBe(false);
  });

  test('an edited skill that stays does not arrive a second time', async () => {
    const root = await installed(one, { 'skills/soup/SKILL.md': skill('soup', 'Mine.') });
    expect((await upgrade(moves, { onConflict: 'mine' })).installed).toBe(true);
    expect((await upgrade(moves)).plan.action).toBe('none');
    expect(existsSync(join(root, 'skills/kitchen'))).toBe(false);
    expect(read(root, 'skills/soup/SKILL.md')).toContain('Mine.');
  });

  test('a renamed folder that a withdrawal cannot reach is named', async () => {
    const root = await installed(one);
    renameSync(join(root, 'skills/soup'), join(root, 'skills/broth'));
    expect(codes(await upgrade(one))).not.toContain('install/skill-moved');
    expect((await upgrade(withdraws)).findings).toContainEqual(
      expect.objectContaining({ code: 'install/skill-moved', path: 'skills/broth/SKILL.md' }),
    );
  });
});

test.each(['skills', 'skills/soup'])('a withdrawal behind the link %s is a conflict', async (path) => {
  needsPosix();
  const root = await installed(one);
  const elsewhere = join(folder(), 'kept');
  renameSync(join(root, path), elsewhere);
  symlinkSync(elsewhere, join(root, path));
  expect((await verify(root)).findings[0].message).toContain(`${path} is a link`);
  const { installed: done, findings } = await upgrade(withdraws);
  expect(done).toBe(false);
  expect(findings).toContainEqual(
    expect.objectContaining({ code: 'install/conflict', path, hint: expect.stringContaining('Replace the link') }),
  );
});
