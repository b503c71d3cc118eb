import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { withRun } from '../../src/host/run.js';
import { applyChanges, editing, undoInterrupted } from '../../src/host/writer/writer.js';
import { needsDistinctNames } from '../support/posix.js';
import { folder } from '../support/trees.ts';

const text = (content) => Buffer.from(content);
const OLD = { 'a.md': 'a', 'gone/deep/b.md': 'b', file: 'c', 'dir/d.md': 'd', 'Case.md': 'e', 'other.md': 'f' };
const NEW = { 'a.md': 'A', 'file/in.md': 'C', dir: 'D', 'case.md': 'e', 'other.md': 'f', 'new/deep/g.md': 'G' };
const PLAN = [
  { path: 'a.md', before: text('a'), after: text('A') },
  { path: 'file/in.md', after: text('C') },
  { path: 'dir', after: text('D') },
  { path: 'new/deep/g.md', after: text('G') },
  { path: 'Case.md', before: text('e'), after: text('e'), renamedTo: 'case.md' },
  ...['gone/deep/b.md', 'file', 'dir/d.md'].map((path) => ({ path, before: text(OLD[path]) })),
];
const WRITES = ['renameSync', 'rmSync', 'rmdirSync', 'mkdirSync', 'linkSync', 'writeFileSync', 'chmodSync'];

/** Every file with its text, and every folder. */
function state(root) {
  const names = fs.readdirSync(root, { recursive: true }).sort();
  const read = (path) => (fs.statSync(path).isFile() ? fs.readFileSync(path, 'utf8') : null);
  return JSON.stringify(names.map((name) => [name, read(join(root, name))]));
}

const systemError = (code) => Object.assign(new Error(code), { code, syscall: 'write' });

function intercept(names, before) {
  for (const name of names) {
    const real = fs[name];
    vi.spyOn(fs, name).mockImplementation((...args) => {
      before(...args);
      return real(...args);
    });
  }
  syncBuiltinESMExports();
}

function restore() {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
}

/** From the nth write on, none reaches the disk: what a kill leaves. False if there were fewer writes. */
async function killedAt(count, root, work) {
  let left = count;
  intercept(WRITES, () => {
    if (--left <= 0) throw systemError('EIO');
  });
  await work().catch(() => {});
  restore();
  // The ticket names this process, which lives on.
  fs.rmSync(join(root, '.pack-lock'), { recursive: true, force: true });
  return left <= 0;
}

afterEach(restore);

describe('a plan', () => {
  const [before, after] = [OLD, NEW].map((files) => state(folder(files)));

  test('killed at each write, and again during recovery, leaves the old state or the new', async () => {
    const seen = new Set();
    for (let count = 1, killed = true; killed; count++) {
      const root = folder(OLD);
      killed = await killedAt(count, root, () => applyChanges(root, PLAN));
      await killedAt(4 + (count % 11), root, () => undoInterrupted(root));
      await editing(root, () => {});
      seen.add(state(root));
    }
    expect([...seen]).toEqual([before, after]);
  });

  test('on a disk that fails at any one write is applied whole or not at all', async () => {
    for (let count = 1, left = 0; left <= 0; count++) {
      const root = folder(OLD);
      left = count;
      intercept(['renameSync', 'mkdirSync', 'linkSync', 'writeFileSync'], () => {
        if (--left === 0) throw systemError('ENOSPC');
      });
      const expected = await applyChanges(root, PLAN).then(
        () => after,
        () => before,
      );
      restore();
      expect(state(root)).toBe(expected);
    }
  });

  async function halfApplied() {
    for (let count = 1; ; count++) {
      const root = folder(OLD);
      await killedAt(count, root, () => applyChanges(root, PLAN));
      if (fs.readFileSync(join(root, 'a.md'), 'utf8') === 'A') return root;
    }
  }

  test('is not undone over an edit made after the kill', async () => {
    const root = await halfApplied();
    fs.writeFileSync(join(root, 'a.md'), 'mine');
    await undoInterrupted(root);
    expect(state(root)).toBe(state(folder({ ...OLD, 'a.md': 'mine' })));
  });

  test('is not undone from a journal that was copied here', async () => {
    const copy = folder();
    fs.cpSync(await halfApplied(), copy, { recursive: true });
    await expect(undoInterrupted(copy)).rejects.toThrow('made elsewhere');
  });

  test.each([
    ['a.md', 'edited meanwhile'],
    ['new', 'another file or folder is already at new'],
    ['case.md', 'another file or folder is already at case.md'],
    ['dir/mine.md', 'another file or folder is already at dir'],
  ])('changes nothing when %s was written after it was made', async (path, message) => {
    if (path === 'case.md') needsDistinctNames(path, 'Case.md');
    const root = folder({ ...OLD, [path]: 'mine' });
    const was = state(root);
    await expect(applyChanges(root, PLAN)).rejects.toThrow(message);
    expect(state(root)).toBe(was);
  });

  test('changes nothing when one folder is read-only', async () => {
    const root = folder(OLD);
    intercept(['accessSync'], (path) => {
      if (path.endsWith('deep')) throw systemError('EACCES');
    });
    await expect(applyChanges(root, PLAN)).rejects.toMatchObject({ code: 'EACCES' });
    expect(state(root)).toBe(before);
  });

  test('changes nothing after an abort', async () => {
    const [root, controller] = [folder(OLD), new AbortController()];
    intercept(['linkSync'], () => controller.abort());
    await expect(withRun({ signal: controller.signal }, () => applyChanges(root, PLAN))).rejects.toThrow('aborted');
    expect(state(root)).toBe(before);
  });

  test('reaches another file system, and one without hard links', async () => {
    const root = folder(OLD);
    intercept(['renameSync', 'linkSync'], (from, to) => {
      if (from.includes('pack-staging') !== to.includes('pack-staging')) throw systemError('EXDEV');
    });
    await applyChanges(root, PLAN);
    expect(state(root)).toBe(after);
  });

  test('waits on Windows while another program holds a file', async () => {
    const root = folder(OLD);
    let refusals = 2;
    vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    intercept(['renameSync'], (_, to) => {
      if (to.endsWith('a.md') && refusals-- > 0) throw systemError('EBUSY');
    });
    await applyChanges(root, PLAN);
    expect(state(root)).toBe(after);
  });

  test('changes letter case on a disk that ignores it', async () => {
    const root = folder(OLD);
    const lstat = fs.lstatSync;
    vi.spyOn(fs, 'lstatSync').mockImplementation((path, options) => lstat(path.replace('case.md', 'Case.md'), options));
    syncBuiltinESMExports();
    await applyChanges(root, PLAN);
    expect(state(root)).toBe(after);
  });

  test.runIf(process.getuid?.() === 0)("run by root leaves a user's files theirs, with their modes", async () => {
    const root = folder(OLD);
    for (const name of ['', ...fs.readdirSync(root, { recursive: true })]) fs.chownSync(join(root, name), 1234, 4321);
    fs.chmodSync(join(root, 'Case.md'), 0o660);
    await applyChanges(root, PLAN);
    for (const name of fs.readdirSync(root, { recursive: true }))
      expect(fs.statSync(join(root, name))).toMatchObject({ uid: 1234, gid: 4321 });
    expect(fs.statSync(join(root, 'case.md')).mode & 0o777).toBe(0o660);
  });
});

describe('the lock of another container', () => {
  const TICKET = '.pack-lock/7-0badcafe-100-0123456789ab-4026531836';
  afterEach(() => vi.unstubAllEnvs());

  test('is waited for while it is renewed, and cleared when it is not', async () => {
    const root = folder({ [TICKET]: '' });
    vi.stubEnv('PACK_LOCK_WAIT', '0.05');
    await expect(editing(root, () => {})).rejects.toMatchObject({ code: 'locked' });
    fs.utimesSync(join(root, TICKET), new Date(0), new Date(0));
    await editing(root, () => {});
    expect(fs.readdirSync(root)).toEqual([]);
  });
});
