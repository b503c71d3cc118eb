import { isLetter } from '../rule.js';

// The layout is that of https://www.sqlite.org/fileformat2.html.

/** Text and blobs are bytes, whose encoding is the database's. Nulls and fractions are left out. */
export type Value = { bytes: Buffer; isText: boolean } | bigint | undefined;

const NUMBER_SIZES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];
/** A record with more columns than this is not looked for in free space. */
const MOST_CARVED_COLUMNS = 100;
/** The longest text whose type takes one byte. */
const LONGEST_SHORT_TEXT = 57;

export function varint(bytes: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; at < start + 8; at++) {
    const byte = bytes[at] ?? 0;
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return [value, at + 1];
  }
  return [value * 256 + (bytes[start + 8] ?? 0), start + 9];
}

function sizeOf(type: number): number {
  return NUMBER_SIZES[type] ?? Math.floor((type - 12) / 2);
}

/** The values whose types lie from `start` to `end`, and whose bytes begin at `body`. */
function valuesOf(bytes: Buffer, start: number, end: number, body: number): Value[] {
  const values: Value[] = [];
  for (let [at, from] = [start, body]; at < end; ) {
    const [type, next] = varint(bytes, at);
    const data = bytes.subarray(from, from + sizeOf(type));
    if (type >= 12) values.push({ bytes: data, isText: type % 2 === 1 });
    else if (type === 8 || type === 9) values.push(BigInt(type - 8));
    else if (type > 6 || data.length === 0) values.push(undefined);
    else values.push(BigInt.asIntN(8 * data.length, BigInt(`0x${data.toString('hex')}`)));
    [at, from] = [next, from + sizeOf(type)];
  }
  return values;
}

/** Undefined unless the header accounts for exactly the record's bytes. */
export function recordValues(record: Buffer, mostColumns = 32_767): Value[] | undefined {
  const [headerEnd, start] = varint(record, 0);
  let [at, size] = [start, headerEnd];
  for (let column = 0; at < headerEnd && size <= record.length && column < mostColumns; column++) {
    const [type, next] = varint(record, at);
    [at, size] = [next, size + sizeOf(type)];
  }
  return at === headerEnd && size === record.length ? valuesOf(record, start, headerEnd, headerEnd) : undefined;
}

/** A deleted cell that is still whole: a length, a row id unless it is of an index, and a record with something in it. */
function wholeCell(space: Buffer, start: number, end: number): { values: Value[]; end: number } | undefined {
  const [size, afterSize] = varint(space, start);
  if (size < 8) return undefined;
  for (const at of [varint(space, afterSize)[1], afterSize]) {
    const header = space[at] ?? 0;
    if (header < 2 || header >= size || header > MOST_CARVED_COLUMNS || at + size > end) continue;
    const values = recordValues(space.subarray(at, at + size), MOST_CARVED_COLUMNS);
    if (values?.some((value) => typeof value === 'object' && value.isText)) return { values, end: at + size };
  }
  return undefined;
}

/**
 * A deleted cell whose first four bytes were overwritten. Its types begin just after them, and the right reading is
 * the one that fills the cell. Where the first type is lost too, its value is what the others leave over.
 */
function beheadedCell(cell: Buffer): Value[] | undefined {
  let partial: Value[] | undefined;
  for (let start = 4; start < 8; start++) {
    for (let [at, size] = [start, 0]; at - start < MOST_CARVED_COLUMNS; ) {
      const [type, next] = varint(cell, at);
      [at, size] = [next, size + sizeOf(type)];
      const left = cell.length - at - size;
      if (left < 0) break;
      if (left === 0) return valuesOf(cell, start, at, at);
      if (start === 4 && left <= LONGEST_SHORT_TEXT && (partial === undefined || !isLetter(type)))
        partial = [{ bytes: cell.subarray(at, at + left), isText: true }, ...valuesOf(cell, start, at, at + left)];
    }
  }
  return partial;
}

/** Where a page was rebuilt, a freed cell's size leads nowhere. Its types must then account for every byte. */
function fillsSpace(space: Buffer, start: number, end: number): boolean {
  if (start < 0 || (space[start] as number) >= 0x20 || (space[start + 2] as number) >= 0x20) return false;
  let [at, size] = [start + 4, 0];
  while (at + size < end && at - start < MOST_CARVED_COLUMNS) {
    const [type, next] = varint(space, at);
    [at, size] = [next, size + sizeOf(type)];
  }
  return at + size === end && size >= 8 && space.readUInt16BE(start + 2) >= end - start;
}

/** The deleted records in free space, and the bytes between them. Read backwards, as each cell ends where one begins. */
export function* carve(space: Buffer): Generator<Value[] | Buffer> {
  const starts = new Set([space.length]);
  let end = space.length;
  // A first type of zero fits from the next byte too.
  const isStale = (at: number): boolean => fillsSpace(space, at, end) && !fillsSpace(space, at - 1, end);
  for (let at = end - 8; at >= 0; at--) {
    const blockSize = space.readUInt16BE(at + 2);
    if (blockSize === 0 && space[at] === 0) continue;
    const whole = wholeCell(space, at, end);
    const isFreed = blockSize >= end - at && end - at >= 8 && starts.has(at + blockSize);
    const values = whole?.values ?? (isFreed || isStale(at) ? beheadedCell(space.subarray(at, end)) : undefined);
    if (values === undefined) continue;
    // The header of a whole cell may look like that of a freed one.
    if (!whole && [1, 2, 3, 4].some((back) => at >= back && wholeCell(space, at - back, end)?.end === end)) continue;
    yield values;
    // The strings of a cell that was guessed at are searched too, in case the guess cut a value.
    yield space.subarray(whole?.end ?? at, end);
    starts.add(at).add(whole?.end ?? at);
    end = at;
  }
  yield space.subarray(0, end);
}
