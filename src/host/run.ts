import { AsyncLocalStorage } from 'node:async_hooks';
import type { CommonOptions } from '../core/outcome.js';

const runs = new AsyncLocalStorage<CommonOptions>();

/**
 * Makes an operation's abort signal and step listener available to everything it calls, so that they need not be passed
 * along.
 */
export function withRun<T>({ signal, onStep }: CommonOptions, work: () => T): T {
  return runs.run({ signal, onStep }, work);
}

export function runSignal(): AbortSignal | undefined {
  return runs.getStore()?.signal;
}

/**
 * Throws if the caller has aborted. It yields to the event loop first, because an abort cannot be delivered during
 * synchronous code.
 */
export async function stopIfAborted(): Promise<void> {
  const signal = runSignal();
  if (signal === undefined) return;
  await new Promise(setImmediate);
  signal.throwIfAborted();
}

/** Reports the start of a step to the caller's `onStep`, and stops if the caller has aborted. */
export function step(name: string): Promise<void> {
  runs.getStore()?.onStep?.(name);
  return stopIfAborted();
}
