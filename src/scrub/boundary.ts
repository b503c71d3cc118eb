import { asPackError, PackError } from '../core/errors.js';
import type { CommonOptions } from '../core/outcome.js';
import { isMapping } from '../core/shape.js';
import { stopIfAborted, withRun } from '../host/run.js';
import { loadLocalKnowledge } from './local/knowledge.js';
import { type Redactor, withRedactor } from './redactor.js';

type Options = CommonOptions & { privateFile?: string };

/** A commit hook may pass thousands of files, which share their lists. */
const MOST_PLACES = 8;
const OWN_FIELDS = ['name', 'code'];

/** Runs one operation with a redactor of its own. Whatever it throws leaves as a masked `PackError`. */
export function runOperation<T>(args: readonly unknown[], work: (redactor: Redactor) => Promise<T>): Promise<T> {
  const options: Options = args.findLast(isMapping) ?? {};
  const { signal } = options;
  const guarded = async (redactor: Redactor): Promise<T> => {
    try {
      await stopIfAborted();
      await learnListsAround([], options);
      const result = await work(redactor);
      // A fetch that was cut off may have been taken for an upstream that cannot be reached.
      signal?.throwIfAborted();
      return result;
    } catch (thrown) {
      const error = signal?.aborted ? new PackError('aborted', 'the operation was aborted') : asPackError(thrown);
      await learnListsAround([Object(error.cause).path, ...args.flat()], options);
      maskInPlace(error, redactor, new Set());
      // The reason is the caller's own object.
      if (signal?.aborted) error.cause = signal.reason;
      throw error;
    }
  };
  return withRun(options, () => withRedactor(guarded));
}

/** The public form of an operation: its result and its errors pass the redactor. */
export function redacted<Operation extends (...args: never[]) => Promise<unknown>>(operation: Operation): Operation {
  const run = (...args: never[]): Promise<unknown> =>
    runOperation(args, async (redactor) => redactor.redact(await operation(...args)));
  return run as Operation;
}

/** An operation may have no use for the private lists, or fail before it reads them, and still repeat a term. */
export async function learnListsAround(places: readonly unknown[], { privateFile }: Options): Promise<void> {
  const named = places.filter((place) => typeof place === 'string').slice(0, MOST_PLACES);
  const roots = ['.', ...named.flatMap((place) => [place, `packs/${place}`])];
  const sources = [...roots.map((root) => ({ root })), ...(privateFile ? [{ privateFile }] : [])];
  await Promise.allSettled(sources.map((source) => loadLocalKnowledge(source)));
}

/** Node and libraries hang paths, arguments, pieces of input and further errors on an error, under any name. */
function maskInPlace(holder: object, redactor: Redactor, seen: Set<unknown>): void {
  seen.add(holder);
  for (const key of Object.getOwnPropertyNames(holder)) {
    const value: unknown = Reflect.get(holder, key);
    if (holder instanceof Error && OWN_FIELDS.includes(key)) continue;
    if (typeof value === 'string') Reflect.set(holder, key, redactor.redact(value));
    else if (ArrayBuffer.isView(value)) Reflect.set(holder, key, undefined);
    else if (typeof value === 'object' && value !== null && !seen.has(value)) maskInPlace(value, redactor, seen);
  }
}
