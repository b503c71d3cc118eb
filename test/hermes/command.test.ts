import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codes, pack, packJson } from '../support/cli.js';
import { demoPack, folder, skill } from '../support/trees.js';

test('the smallest pack has no finding, and the summary says what was checked', () => {
  const { status, stdout } = pack(['check', demoPack(), '--strict']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^demo passes the check\n {2}checked: SOUL\.md, 1 skill/);
});

test('a warning blocks only under --strict, and a missing path cannot run', () => {
  const root = folder({ 'meals/SKILL.md': skill('menus') });
  expect(pack(['check', root]).status).toBe(0);
  expect(pack(['check', root, '--strict']).status).toBe(1);
  expect(pack(['check', join(root, 'gone')]).status).toBe(2);
});

test('check, build and verify report the same', () => {
  const root = demoPack({ 'skills/meals/SKILL.md': skill('menus', '[a](gone.md)') });
  const built = packJson(['build', root, '--out', folder()]);
  const ours = (result) => result.findings.filter(({ code }) => code.startsWith('skill/'));
  expect(codes({ findings: ours(built) })).toEqual(['skill/name-mismatch', 'skill/broken-link']);
  for (const args of [
    ['check', root],
    ['check', built.archive.path],
    ['verify', built.archive.path],
  ])
    expect(ours(packJson(args))).toEqual(ours(built));
});

test('a blocked SOUL stops a build', () => {
  const result = packJson(['build', demoPack({ 'SOUL.md': 'Check in with Ann.' }), '--out', folder()]);
  expect([result.status, codes(result, 'error')]).toEqual([1, ['soul/blocked-phrase']]);
});

test('a damaged archive is a finding', () => {
  const result = packJson(['check', join(folder({ 'a.tgz': 'not gzip' }), 'a.tgz')]);
  expect(result.status).toBe(1);
  expect(codes(result).map((code) => code.split('/')[0])).toEqual(['archive']);
});

test('a waived phrase passes, but in an archive only for those who accept waivers', () => {
  const root = demoPack({ 'SOUL.md': 'Stale caches play havoc.\n' });
  pack(['waive', root, 'SOUL.md:1', '--reason', 'Our users run a later Hermes.']);
  expect(packJson(['check', root])).toMatchObject({ status: 0, waived: [{ code: 'soul/blocked-phrase' }] });
  const { archive } = packJson(['build', root, '--out', folder()]);
  expect(pack(['check', archive.path]).status).toBe(1);
  expect(pack(['check', archive.path, '--accept-waivers']).status).toBe(0);
});
