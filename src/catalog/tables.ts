import type { Connection, Revision } from './database.js';

type Table = 'revision' | 'components' | 'usage' | 'word_indexes';

/** Reads the given columns of every row in a table, oldest row first. A missing table gives no rows. */
export type Tables = <Row>(table: Table, columns: readonly (keyof Row & string)[]) => Row[];

/** Gives the search code a way to read whole tables of the catalog without writing SQL. */
export function tablesOf(db: Connection): Tables {
  return (table, columns) =>
    db.value('SELECT 1 FROM sqlite_schema WHERE name = ?', [table]) === undefined
      ? []
      : db.rows(`SELECT ${columns.join()} FROM ${table} ORDER BY rowid`);
}

/**
 * Reads the token that tells whether a copy of the catalog is out of date. Its first 32 characters change with the
 * components, and the rest also changes when a use is recorded.
 */
export function revisionOf(tables: Tables): Revision {
  const token = tables<{ token: string }>('revision', ['token'])[0]?.token ?? '';
  return { components: token.slice(0, 32), usage: token };
}
