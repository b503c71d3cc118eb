import { isDeepStrictEqual as same } from 'node:util';
import { isMapping, type Mapping, valueAt } from '../../core/shape.js';

/** Sets the value at a path of keys. A value of undefined removes the key. */
export interface Edit {
  keys: string[];
  value: unknown;
}

export function isMappingOrEmpty(value: unknown): boolean {
  return value === undefined || value === null || isMapping(value);
}

export function keysOf(...values: unknown[]): string[] {
  return [...new Set(values.flatMap((value) => (isMapping(value) ? Object.keys(value) : [])))];
}

/**
 * The edits that turn one value into another. A block that only one of them has is added or removed in a single edit.
 */
export function editsBetween(from: unknown, to: unknown, keys: string[] = []): Edit[] {
  if (same(from, to)) return [];
  if (!isMapping(from) || !isMapping(to)) return [{ keys, value: to }];
  return keysOf(to, from).flatMap((key) => editsBetween(valueAt(from, key), valueAt(to, key), [...keys, key]));
}

/** Like `editsBetween`, but a block that is added or removed gives one edit for each value inside it. */
export function singleEdits(from: unknown, to: unknown, keys: string[] = []): Edit[] {
  if (same(from, to)) return [];
  const inner = [from, to].every(isMappingOrEmpty) ? keysOf(to, from) : [];
  if (inner.length === 0) return [{ keys, value: to }];
  return inner.flatMap((key) => singleEdits(valueAt(from, key), valueAt(to, key), [...keys, key]));
}

/** Returns a copy with the edits applied. A block that loses its last key is removed too, unless `keepEmpty` is set. */
export function withEdits(data: unknown, edits: readonly Edit[], keepEmpty = false): Mapping {
  const result = isMapping(data) ? copyOf(data) : {};
  for (const { keys, value } of edits)
    if (value !== undefined) setAt(result, keys, value);
    else removeAt(result, keys, keepEmpty);
  return result;
}

/** A deep copy. Unlike structuredClone, it makes separate copies of blocks that a YAML alias made the same object. */
function copyOf<Value>(value: Value): Value {
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copyOf(inner)])) as Value;
}

function setAt(data: Mapping, [key = '', ...rest]: readonly string[], value: unknown): void {
  const there = valueAt(data, key);
  const inner = rest.length === 0 ? copyOf(value) : isMapping(there) ? there : {};
  // A plain assignment to a key named __proto__ would set the prototype.
  Object.defineProperty(data, key, { value: inner, enumerable: true, writable: true, configurable: true });
  if (rest.length > 0) setAt(inner as Mapping, rest, value);
}

function removeAt(data: Mapping, [key = '', ...rest]: readonly string[], keepEmpty: boolean): void {
  const inner = valueAt(data, key);
  if (rest.length === 0) delete data[key];
  else if (isMapping(inner) && valueAt(inner, ...rest) !== undefined) {
    removeAt(inner, rest, keepEmpty);
    if (!keepEmpty && Object.keys(inner).length === 0) delete data[key];
  }
}

/** Returns a test of whether a path of keys is one of these places, or is inside one. */
export function insideAny(places: readonly { keys: readonly string[] }[]): (keys: readonly string[]) => boolean {
  const known = new Set(places.map(({ keys }) => keys.join('\0')));
  return (keys) => keys.some((_, index) => known.has(keys.slice(0, index + 1).join('\0')));
}
