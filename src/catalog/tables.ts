import { readBytes } from '../host/files.js';
import { sqliteTables } from '../scrub/documents/sqlite.js';
import type { Value } from '../scrub/documents/sqlite-records.js';
import { type Connection, catalogStamp, isCurrentCatalog, type Revision } from './database.js';

const SEARCHED = ['revision', 'components', 'usage', 'word_indexes'] as const;

/** Some columns of every row, oldest first. A table that the catalog lacks has no rows. */
export type Tables = <Row>(table: (typeof SEARCHED)[number], columns: readonly (keyof Row & string)[]) => Row[];

export function tablesOf(db: Connection): Tables {
  return (table, columns) =>
    db.value('SELECT 1 FROM sqlite_schema WHERE name = ?', [table]) === undefined
      ? []
      : db.rows(`SELECT ${columns.join()} FROM ${table} ORDER BY rowid`);
}

/**
 * The same from the file itself, if it still has this stamp once it is read. V8 spends 300 ms on optimising SQLite's
 * WebAssembly after any query, and a process cannot end before that.
 */
export function tablesAtRest(path: string, stamp: string): Tables | undefined {
  const bytes = readBytes(path);
  const tables = catalogStamp(path) === stamp && isCurrentCatalog(path) ? sqliteTables(bytes, SEARCHED) : undefined;
  if (!tables?.has('components')) return undefined;
  return <Row>(table: string, wanted: readonly string[]) => {
    const { columns = [], rows = [] } = tables.get(table) ?? {};
    const places = wanted.map((column) => columns.indexOf(column));
    return rows.map((values) => {
      const row: Record<string, unknown> = {};
      for (let at = 0; at < wanted.length; at++) row[wanted[at] as string] = plain(values[places[at] as number]);
      return row as Row;
    });
  };
}

/** As SQLite's driver gives it, where each blob has a buffer of its own. */
function plain(value: Value): string | number | Uint8Array | null {
  if (typeof value !== 'object') return value === undefined ? null : Number(value);
  return value.isText ? value.bytes.toString() : new Uint8Array(value.bytes);
}

export function revisionOf(tables: Tables): Revision {
  const token = tables<{ token: string }>('revision', ['token'])[0]?.token ?? '';
  return { components: token.slice(0, 32), usage: token };
}
