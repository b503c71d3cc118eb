import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import sqlite from 'node-sqlite3-wasm';
import { catalogStats, indexCatalog, recordUsage, searchCatalog } from 'packwright';
import { describe, expect, test } from 'vitest';
import { CLI, pack, REPOSITORY } from '../support/cli.js';
import { needsPosix } from '../support/posix.js';
import { folder, writeTree } from '../support/trees.js';
import { catalogOf, newDatabase, skills } from './support.js';

const PRELOAD = ['--require', join(REPOSITORY, 'test/catalog/signal-at-write.cjs'), CLI, 'catalog'];
const TEA = skills({ tea: 'Brews tea.' });
const USE = { id: 'tea', success: true, task: 'steep oolong' };

function sql(db, statement) {
  const database = new sqlite.Database(db);
  database.exec('PRAGMA locking_mode = EXCLUSIVE');
  const rows = database.all(statement);
  database.close();
  return rows;
}

function copyOf(db) {
  const copy = newDatabase();
  if (db) copyFileSync(db, copy);
  return copy;
}

/** Runs a command on copies of a catalog, killing it at `points` writes spread from its first to its last. */
function* killedCopies(original, args, points) {
  needsPosix();
  const run = (db, at) =>
    spawnSync(process.execPath, [...PRELOAD, ...args, '--db', db], { env: { ...process.env, SIGNAL_AT: at } });
  const writes = Number(run(copyOf(original), 0).stderr);
  for (let point = 0; point < points; point++) {
    const db = copyOf(original);
    expect(run(db, 1 + Math.round((point * (writes - 1)) / (points - 1))).signal).toBe('SIGKILL');
    yield db;
  }
}

function expectSound(db) {
  expect(readdirSync(dirname(db))).toEqual(['catalog.db']);
  expect(sql(db, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
}

describe('recorded usage', () => {
  test('survives an edit, a removal and a return', async () => {
    const { root, db, ids } = await catalogOf(TEA);
    await recordUsage(USE, { db });
    rmSync(join(root, 'skills'), { recursive: true });
    await indexCatalog(root, { db, prune: true });
    expect(await catalogStats({ db })).toMatchObject({ components: 0, recorded: 1, orphaned: 1 });
    await indexCatalog(folder(skills({ tea: 'Brews better tea.' })), { db });
    expect(await ids('oolong')).toEqual(['tea']);
  });

  test('stays with a command when a skill takes its name', async () => {
    const { root, db, ids } = await catalogOf({ 'commands/tea.md': 'Orders a drink.' });
    await recordUsage(USE, { db });
    await indexCatalog(writeTree(root, TEA), { db });
    expect(await ids('oolong')).toEqual(['command:tea']);
  });

  test('survives writers and indexers that run at once', async () => {
    const { root, db } = await catalogOf(TEA);
    const loop = `const { recordUsage, indexCatalog } = await import('packwright');
      const [, db, root] = process.argv;
      for (let n = 0; n < 20; n++) await (n % 5 ? recordUsage(${JSON.stringify(USE)}, { db }) : indexCatalog(root, { db }));`;
    const run = (source) =>
      promisify(execFile)(process.execPath, ['--input-type=module', '-e', loop, db, source], { cwd: REPOSITORY });
    await Promise.all([root, root, folder(TEA), folder(TEA), folder(TEA)].map(run));
    expect((await catalogStats({ db })).recorded).toBe(5 * 16);
    expectSound(db);
  });

  test('survives a kill at any point of a record', async () => {
    const { db: original } = await catalogOf(TEA);
    await recordUsage(USE, { db: original });
    const counts = new Set();
    for (const db of killedCopies(original, ['record', 'tea', '--failure'], 6)) {
      expect(existsSync(`${db}.lock`)).toBe(true);
      const [{ successes, failures }] = (await catalogStats({ db })).usage;
      counts.add(`${successes} ${failures}`);
      expectSound(db);
    }
    expect([...counts]).toEqual(['1 0', '1 1']);
  });

  test('a killed index is rolled back from its log, or finished from it, and never half done', async () => {
    const { root, db: original } = await catalogOf(TEA);
    await recordUsage(USE, { db: original });
    writeTree(root, skills(Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`s${n}`, `Does job ${n}.`]))));
    const seen = new Set();
    for (const db of killedCopies(original, ['index', root], 7)) {
      const hasLoggedPages = readFileSync(`${db}-wal`).length > 10_000;
      const isTouched = !readFileSync(db).equals(readFileSync(original));
      const { components, recorded } = await catalogStats({ db });
      expect(recorded).toBe(1);
      if (hasLoggedPages) seen.add(`${isTouched ? 'file partly written' : 'log only'}: ${components}`);
      expect([1, 151]).toContain(components);
      expectSound(db);
    }
    expect([...seen]).toEqual(expect.arrayContaining(['log only: 1', 'file partly written: 151']));
  });

  test('a kill while the catalog is first made leaves nothing in the way', async () => {
    const root = folder(TEA);
    for (const db of killedCopies(undefined, ['index', root], 5)) {
      expect((await indexCatalog(root, { db })).components).toBe(1);
      expectSound(db);
    }
  });

  test("a live writer's lock is waited for and never broken", async () => {
    needsPosix();
    const { db } = await catalogOf(TEA);
    const env = { ...process.env, SIGNAL_AT: 3, SIGNAL: 'SIGSTOP' };
    const writer = spawn(process.execPath, [...PRELOAD, 'record', 'tea', '--success', '--db', db], { env });
    await once(writer.stderr, 'data');
    const rival = pack(['catalog', 'record', 'tea', '--failure', '--db', db], { env: { PACK_LOCK_WAIT: '0.2' } });
    writer.kill('SIGCONT');
    expect(rival).toMatchObject({ status: 2, stderr: expect.stringContaining(`process ${writer.pid}`) });
    await once(writer, 'exit');
    expect((await catalogStats({ db })).usage).toMatchObject([{ successes: 1, failures: 0 }]);
  });
});

describe('a file that is not a current catalog is refused and left alone', () => {
  test.each([
    [
      'a newer schema',
      (db) => sql(db, 'PRAGMA user_version = 2'),
      /schema version 2, and this version of pack reads up to version 1/,
    ],
    ['text', (db) => writeFileSync(db, 'my notes\n'), /is not a pack catalog/],
    ["another program's database", (db) => [rmSync(db), sql(db, 'CREATE TABLE mine (a)')], /is not a pack catalog/],
    ["another program's hot journal", (db) => writeFileSync(`${db}-journal`, 'pages'), /unfinished/],
    [
      'a truncated catalog',
      (db) => writeFileSync(db, readFileSync(db).subarray(0, 5000)),
      /cannot use the catalog .*malformed/,
    ],
  ])('%s', async (_, spoil, message) => {
    const { root, db } = await catalogOf(TEA);
    spoil(db);
    const before = readFileSync(db);
    for (const use of [
      () => indexCatalog(root, { db }),
      () => recordUsage(USE, { db }),
      () => searchCatalog('tea', { db }),
    ])
      await expect(use()).rejects.toThrow(message);
    expect(readFileSync(db).equals(before)).toBe(true);
  });

  test('a search does not create a missing one', () => {
    const db = newDatabase();
    expect(pack(['catalog', 'search', 'tea', '--db', db])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('pack catalog index'),
    });
    expect(readdirSync(dirname(db))).toEqual([]);
  });
});
