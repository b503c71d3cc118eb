import type { Worker } from 'node:worker_threads';
import { startThreads } from '../host/threads.js';
import { MIB } from '../model/limits.js';
import { type ContextOf, type ItemOf, type Job, type ResultOf, type Share, type TaskName, takeShare } from './tasks.js';

// Below this, a thread takes longer to start than the work takes.
const WORTH_THREADS = 2 * MIB;

interface Listener {
  receive(share: Share): void;
  fail(error: unknown): void;
}

let workers: Worker[] | undefined;
let jobsStarted = 0;
const listeners = new Map<number, Listener>();

/** Starts the threads as soon as the input proves large, so that they boot while it is still being read. */
export function expectWork(bytes: number): void {
  if (workers !== undefined || bytes < WORTH_THREADS) return;
  workers = startThreads();
  for (const worker of workers) {
    worker.on('message', ({ id, share }: { id: number; share: Share }) => listeners.get(id)?.receive(share));
    worker.on('error', (error) => {
      workers = workers?.filter((other) => other !== worker);
      for (const listener of listeners.values()) listener.fail(error);
    });
  }
  holdWhileBusy();
}

function holdWhileBusy(): void {
  for (const worker of workers ?? []) listeners.size > 0 ? worker.ref() : worker.unref();
}

/**
 * Hands a job to the threads at once. The caller may do other work, then call the returned function to join in and
 * get the results in the items' order.
 */
export function startJob<Name extends TaskName>(
  task: Name,
  context: ContextOf<Name>,
  items: readonly ItemOf<Name>[],
): () => Promise<ResultOf<Name>[]> {
  const job: Job = { id: jobsStarted++, task, context, items, cursor: new Int32Array(new SharedArrayBuffer(4)) };
  const results = new Array<ResultOf<Name>>(items.length);
  let missing = items.length;
  let failure: unknown;
  let wake = (): void => {};
  const receive = (share: Share): void => {
    for (const [index, result] of share) results[index] = result as ResultOf<Name>;
    missing -= share.length;
    wake();
  };
  const fail = (error: unknown): void => {
    failure = error;
    wake();
  };
  listeners.set(job.id, { receive, fail });
  for (const worker of workers ?? []) worker.postMessage(job);

  return async () => {
    try {
      receive(await takeShare(job));
      holdWhileBusy();
      while (missing > 0 && failure === undefined) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      if (missing > 0) throw failure;
      return results;
    } finally {
      listeners.delete(job.id);
      holdWhileBusy();
    }
  };
}
