import { createHash } from 'node:crypto';
import { cpSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build, scrub, scrubFix, sync } from 'packwright';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { codes } from '../support/cli.js';
import { needsPosix } from '../support/posix.js';
import { fakeToken } from '../support/random.js';
import { folder, skill, writeTree } from '../support/trees.js';
import { contents, copied, exists, HOME, read } from './support.js';

const STATE = '.pack-sync.json';
const SKILL = 'skills/food/meals/SKILL.md';
const NOTES = 'skills/food/meals/notes.md';
const PRIVATE = `Run ${HOME}/a with ${fakeToken('notes')}.\n`;
const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 24);
const onAnotherMachine = () => vi.stubEnv('PACK_STATE_DIR', folder());

function copyOf(root) {
  const copy = join(folder(), 'copy');
  cpSync(root, copy, { recursive: true });
  return copy;
}

/** A pack whose notes were fixed and whose skill was edited by hand, and a profile that has changed since. */
async function diverged(files = {}) {
  const { from, root } = await copied({ [NOTES]: PRIVATE, ...files });
  await scrubFix(root);
  writeTree(root, { [SKILL]: skill('meals', 'Edited here.') });
  writeTree(from, { [NOTES]: `Stir.\n${PRIVATE}` });
  return { from, root };
}

async function expectMerge(root, from) {
  expect(await sync(root, { from })).toMatchObject({ status: 'updated', kept: [SKILL], changes: [{ path: NOTES }] });
  expect(read(root, NOTES)).toBe('Stir.\nRun /home/user/a with YOUR_SECRET_HERE.\n');
}

afterEach(() => vi.unstubAllEnvs());

describe('the sync state', () => {
  it('holds no digest of a text or a name, whether it is fixed, edited or deleted later', async () => {
    const { from, root } = await copied({ [NOTES]: PRIVATE });
    const states = [read(root, STATE)];
    await scrubFix(root);
    states.push(read(root, STATE));
    await sync(root, { from });
    states.push(read(root, STATE));
    for (const guess of [PRIVATE, read(root, NOTES), NOTES, SKILL])
      expect(states.join()).not.toContain(digest(guess).slice(0, 12));
  });

  it('cannot be made again by someone who guesses the whole profile', async () => {
    const [one, two] = [await copied(), await copied()].map(({ root }) => read(root, STATE).match(/[\da-f]{24,}/g));
    expect(one.filter((value) => two.includes(value))).toEqual([]);
  });

  it('passes the scrub of a repository', async () => {
    const { root } = await copied();
    expect(codes(await scrub(folder({ [STATE]: read(root, STATE) })))).toEqual([]);
  });

  it('keeps its key where only this user can read it, and a dry run writes none', async () => {
    needsPosix();
    onAnotherMachine();
    const { from, root } = await copied();
    const keys = join(process.env.PACK_STATE_DIR, 'sync-keys');
    expect(statSync(join(keys, JSON.parse(read(root, STATE)).sections[0].id)).mode & 0o077).toBe(0);
    onAnotherMachine();
    await sync(root, { from, dryRun: true });
    expect(readdirSync(process.env.PACK_STATE_DIR)).toEqual([]);
  });
});

describe('a fresh clone', () => {
  it('syncs with the key that this machine has saved', async () => {
    const { from, root } = await diverged({ '.env': null });
    await expectMerge(copyOf(root), copyOf(from));
  });

  it("recovers the key from the profile's folder", async ({ skip }) => {
    const { from, root } = await diverged({ '.env': null });
    if (statSync(from, { bigint: true }).birthtimeNs % 1_000_000n === 0n) skip();
    onAnotherMachine();
    await expectMerge(copyOf(root), from);
  });

  it("recovers the key from the profile's API key", async () => {
    const { from, root } = await diverged();
    onAnotherMachine();
    await expectMerge(copyOf(root), copyOf(from));
  });

  it('reports each difference as a conflict without the key, and keeps the state of the first author', async () => {
    const { from, root } = await copied({ '.env': null, [NOTES]: 'Private notes.' });
    rmSync(join(root, NOTES));
    const other = writeTree(copyOf(from), { 'SOUL.md': 'You bake.\n' });
    onAnotherMachine();
    const stopped = await sync(root, { from: other });
    expect(stopped.conflicts.map(({ path }) => path)).toEqual(['SOUL.md', NOTES]);
    expect(codes(stopped)).toContain('source/sync-key-missing');
    await sync(root, { from: other, keep: [NOTES], take: ['SOUL.md'] });
    expect(await sync(root, { from: other })).toMatchObject({ status: 'up-to-date', findings: [] });
    vi.unstubAllEnvs();
    expect(await sync(root, { from })).toMatchObject({ status: 'up-to-date', kept: ['SOUL.md', NOTES] });
    expect(exists(root, NOTES)).toBe(false);
  });
});

describe('a state in format 1', () => {
  async function inFormat1() {
    const { from, root } = await diverged();
    const entry = (theirs, ours = theirs) => ({ profile: digest(theirs), pack: digest(ours) });
    const files = {
      [digest('SOUL.md')]: entry(read(from, 'SOUL.md')),
      [digest(SKILL)]: entry(skill('meals')),
      [digest(NOTES)]: { ...entry(PRIVATE, read(root, NOTES)), fixed: true },
    };
    return { from, root: writeTree(root, { [STATE]: JSON.stringify({ formatVersion: 1, files }, null, 2) }) };
  }

  it.each([
    ['sync', (root, from) => sync(root, { from })],
    ['scrub --fix', (root) => scrubFix(root)],
  ])('is encrypted by %s, which warns of git history once', async (_, migrate) => {
    const { from, root } = await inFormat1();
    const { findings } = await migrate(root, from);
    expect(findings).toMatchObject([{ code: 'source/sync-state-migrated', path: STATE, severity: 'warning' }]);
    expect(findings[0].message).toContain('git history');
    expect(read(root, STATE)).not.toContain(digest(PRIVATE));
    expect(await sync(root, { from })).toMatchObject({ findings: [], kept: [SKILL] });
    expect(read(root, NOTES)).toBe('Stir.\nRun /home/user/a with YOUR_SECRET_HERE.\n');
  });

  it('is pointed out, and left as it is, by a build and a dry run', async () => {
    const { from, root } = await inFormat1();
    const before = contents(root);
    for (const result of [await build(root, { dryRun: true, strict: true }), await sync(root, { from, dryRun: true })])
      expect([result.ok, codes(result)]).toEqual([true, ['source/old-sync-state']]);
    expect(contents(root)).toEqual(before);
  });
});

it('refuses a state with a damaged line', async () => {
  const { from, root } = await copied();
  writeTree(root, { [STATE]: read(root, STATE).replace(/"pack":"\w+"/, `"pack":"${'0'.repeat(32)}"`) });
  await expect(sync(root, { from })).rejects.toThrow('damaged');
});
