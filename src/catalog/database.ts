import { basename, dirname, join } from 'node:path';
import type { BindValues, Database, Statement } from 'node-sqlite3-wasm';
import { PackError } from '../core/errors.js';
import { finding, type RawFinding } from '../core/finding.js';
import type { CommonOptions } from '../core/outcome.js';
import { didYouMean } from '../core/suggest.js';
import { shellWord } from '../core/text.js';
import { environmentVariable } from '../host/environment.js';
import { fileStamp, kindOf, readPart, realPath, remove, sizeOf } from '../host/files.js';
import { renewLocks, withLock } from '../host/lock.js';
import { entryAt, makeFolder } from '../host/writer/disk.js';
import { APPLICATION_ID, SCHEMA, SCHEMA_VERSION } from './schema.js';

/**
 * Random tokens that identify the state of a catalog, so that a copy in memory can be checked. `components` changes
 * when indexing changes anything. `usage` changes then too, and also when a use is recorded.
 */
export type Revision = Record<'components' | 'usage', string>;

/** An open catalog, inside one transaction. */
export class Connection {
  readonly #statements = new Map<string, Statement>();

  constructor(private readonly database: Database) {}

  rows<Row>(sql: string, values: BindValues = []): Row[] {
    renewLocks();
    const statement = this.#statements.get(sql) ?? this.database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement.all(values) as Row[];
  }

  value<Value>(sql: string, values: BindValues = []): Value | undefined {
    return Object.values(this.rows<Record<string, Value>>(sql, values)[0] ?? {})[0];
  }

  run(sql: string, values: BindValues = []): void {
    this.rows(sql, values);
  }

  /** Reads the tokens that tell whether a copy of the catalog is out of date. They are stored as one text. */
  revision(): Revision {
    const token = this.value<string>('SELECT token FROM revision') ?? '';
    return { components: token.slice(0, 32), usage: token };
  }

  /** Changes the revision, so that readers in every process can tell which part of their copy is out of date. */
  touch(changed: keyof Revision): void {
    const components = changed === 'usage' ? 'substr(token, 1, 32)' : 'hex(randomblob(16))';
    this.run(`UPDATE revision SET token = ${components} || hex(randomblob(16))`);
  }

  /** Closes the database, and rolls back anything that was not committed. */
  close(): void {
    for (const statement of this.#statements.values()) {
      try {
        statement.finalize();
      } catch {
        // `finalize` throws the statement's last error again, and the caller has already received that error.
      }
    }
    this.database.close();
  }
}

interface Access {
  path: string;
  /** Whether to create the catalog if it does not exist. */
  create?: boolean;
}

/**
 * Opens the catalog and runs `work` as one transaction, while no other process has access.
 *
 * node-sqlite3-wasm does not recover from a killed process by itself. It locks the database by creating a folder, which
 * stays behind after a kill. It also mistakes its own lock for that of a running writer, so it never rolls back the
 * journal of an interrupted write. We therefore take our own lock, which records the process that owns it, and use a
 * write-ahead log, which SQLite recovers without checking for another writer.
 */
export async function transact<T>({ path, create = false }: Access, work: (db: Connection) => T): Promise<T> {
  const file = locate(path, create);
  const { default: sqlite } = await import('node-sqlite3-wasm');
  try {
    return await withLock(`${file}.turn`, () => {
      refuseOtherDatabases(file, path);
      // We hold the real lock, so SQLite's lock folder can only be left over from a killed process.
      if (entryAt(`${file}.lock`)) remove(`${file}.lock`);
      const database = new sqlite.Database(file);
      const db = new Connection(database);
      try {
        begin(database, db, { path, create });
        const result = work(db);
        database.exec('COMMIT');
        return result;
      } finally {
        db.close();
      }
    });
  } catch (error) {
    const isDatabaseFault = error instanceof sqlite.SQLite3Error || (error instanceof Error && 'syscall' in error);
    throw isDatabaseFault
      ? new PackError('invalid-input', `cannot use the catalog ${path}: ${(error as Error).message}`)
      : error;
  }
}

/**
 * Returns a stamp that changes at every commit. Comparing stamps is much quicker than taking the lock. The result is
 * undefined while a write-ahead log exists. The log is checked first, because a commit reaches it before the file.
 */
export function catalogStamp(path: string): string | undefined {
  const file = locate(path, false);
  return kindOf(`${file}-wal`) === 'missing' ? fileStamp(file) : undefined;
}

function locate(path: string, create: boolean): string {
  const kind = kindOf(path);
  if (kind === 'file') return realPath(path);
  if (kind !== 'missing')
    throw new PackError('usage', `${path} is not a file, so it cannot be a catalog`, 'Name a file with --db.');
  if (!create) throw noCatalog(path);
  makeFolder(dirname(path));
  return join(realPath(dirname(path)), basename(path));
}

function noCatalog(path: string): PackError {
  return new PackError(
    'not-found',
    `there is no catalog at ${path}`,
    `Make one: pack catalog index <path> --db ${shellWord(path)}`,
  );
}

function notOurs(path: string): PackError {
  return new PackError(
    'invalid-input',
    `${path} is not a pack catalog, and was left as it is`,
    'Name another file with --db.',
  );
}

/**
 * Refuses a file that is not our catalog, or that is too new. It reads only SQLite's 100-byte header, because merely
 * opening another program's database could change it. The header has the schema cookie at offset 40, `user_version` at
 * 60 and `application_id` at 68.
 */
function refuseOtherDatabases(file: string, path: string): void {
  const header = kindOf(file) === 'file' ? readPart(file, 100) : Buffer.alloc(0);
  if (header.length === 0) return;
  if (header.length < 100 || header.toString('latin1', 0, 15) !== 'SQLite format 3') throw notOurs(path);
  const isBlank = header.readUInt32BE(40) === 0;
  if (!isBlank && header.readUInt32BE(68) !== APPLICATION_ID) throw notOurs(path);
  refuseNewer(header.readUInt32BE(60), path);
  if (kindOf(`${file}-journal`) === 'file' && sizeOf(`${file}-journal`) > 0) {
    const hint = `Let SQLite roll it back: sqlite3 ${shellWord(path)} "PRAGMA integrity_check"`;
    throw new PackError('locked', `another program left a write to ${path} unfinished`, hint);
  }
}

function refuseNewer(version: number, path: string): void {
  if (version <= SCHEMA_VERSION) return;
  throw new PackError(
    'newer-format',
    `${path} has schema version ${version}, and this version of pack reads up to version ${SCHEMA_VERSION}`,
    'Upgrade packwright. The catalog was left as it is.',
  );
}

function begin(database: Database, db: Connection, { path, create }: Access): void {
  // This build of SQLite has no shared memory, and a write-ahead log then works only in exclusive mode.
  database.exec('PRAGMA locking_mode = EXCLUSIVE');
  const version = db.value<number>('PRAGMA user_version') ?? 0;
  refuseNewer(version, path);
  if (version === 0 && db.value('SELECT count(*) FROM sqlite_schema') !== 0) throw notOurs(path);
  if (version === 0 && !create) throw noCatalog(path);
  // Switching to WAL writes one page. The journal is turned off first, so that a kill cannot leave a journal behind.
  if (db.value('PRAGMA journal_mode') !== 'wal') database.exec('PRAGMA journal_mode = OFF; PRAGMA journal_mode = WAL');
  database.exec('BEGIN');
  if (version === 0) database.exec(SCHEMA);
}

export interface CatalogOptions extends CommonOptions {
  /** The path of the database. The default is $PACK_CATALOG, or else `catalog.db` in the working folder. */
  db?: string;
}

export function catalogPath({ db }: CatalogOptions): string {
  return db ?? environmentVariable('PACK_CATALOG') ?? 'catalog.db';
}

/** Returns a function that makes the finding for an unknown id. Suggestions are slow, so only the first 20 get one. */
export function unknownIds(db: Connection): (id: string, line?: number) => RawFinding {
  let suggestionsLeft = 20;
  let known: string[] | undefined;
  return (id, line) => {
    known ??= db.rows<{ id: string }>('SELECT id FROM components').map((row) => row.id);
    const message = `the catalog has no component "${id}"${suggestionsLeft-- > 0 ? didYouMean(id, known) : ''}`;
    return finding('component/unknown-id', '', { line, message });
  };
}
