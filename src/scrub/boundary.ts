import { asPackError, PackError } from '../core/errors.js';
import type { CommonOptions } from '../core/outcome.js';
import { isMapping } from '../core/yaml.js';
import { stopIfAborted, withRun } from '../host/run.js';
import { loadLocalKnowledge } from './local/knowledge.js';
import { type Redactor, withRedactor } from './redactor.js';

type Options = CommonOptions & { privateFile?: string };

/** Runs one operation with a redactor of its own. Whatever it throws leaves as a masked `PackError`. */
export function runOperation<T>(args: readonly unknown[], work: (redactor: Redactor) => Promise<T>): Promise<T> {
  const options: Options = args.findLast(isMapping) ?? {};
  const guarded = async (redactor: Redactor): Promise<T> => {
    try {
      await stopIfAborted();
      return await work(redactor);
    } catch (thrown) {
      const { signal } = options;
      if (signal?.aborted) throw new PackError('aborted', 'the operation was aborted', undefined, signal.reason);
      const error = asPackError(thrown);
      await learnListsAround([...args.flat(), Object(error.cause).path], options);
      for (let link: unknown = error; link instanceof Error; link = link.cause) maskError(link, redactor);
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

/** An operation may fail before it has read the private lists, and its error still names a path. */
async function learnListsAround(places: readonly unknown[], { privateFile }: Options): Promise<void> {
  const roots = ['.', ...places.filter((place) => typeof place === 'string')];
  const sources = [{ privateFile }, ...roots.flatMap((root) => [{ root }, { root: `packs/${root}` }])];
  await Promise.allSettled(sources.map((source) => loadLocalKnowledge(source)));
}

function maskError(error: Error, redactor: Redactor): void {
  for (const key of ['message', 'hint', 'stack', 'path', 'dest']) {
    const text: unknown = Reflect.get(error, key);
    if (typeof text === 'string') Reflect.set(error, key, redactor.redact(text));
  }
}
