import { availableParallelism } from 'node:os';
import { parentPort, Worker } from 'node:worker_threads';
import { MIB } from '../core/limits.js';
import { IS_EXECUTABLE, threadScript } from './installation.js';
import { runSignal, stopIfAborted } from './run.js';

// This file spreads a list of items over worker threads and the main thread, so that a large pack uses every core.

// Below this size, starting a thread takes longer than doing the work.
const WORTH_THREADS = 2 * MIB;
// With Node on two cores, V8's compiler already uses the second core and each thread compiles its own code. So a thread
// pays off only for a long scan.
const WORTH_SECOND_CORE = 16 * MIB;

export interface RunningJob<Result> {
  /** Does the remaining work on this thread too, and returns the results in the order of the items. */
  finish(): Promise<Result[]>;
  /** Skips the items that no thread has started. */
  cancel(): void;
}

interface Listener {
  receive(share: Share): void;
  fail(error: unknown): void;
}

let workers: Worker[] | undefined;
let cores: number | undefined;
let jobsStarted = 0;
let callersWaiting = 0;
const listeners = new Map<number, Listener>();

/**
 * Starts the worker threads once the input is known to be large, so that they boot while it is still being read. Set
 * `heavy` if the work costs much more than one scan of these bytes.
 */
export function expectWork(bytes: number, { heavy = false } = {}): void {
  if (workers !== undefined || bytes < WORTH_THREADS) return;
  cores ??= availableParallelism();
  if (!IS_EXECUTABLE && cores === 2 && !heavy && bytes < WORTH_SECOND_CORE) return;
  workers = startThreads(cores - 1);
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
export function startJob<Context, Item, Result>(
  task: Task<Context, Item, Result>,
  context: Context,
  items: readonly Item[],
): RunningJob<Result> {
  const job: Job = {
    id: jobsStarted++,
    task: task.name,
    context,
    items,
    cursor: new Int32Array(new SharedArrayBuffer(4)),
  };
  const { listener, results } = collector<Result>(items.length);
  listeners.set(job.id, listener);
  const helpers = items.length === 0 ? [] : (workers ?? []);
  for (const worker of helpers) worker.postMessage(job);

  const cancel = (): void => {
    Atomics.store(job.cursor, 0, items.length);
    listeners.delete(job.id);
  };
  const finish = async (): Promise<Result[]> => {
    countWaiting(1);
    try {
      listener.receive(await takeShare(task, job));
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
  // A thread may fail before `finish` is called. This avoids an unhandled rejection, and `finish` reports the error.
  results.catch(() => {});
  return { listener, results };
}

/**
 * Work that any thread can do. `prepare` turns a job's context into a function that processes one item. The context and
 * the items are sent between threads, so they must be plain data.
 */
export interface Task<Context = never, Item = never, Result = unknown> {
  /** Its key in the worker's list of tasks. */
  name: string;
  prepare(context: Context): (item: Item) => Result | Promise<Result>;
}

interface Job {
  id: number;
  task: string;
  context: unknown;
  items: readonly unknown[];
  /** The index of the next unclaimed item, shared by all threads. */
  cursor: Int32Array;
}

/** The results that one thread produced, each with the index of its item. */
type Share = [index: number, result: unknown][];

const TURN_MS = 50;

/**
 * Claims and processes items until none is left. The main thread runs this too, so a worker that starts late delays
 * nothing.
 */
async function takeShare(task: Task, { context, items, cursor }: Job): Promise<Share> {
  const run = task.prepare(context as never);
  const share: Share = [];
  let turnEnds = runSignal() ? 0 : Infinity;
  for (let index = Atomics.add(cursor, 0, 1); index < items.length; index = Atomics.add(cursor, 0, 1)) {
    const result = run(items[index] as never);
    share.push([index, result instanceof Promise ? await result : result]);
    if (Date.now() < turnEnds) continue;
    await stopIfAborted();
    turnEnds = Date.now() + TURN_MS;
  }
  return share;
}

/** The main function of a worker thread. It takes part in each job that the main thread sends. */
export function serveTasks(tasks: Readonly<Record<string, () => Promise<Task>>>): void {
  parentPort?.on('message', async (job: Job) => {
    const share = await takeShare(await (tasks[job.task] as () => Promise<Task>)(), job);
    // Buffers are transferred without a copy, except small ones, whose memory Node shares with other buffers.
    const moved = share.flatMap(([, result]) =>
      result instanceof Uint8Array && result.length === result.buffer.byteLength ? [result.buffer as ArrayBuffer] : [],
    );
    parentPort?.postMessage({ id: job.id, share }, moved);
  });
}

const MOST_THREADS = 7;

/** Starts one thread for each spare core. They do not keep the process alive until `ref` is called on them. */
function startThreads(spareCores: number): Worker[] {
  return Array.from({ length: Math.min(spareCores, MOST_THREADS) }, () => {
    const worker = new Worker(threadScript('worker'), {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    worker.unref();
    return worker;
  });
}
