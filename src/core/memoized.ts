import { detached } from './text.js';

const MOST_REMEMBERED = 20_000;
const LONGEST_KEY = 4096;

/** Caches the results of a pure function. The cache is bounded, so that a large input cannot fill the memory. */
export function memoized<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    if (results.has(key)) return results.get(key) as Result;
    const result = compute(key);
    if (results.size < MOST_REMEMBERED && key.length <= LONGEST_KEY) results.set(detached(key), result);
    return result;
  };
}

/** Caches the result for each object until that object is garbage-collected. `keyOf` may name another object instead. */
export function memoizedFor<Input extends object, Result>(
  compute: (input: Input) => Result,
  keyOf: (input: Input) => object = (input) => input,
): (input: Input) => Result {
  const results = new WeakMap<object, Result>();
  return (input) => {
    const key = keyOf(input);
    return (results.has(key) ? results : results.set(key, compute(input))).get(key) as Result;
  };
}

/**
 * Like `memoizedFor`, for a large result that few later steps need. It is kept until the running code next waits, and
 * may be garbage-collected after that.
 */
export function memoizedBriefly<Input extends object, Result extends object>(
  compute: (input: Input) => Result,
  keyOf: (input: Input) => object = (input) => input,
): (input: Input) => Result {
  const results = new WeakMap<object, WeakRef<Result>>();
  return (input) => {
    const key = keyOf(input);
    const known = results.get(key)?.deref();
    if (known) return known;
    const result = compute(input);
    results.set(key, new WeakRef(result));
    return result;
  };
}
