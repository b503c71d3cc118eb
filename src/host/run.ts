import { AsyncLocalStorage } from 'node:async_hooks';
import type { CommonOptions } from '../core/outcome.js';

const runs = new AsyncLocalStorage<CommonOptions>();

/** Makes an operation's signal and listener known to all that it calls, so that none has to pass them on. */
export function withRun<T>({ signal, onStep }: CommonOptions, work: () => T): T {
  return runs.run({ signal, onStep }, work);
}

export function runSignal(): AbortSignal | undefined {
  return runs.getStore()?.signal;
}

/** Throws if the caller has aborted. It gives the event loop a turn first, as no signal fires without one. */
export async function stopIfAborted(): Promise<void> {
  const signal = runSignal();
  if (signal === undefined) return;
  await new Promise(setImmediate);
  signal.throwIfAborted();
}

/** Tells the caller which step begins. */
export function step(name: string): Promise<void> {
  runs.getStore()?.onStep?.(name);
  return stopIfAborted();
}
