import { isUtf8 } from 'node:buffer';
import { unicodePattern } from '../../core/unicode-pattern.js';
import { type Allowance, DAMAGED, type Member, TOO_LARGE } from '../containers/member.js';
import { blobMember } from './blobs.js';
import { metadataText, wideText } from './metadata.js';
import { rowText } from './rows.js';
import { carve, recordValues, type Value, varint } from './sqlite-records.js';

// Reads a SQLite file page by page. We do not use SQLite itself, because it does not show deleted rows, and it would
// run the views and virtual tables of an untrusted file.

const FILE_HEADER = 100;
const PAGE = { innerIndex: 2, innerTable: 5, leafIndex: 10, leafTable: 13 } as const;
const ENCODING = { utf16le: 2, utf16be: 3 } as const;
const NAME = unicodePattern(String.raw`[\p{L}\w]+`);
const CONSTRAINT = /^(?:constraint|primary|unique|check|foreign)$/i;

interface Row {
  id: number | undefined;
  values: Value[];
}

/** Walks the B-trees of a database, and notes which bytes belong to no row, since deleted rows may survive there. */
class Database {
  isDamaged = false;
  /** The bytes on pages in use that belong to no row. */
  readonly #gaps: Buffer[] = [];
  readonly #visited = new Set<number>();
  readonly #bytes: Buffer;
  readonly #pageSize: number;
  readonly #usable: number;

  constructor(bytes: Buffer, pageSize: number) {
    this.#bytes = bytes;
    this.#pageSize = pageSize;
    this.#usable = pageSize - (bytes[20] as number);
  }

  *rows(root: number): Generator<Row> {
    const pending = [root];
    for (const number of pending) {
      const page = this.#page(number);
      if (page) yield* this.#cells(page, number === 1 ? FILE_HEADER : 0, pending);
    }
  }

  /** Yields every byte that belongs to no row. Call it after all rows have been read. */
  *freeSpace(): Generator<Buffer> {
    yield* this.#gaps;
    for (let at = 0; at < this.#bytes.length; at += this.#pageSize)
      if (!this.#visited.has(at / this.#pageSize + 1)) yield this.#bytes.subarray(at, at + this.#pageSize);
  }

  /** A page is never returned twice, so that a cycle in a damaged file cannot loop forever. */
  #page(number: number): Buffer | undefined {
    const end = number * this.#pageSize;
    if (number < 1 || end > this.#bytes.length || this.#visited.has(number)) return this.#damaged();
    this.#visited.add(number);
    return this.#bytes.subarray(end - this.#pageSize, end);
  }

  #damaged(): undefined {
    this.isDamaged = true;
  }

  *#cells(page: Buffer, header: number, pending: number[]): Generator<Row> {
    const type = page[header] as number;
    const isInner = type === PAGE.innerIndex || type === PAGE.innerTable;
    const pointers = header + (isInner ? 12 : 8);
    let free = pointers + 2 * page.readUInt16BE(header + 3);
    if (free > page.length || !Object.values<number>(PAGE).includes(type)) {
      this.#gaps.push(page);
      return this.#damaged();
    }
    const starts = Array.from({ length: (free - pointers) / 2 }, (_, cell) => page.readUInt16BE(pointers + 2 * cell));
    const rows: Row[] = [];
    for (const start of starts.sort((a, b) => a - b)) {
      if (start < free || start + 4 > page.length) {
        this.#damaged();
        break;
      }
      if (start > free) this.#gaps.push(page.subarray(free, start));
      if (isInner) pending.push(page.readUInt32BE(start));
      free =
        type === PAGE.innerTable ? varint(page, start + 4)[1] : this.#cell(page, start + (isInner ? 4 : 0), type, rows);
    }
    if (isInner) pending.push(page.readUInt32BE(header + 8));
    this.#gaps.push(page.subarray(free));
    yield* rows.reverse();
  }

  /** Adds the cell's row to `rows`, and returns the offset at which the cell ends. */
  #cell(page: Buffer, start: number, type: number, rows: Row[]): number {
    const [size, afterSize] = varint(page, start);
    const [id, at] = type === PAGE.leafTable ? varint(page, afterSize) : [undefined, afterSize];
    const end = at + this.#localSize(size, type);
    const local = page.subarray(at, end);
    const overflows = local.length < size && end + 4 <= page.length;
    const record = overflows ? this.#withOverflow(local, page.readUInt32BE(end), size) : local;
    const values = recordValues(record);
    if (values === undefined) this.#damaged();
    rows.push({ id, values: values ?? [{ bytes: record, isText: false }] });
    return overflows ? end + 4 : end;
  }

  /** How many of a record's bytes lie on its own page. The formula is from "B-tree Pages" in SQLite's file format. */
  #localSize(size: number, type: number): number {
    const share = (fraction: number): number => Math.floor(((this.#usable - 12) * fraction) / 255) - 23;
    const most = type === PAGE.leafTable ? this.#usable - 35 : share(64);
    if (size <= most) return size;
    const local = share(32) + ((size - share(32)) % (this.#usable - 4));
    return local <= most ? local : share(32);
  }

  #withOverflow(local: Buffer, first: number, size: number): Buffer {
    const pieces = [local];
    for (let [next, left] = [first, size - local.length]; left > 0; left -= this.#usable - 4) {
      const page = this.#page(next);
      if (page === undefined) break;
      const end = Math.min(4 + left, this.#usable);
      pieces.push(page.subarray(4, end));
      this.#gaps.push(page.subarray(end));
      next = page.readUInt32BE(0);
    }
    return Buffer.concat(pieces);
  }
}

function databaseIn(bytes: Buffer): Database | undefined {
  const pageSize = bytes.length < FILE_HEADER ? 0 : bytes.readUInt16BE(16) === 1 ? 65_536 : bytes.readUInt16BE(16);
  return pageSize < 512 || pageSize & (pageSize - 1) ? undefined : new Database(bytes, pageSize);
}

function columnsOf(sql: string): string[] {
  const list = sql.slice(sql.indexOf('(') + 1).replace(/--.*|'[^']*'|\([^()]*\)/g, '');
  const names = list.split(',').map((column) => NAME(column).exec(column)?.[0] ?? '');
  return names.filter((name) => !CONSTRAINT.test(name));
}

/** A value as text, or undefined for a binary blob, which the caller scans as a separate file. */
function cellOf(value: Value, encoding: number | undefined): string | undefined {
  if (typeof value !== 'object') return value?.toString();
  const { bytes, isText } = value;
  if (!isText) return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
  const isWide = encoding === ENCODING.utf16le || encoding === ENCODING.utf16be;
  return isWide ? wideText(bytes, encoding === ENCODING.utf16le) : metadataText(bytes);
}

function* rowMembers(
  values: Value[],
  cells: (string | undefined)[],
  columns: string[],
  where: string,
): Generator<Member> {
  yield { kind: 'text', place: `in ${where}`, text: rowText(cells, columns) };
  for (const [index, value] of values.entries())
    if (typeof value === 'object' && cells[index] === undefined)
      yield { kind: 'file', name: where, bytes: value.bytes };
}

function* deletedMembers(spaces: Iterable<Buffer>, encoding?: number): Generator<Member> {
  for (const space of spaces)
    for (const found of carve(space)) {
      if (Buffer.isBuffer(found)) yield { kind: 'framing', bytes: found };
      else {
        const cells = found.map((value) => cellOf(value, encoding));
        yield { kind: 'text', place: 'in a deleted row', text: rowText(cells, []) };
        for (const [index, value] of found.entries())
          if (typeof value === 'object' && cells[index] === undefined) yield blobMember('a deleted row', value.bytes);
      }
    }
}

/** Yields every row of a database, live or deleted, as text for the secret scan, and each binary blob as a file. */
export function* sqliteMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  // A write-ahead log has pages but no tree to walk, so all of it is searched like free space.
  if (bytes[0] !== 0x53) return yield* deletedMembers([bytes]);
  const database = databaseIn(bytes);
  if (database === undefined) return yield* [DAMAGED, { kind: 'framing', bytes }];
  const trees = [{ name: 'table sqlite_schema', root: 1, columns: [] as string[] }];
  for (const { name, root, columns } of trees)
    for (const { id, values } of database.rows(root)) {
      if (!allowance.spend(values.length)) return yield TOO_LARGE;
      const cells = values.map((value) => cellOf(value, bytes[59]));
      if (root === 1 && Number(cells[3]) > 0) trees.push(treeOf(cells));
      yield* rowMembers(values, cells, columns, id === undefined ? name : `${name}, row ${id}`);
    }
  yield* deletedMembers(database.freeSpace(), bytes[59]);
  if (database.isDamaged) yield DAMAGED;
}

/** The table or index that a row of sqlite_schema describes. */
function treeOf([kind, name = '', , root, sql = '']: (string | undefined)[]): {
  name: string;
  root: number;
  columns: string[];
} {
  const isTable = kind === 'table';
  return {
    name: `${isTable ? 'table' : 'index'} ${name.slice(0, 80)}`,
    root: Number(root),
    columns: isTable ? columnsOf(sql) : [],
  };
}
