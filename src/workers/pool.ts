import type { Worker } from 'node:worker_threads';
import { startThreads } from '../host/threads.js';
import { MIB } from '../model/limits.js';
import { type ContextOf, type ItemOf, type Job, type ResultOf, type Share, type TaskName, takeShare } from './tasks.js';

// Below this, a thread takes longer to start than the work takes.
const WORTH_THREADS = 2 * MIB;

export interface RunningJob<Result> {
  /** Joins in on this thread, and gives the results in the items' order. */
  finish(): Promise<Result[]>;
  /** Drops what no thread has begun. */
  cancel(): void;
}

interface Listener {
  receive(share: Share): void;
  fail(error: unknown): void;
}

let workers: Worker[] | undefined;
let jobsStarted = 0;
let callersWaiting = 0;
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
  countWaiting(0);
}

/** The threads keep the process alive only while someone waits for them. */
function countWaiting(change: number): void {
  callersWaiting += change;
  for (const worker of workers ?? []) callersWaiting > 0 ? worker.ref() : worker.unref();
}

/** Hands a job to the threads at once, so that the caller may do other work before it finishes or cancels it. */
export function startJob<Name extends TaskName>(
  task: Name,
  context: ContextOf<Name>,
  items: readonly ItemOf<Name>[],
): RunningJob<ResultOf<Name>> {
  const job: Job = { id: jobsStarted++, task, context, items, cursor: new Int32Array(new SharedArrayBuffer(4)) };
  const { listener, results } = collector<ResultOf<Name>>(items.length);
  listeners.set(job.id, listener);
  for (const worker of workers ?? []) worker.postMessage(job);

  const cancel = (): void => {
    Atomics.store(job.cursor, 0, items.length);
    listeners.delete(job.id);
  };
  const finish = async (): Promise<ResultOf<Name>[]> => {
    countWaiting(1);
    try {
      listener.receive(await takeShare(job));
      // Emptied, so that the job's handle does not keep large results alive.
      return (await results).splice(0);
    } finally {
      cancel();
      countWaiting(-1);
    }
  };
  return { finish, cancel };
}

function collector<Result>(count: number): { listener: Listener; results: Promise<Result[]> } {
  const received = new Array<Result>(count);
  let missing = count;
  let listener!: Listener;
  const results = new Promise<Result[]>((resolve, reject) => {
    const receive = (share: Share): void => {
      for (const [index, result] of share) received[index] = result as Result;
      missing -= share.length;
      if (missing === 0) resolve(received);
    };
    listener = { receive, fail: reject };
  });
  // A thread may fail before anyone waits; `finish` reports it.
  results.catch(() => {});
  return { listener, results };
}
