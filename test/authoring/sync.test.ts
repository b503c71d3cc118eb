import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build, scrubFix, sync } from 'packwright';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { codes, pack } from '../support/cli.js';
import { needsPosix } from '../support/posix.js';
import { fakeToken, seededText } from '../support/random.js';
import { folder, skill, writeTree } from '../support/trees.js';
import { contents, copied, exists, HOME, hermesHash, LOGIN, only, PASSWORD, read } from './support.js';

const SKILL = 'skills/food/meals/SKILL.md';
const NOTES = 'skills/food/meals/notes.md';
const STATE = '.pack-sync.json';
const saying = (text) => ({ [SKILL]: skill('meals', text) });
const REWRITE = { 'pack.private.yaml': 'rewrite: {Ravensgate: Acme}' };

describe('pack sync', () => {
  it('refreshes the SOUL and the chosen skills, rewritten, and keeps what it replaces', async () => {
    const { from, root } = await copied({ [NOTES]: 'Old notes.' });
    writeTree(root, REWRITE);
    writeTree(from, {
      'SOUL.md': 'You cook for Ravensgate.\n',
      'skills/food/meals/ravensgate.md': 'New.',
      'skills/other/SKILL.md': skill('other'),
    });
    rmSync(join(from, NOTES));
    const before = [contents(root), contents(from)];
    expect((await sync(root, { from, dryRun: true })).status).toBe('dry-run');
    expect(contents(root)).toEqual(before[0]);

    const result = await sync(root, { from });
    expect(result).toMatchObject({ ok: true, status: 'updated', available: ['other'] });
    expect(result.changes.map(({ action, path }) => `${action} ${path}`)).toEqual([
      'changed SOUL.md',
      'added skills/food/meals/acme.md',
      `removed ${NOTES}`,
    ]);
    expect(result.changes[0].diff).toContain('+You cook for Acme.');
    expect(contents(result.originals)).toEqual({ 'SOUL.md': before[0]['SOUL.md'], [NOTES]: 'Old notes.' });
    expect(contents(from)).toEqual(before[1]);
    expect((await sync(root, { from })).status).toBe('up-to-date');
  });

  it('keeps edits, additions and deletions made in the pack', async () => {
    const { from, root } = await copied({ [NOTES]: 'Private notes.' });
    writeTree(root, { ...saying('Edited here.'), 'skills/food/meals/mine.md': 'Mine.' });
    rmSync(join(root, NOTES));
    const before = contents(root);
    expect(await sync(root, { from })).toMatchObject({ status: 'up-to-date', kept: [SKILL, NOTES] });
    expect(contents(root)).toEqual(before);
  });

  it.each([
    ['edited on both sides', saying('Edited here.'), saying('Edited there.')],
    ['added on both sides', { [`${NOTES}.new`]: 'Here.' }, { [`${NOTES}.new`]: 'There.' }],
    ['deleted in the profile and edited in the pack', { [NOTES]: 'Here.' }, { [NOTES]: null }],
    ['deleted in the pack and edited in the profile', { [NOTES]: null }, { [NOTES]: 'There.' }],
    ['that differs, once the state is lost', { [STATE]: null, 'SOUL.md': 'You bake.\n' }, saying('Edited there.')],
  ])('stops at a file %s, and writes nothing', async (_, ours, theirs) => {
    const { from, root } = await copied({ [NOTES]: 'Notes.' });
    for (const [side, files] of [
      [root, ours],
      [from, { ...theirs, 'SOUL.md': 'You bake.\n' }],
    ]) {
      for (const path of Object.keys(files)) rmSync(join(side, path), { force: true });
      writeTree(side, files);
    }
    const before = contents(root);
    expect(await sync(root, { from })).toMatchObject({
      ok: false,
      findings: [{ code: 'source/sync-conflict', path: Object.keys(theirs)[0] }],
    });
    expect(contents(root)).toEqual(before);
  });

  it.each([
    ['--keep', 'Edited here.', 1],
    ['--take', 'Edited there.', 0],
  ])('resolves a conflict with %s, until the next one', async (flag, text, laterStatus) => {
    const { from, root } = await copied();
    writeTree(root, saying('Edited here.'));
    writeTree(from, saying('Edited there.'));
    expect(pack(['sync', root, '--from', from, flag, SKILL]).status).toBe(0);
    expect((await sync(root, { from })).status).toBe('up-to-date');
    expect(read(root, SKILL)).toContain(text);
    expect(pack(['sync', root, '--from', writeTree(from, saying('And again.'))]).status).toBe(laterStatus);
  });

  it("never copies one of the profile's credentials", async () => {
    const { from, root } = await copied();
    writeTree(from, saying(`Log in with ${PASSWORD}.`));
    const stopped = await sync(root, { from });
    expect([stopped.status, codes(stopped)]).toEqual(['stopped', ['secret/known-credential']]);
    expect((await sync(root, { from, fix: true })).ok).toBe(true);
    expect(JSON.stringify([stopped, contents(root)])).not.toContain(PASSWORD);
  });

  it("scrubs the rest of the pack against the profile's credentials too", async () => {
    const { from, root } = await copied();
    writeTree(root, { 'CHANGELOG.md': `Dropped ${PASSWORD}.` });
    expect((await sync(root, { from })).findings).toMatchObject([
      { code: 'secret/known-credential', path: 'CHANGELOG.md' },
    ]);
  });

  it('repeats what scrub --fix did, renames included, instead of calling it a conflict', async () => {
    const path = 'skills/ravensgate-menu/SKILL.md';
    const { from, root } = await copied({ [path]: skill('ravensgate-menu', `Run ${HOME}/a.`) });
    await scrubFix(writeTree(root, REWRITE));
    writeTree(from, { [path]: skill('ravensgate-menu', `Run ${HOME}/b.`) });
    expect(await sync(root, { from })).toMatchObject({ ok: true, status: 'updated', findings: [] });
    expect(read(root, 'skills/acme-menu/SKILL.md')).toBe(skill('acme-menu', 'Run /home/user/b.'));
    expect(read(root, STATE)).not.toMatch(new RegExp(`ravensgate|${LOGIN}|/`, 'i'));
  });

  it('adds a skill on request, with a stub, and declares a later edit of it', async () => {
    const { from, root } = await copied();
    const text = skill('stock', 'By Ravensgate.');
    writeTree(from, {
      'skills/stock/SKILL.md': text,
      'skills/.bundled_manifest': `stock:${hermesHash('md5', { 'SKILL.md': text })}`,
    });
    const stub = () => parse(read(root, 'pack.yaml')).vendor[0];
    expect(codes(await sync(writeTree(root, REWRITE), { from, skill: ['stock'] }))).toContain(
      'provenance/incomplete-record',
    );
    expect([read(root, 'skills/stock/SKILL.md'), stub().modified]).toEqual([text, undefined]);
    await sync(root, { from: writeTree(from, { 'skills/stock/SKILL.md': `${text}Mine.` }) });
    expect(stub().modified).toBeDefined();
  });

  it('follows a skill to another category, and keeps one that is gone', async () => {
    const { from, root } = await copied();
    renameSync(join(writeTree(from, saying('Moved.')), 'skills/food'), join(from, 'skills/home'));
    expect(codes(await sync(root, { from }))).toEqual([]);
    rmSync(join(from, 'skills/home'), { recursive: true });
    expect(codes(await sync(root, { from }))).toEqual(['source/sync-skill-gone']);
    expect(read(root, SKILL)).toContain('Moved.');
  });

  it('follows a file that has become a folder', async () => {
    const { from, root } = await copied({ 'skills/food/meals/data': 'A' });
    rmSync(join(from, 'skills/food/meals/data'));
    await sync(root, { from: writeTree(from, { 'skills/food/meals/data/a.md': 'B' }) });
    expect(read(root, 'skills/food/meals/data/a.md')).toBe('B');
  });

  it("writes nothing when a file of the pack's own is in the way", async () => {
    const { from, root } = await copied();
    const before = contents(writeTree(root, { 'skills/food/meals/data': 'Mine.' }));
    writeTree(from, { 'SOUL.md': 'You bake.\n', 'skills/food/meals/data/a.md': 'B' });
    await expect(sync(root, { from })).rejects.toThrow('another file or folder is already at');
    expect(contents(root)).toEqual(before);
  });

  it('never writes through a link', async () => {
    needsPosix();
    const { from, root } = await copied();
    const outside = folder();
    symlinkSync(outside, join(root, 'skills/food/meals/data'));
    await expect(sync(root, { from: writeTree(from, { 'skills/food/meals/data/a.md': 'A' }) })).rejects.toThrow(
      'symbolic link',
    );
    expect(exists(outside, 'a.md')).toBe(false);
  });

  it('does not run without the required list, or on state that it cannot read', async () => {
    const { from, root } = await copied();
    await expect(sync(writeTree(root, { [STATE]: '<<<<' }), { from })).rejects.toThrow('damaged');
    await expect(sync(writeTree(root, { [STATE]: '{"formatVersion": 3}' }), { from })).rejects.toThrow('newer version');
    rmSync(join(root, 'pack.private.yaml'));
    expect(codes(await sync(root, { from }))).toEqual(['source/private-list-required']);
  });

  it('ships the same bytes with and without its state', async () => {
    const { root } = await copied();
    const { archive } = await build(root, { out: folder() });
    rmSync(join(root, STATE));
    expect((await build(root, { out: folder() })).archive.sha256).toBe(archive.sha256);
  });
});

it('copies a value that is only asked about, and says how to answer', async () => {
  const { from, root } = await copied();
  writeTree(from, saying(`Run ${HOME}/bin/plan.`));
  const asked = pack(['sync', root, '--from', from]);
  const id = /^question (\w+)/m.exec(asked.stdout)?.[1];
  expect([asked.status, read(root, SKILL)]).toEqual([1, expect.stringContaining(HOME)]);
  expect(asked.stdout).toContain(`--question ${id} `);
  expect(pack(['waive', root, '--question', id, '--reason', 'A made-up login']).status).toBe(0);
  expect(await sync(root, { from })).toMatchObject({ ok: true, status: 'up-to-date' });
});

describe('placeholders in a sync', () => {
  const [A, SCRIPT] = ['skills/food/meals/a.md', 'skills/food/meals/scripts/a.py'];
  const [one, two, three] = ['one', 'two', 'three'].map((seed) => fakeToken(seed));
  const KEY = seededText('key', 32, '0123456789abcdef');

  it('stay with their values, and a new value gets a new one', async () => {
    const { from, root } = await copied({ [A]: `First ${one}\n`, [NOTES]: `Second ${two}\nFirst ${one}\n` });
    await scrubFix(root);
    writeTree(from, { [A]: `New ${three}\nAlso ${two}\nFirst ${one}\n` });
    expect((await sync(root, { from })).status).toBe('updated');
    expect([read(root, A), read(root, NOTES)]).toEqual([
      'New YOUR_SECRET_3_HERE\nAlso YOUR_SECRET_2_HERE\nFirst YOUR_SECRET_HERE\n',
      'Second YOUR_SECRET_2_HERE\nFirst YOUR_SECRET_HERE\n',
    ]);
    expect((await sync(root, { from, fix: true })).status).toBe('up-to-date');
  });

  it('are not overwritten by a value that the author had replaced', async () => {
    const address = ['dagny', 'thornfield.io'].join('@');
    const { from, root } = await copied({ [A]: `Ask ${address} first.\n` });
    await scrubFix(root, only(address));
    writeTree(from, { [A]: `Stir.\nAsk ${address} first.\n` });
    await sync(root, { from });
    expect(read(root, A)).toBe('Stir.\nAsk user@example.com first.\n');
  });

  it("replace a script's key that is new to the pack, but not one that the pack holds", async () => {
    const script = { [SCRIPT]: `API_KEY = "${KEY}"\n` };
    const [holding, without] = [await copied(script), await copied()];
    writeTree(without.from, script);
    for (const { root, from } of [holding, without]) await sync(root, { from, fix: true });
    expect(read(holding.root, SCRIPT)).toContain(KEY);
    expect(read(without.root, SCRIPT)).toBe('API_KEY = "YOUR_SECRET_HERE"\n');
  });

  it.each([
    ['a repeat', { [SCRIPT]: `${LOGIN}_dir = "${HOME}/menus"\n` }],
    ['a token', { [A]: `${Buffer.from(`Use ${one} here`).toString('base64')}\n` }],
  ])('that cannot replace %s stop it, and do not ask for --fix again', async (_, files) => {
    const { from, root } = await copied();
    writeTree(from, files);
    const { status, findings } = await sync(root, { from, fix: true });
    expect(status).toBe('stopped');
    expect(findings[0].hint).toContain('Remove it in the profile, or keep');
  });
});
