import { copyFileSync } from 'node:fs';
import sqlite from 'node-sqlite3-wasm';
import { indexCatalog, recordUsage, searchCatalog } from 'packwright';
import { expect, test } from 'vitest';
import { catalogOf, newDatabase, skills } from './support.js';

const SKILLS = skills({
  forecast: 'Reports the weather and the chance of rain',
  invoices: 'Reads PDF invoices into a spreadsheet',
  tables: 'Plans database tables, and a spreadsheet of them',
});

/** A copy as a program leaves it that changes the components and does not know the word indexes. */
function changedCopy(db, sql) {
  const copy = newDatabase();
  copyFileSync(db, copy);
  const database = new sqlite.Database(copy);
  database.exec(`PRAGMA locking_mode = EXCLUSIVE; ${sql}; UPDATE revision SET token = hex(randomblob(32))`);
  database.close();
  return copy;
}

test.each([
  ['absent', 'DROP TABLE word_indexes'],
  ['out of date', "UPDATE word_indexes SET features = '[]'"],
])('a catalog whose word indexes are %s answers the same, before and after indexing', async (_, sql) => {
  const { root, db } = await catalogOf(SKILLS);
  await recordUsage({ id: 'invoices', success: true, task: 'total my receipts' }, { db });
  const answer = async (path) => (await searchCatalog('spreadsheet of receipts', { db: path })).results;
  const expected = await answer(db);
  expect(expected.map(({ id }) => id)).toEqual(['invoices', 'tables']);
  const copy = changedCopy(db, sql);
  expect(await answer(copy)).toEqual(expected);
  await answer(db);
  await indexCatalog(root, { db: copy });
  expect(await answer(copy)).toEqual(expected);
});
