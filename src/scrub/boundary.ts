import { asPackError, PackError } from '../core/errors.js';
import type { CommonOptions } from '../core/outcome.js';
import { isMapping } from '../core/shape.js';
import { stopIfAborted, withRun } from '../host/run.js';
import { loadLocalKnowledge } from './local/knowledge.js';
import { type Redactor, withRedactor } from './redactor.js';

type Options = CommonOptions & { privateFile?: string };

/**
 * Private lists are looked for around this many paths only. A commit hook may pass thousands of files, which share
 * their lists.
 */
const MOST_PATHS = 8;
const OWN_FIELDS = ['name', 'code'];

/**
 * Runs one public operation, such as `build`, with a fresh redactor. Anything that the operation throws is turned into
 * a `PackError` whose secrets and private terms are masked.
 */
export function runOperation<T>(args: readonly unknown[], work: (redactor: Redactor) => Promise<T>): Promise<T> {
  const options: Options = args.findLast(isMapping) ?? {};
  const { signal } = options;
  const guarded = async (redactor: Redactor): Promise<T> => {
    try {
      await stopIfAborted();
      await learnListsAround([], options);
      const result = await work(redactor);
      // An aborted fetch looks like an unreachable upstream, so the operation may have returned a result instead of
      // throwing.
      signal?.throwIfAborted();
      return result;
    } catch (thrown) {
      const error = signal?.aborted ? new PackError('aborted', 'the operation was aborted') : asPackError(thrown);
      await learnListsAround([Object(error.cause).path, ...args.flat()], options);
      maskInPlace(error, redactor, new Set());
      // The abort reason is the caller's own object, so it is attached after masking.
      if (signal?.aborted) error.cause = signal.reason;
      throw error;
    }
  };
  return withRun(options, () => withRedactor(guarded));
}

/** Wraps an operation for the public API, so that both its result and its errors are masked. */
export function redacted<Operation extends (...args: never[]) => Promise<unknown>>(operation: Operation): Operation {
  const run = (...args: never[]): Promise<unknown> =>
    runOperation(args, async (redactor) => redactor.redact(await operation(...args)));
  return run as Operation;
}

/**
 * Teaches the redactor the private lists near these paths or pack names. An operation may not need the lists, or may
 * fail before it reads them, and its output could still repeat a private term.
 */
export async function learnListsAround(places: readonly unknown[], { privateFile }: Options): Promise<void> {
  const named = places.filter((place) => typeof place === 'string').slice(0, MOST_PATHS);
  const roots = ['.', ...named.flatMap((place) => [place, `packs/${place}`])];
  const sources = [...roots.map((root) => ({ root })), ...(privateFile ? [{ privateFile }] : [])];
  await Promise.allSettled(sources.map((source) => loadLocalKnowledge(source)));
}

/**
 * Masks every string in an error. Node and libraries attach paths, arguments, input and nested errors under any key.
 */
function maskInPlace(target: object, redactor: Redactor, seen: Set<unknown>): void {
  seen.add(target);
  for (const key of Object.getOwnPropertyNames(target)) {
    const value: unknown = Reflect.get(target, key);
    if (target instanceof Error && OWN_FIELDS.includes(key)) continue;
    if (typeof value === 'string') Reflect.set(target, key, redactor.redact(value));
    else if (ArrayBuffer.isView(value)) Reflect.set(target, key, undefined);
    else if (typeof value === 'object' && value !== null && !seen.has(value)) maskInPlace(value, redactor, seen);
  }
}
