import { isLetter } from '../rule.js';

// Parses SQLite's records, and recovers deleted ones from free space. The layout is defined in
// https://www.sqlite.org/fileformat2.html.

/** A column's value. Text is in the database's encoding. Nulls and floating-point numbers are undefined. */
export type Value = { bytes: Buffer; isText: boolean } | bigint | undefined;

const NUMBER_SIZES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];
/** A deleted record with more columns than this is not recovered. */
const MOST_CARVED_COLUMNS = 100;
/** The longest text whose type code fits in one byte. */
const LONGEST_SHORT_TEXT = 57;

/** Reads one of SQLite's variable-length integers, which take one to nine bytes. */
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

/** The values whose type codes lie from `start` to `end`, and whose data begins at `body`. */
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

/** The values of a record, or undefined if the sizes in its header do not add up to exactly the record's length. */
export function recordValues(record: Buffer, mostColumns = 32_767): Value[] | undefined {
  const [headerEnd, start] = varint(record, 0);
  let [at, size] = [start, headerEnd];
  for (let column = 0; at < headerEnd && size <= record.length && column < mostColumns; column++) {
    const [type, next] = varint(record, at);
    [at, size] = [next, size + sizeOf(type)];
  }
  return at === headerEnd && size === record.length ? valuesOf(record, start, headerEnd, headerEnd) : undefined;
}

/** Parses a deleted cell that is intact: a length, a row id (except in an index), and a record with some text in it. */
function intactCell(space: Buffer, start: number, end: number): { values: Value[]; end: number } | undefined {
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
 * Parses a deleted cell whose first four bytes SQLite has overwritten. Its type codes begin shortly after those, and
 * the right starting point is the one at which the values fill the cell exactly. If the first type code was overwritten
 * too, the first value is whatever the others leave over.
 */
function overwrittenCell(cell: Buffer): Value[] | undefined {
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

/**
 * Whether a freed cell lies exactly between `start` and `end`. After a page is rebuilt, the size stored in a freed cell
 * is out of date, so the sizes of its values must add up instead.
 */
function fillsSpace(space: Buffer, start: number, end: number): boolean {
  if (start < 0 || (space[start] as number) >= 0x20 || (space[start + 2] as number) >= 0x20) return false;
  let [at, size] = [start + 4, 0];
  while (at + size < end && at - start < MOST_CARVED_COLUMNS) {
    const [type, next] = varint(space, at);
    [at, size] = [next, size + sizeOf(type)];
  }
  return at + size === end && size >= 8 && space.readUInt16BE(start + 2) >= end - start;
}

/**
 * Recovers the deleted records in free space, and also yields the bytes between them. It works backwards, because each
 * cell ends where the next begins.
 */
export function* carve(space: Buffer): Generator<Value[] | Buffer> {
  const starts = new Set([space.length]);
  let end = space.length;
  // If the first type code is zero, the cell also seems to start one byte later, so the earlier start is preferred.
  const isStale = (at: number): boolean => fillsSpace(space, at, end) && !fillsSpace(space, at - 1, end);
  for (let at = end - 8; at >= 0; at--) {
    const blockSize = space.readUInt16BE(at + 2);
    if (blockSize === 0 && space[at] === 0) continue;
    const whole = intactCell(space, at, end);
    const isFreed = blockSize >= end - at && end - at >= 8 && starts.has(at + blockSize);
    const values = whole?.values ?? (isFreed || isStale(at) ? overwrittenCell(space.subarray(at, end)) : undefined);
    if (values === undefined) continue;
    // The header of an intact cell may look like the header of a freed one.
    if (!whole && [1, 2, 3, 4].some((back) => at >= back && intactCell(space, at - back, end)?.end === end)) continue;
    yield values;
    // The raw bytes of a reconstructed cell are searched too, in case the reconstruction cut a value.
    yield space.subarray(whole?.end ?? at, end);
    starts.add(at).add(whole?.end ?? at);
    end = at;
  }
  yield space.subarray(0, end);
}
