import type { Connection, Revision } from './database.js';

type Table = 'revision' | 'components' | 'usage' | 'word_indexes';

/** Reads the given columns of every row in a table, oldest row first. A missing table gives no rows. */
export type Tables = <Row>(table: Table, columns: readonly (keyof Row & string)[]) => Row[];

export function tablesOf(db: Connection): Tables {
  return (table, columns) =>
    db.value('SELECT 1 FROM sqlite_schema WHERE name = ?', [table]) === undefined
      ? []
      : db.rows(`SELECT ${columns.join()} FROM ${table} ORDER BY rowid`);
}

export function revisionOf(tables: Tables): Revision {
  const token = tables<{ token: string }>('revision', ['token'])[0]?.token ?? '';
  return { components: token.slice(0, 32), usage: token };
}
