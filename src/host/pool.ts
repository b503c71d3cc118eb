import { availableParallelism } from 'node:os';
import { parentPort, Worker } from 'node:worker_threads';
import { MIB } from '../core/limits.js';
import { IS_EXECUTABLE, threadScript } from './installation.js';
import { runSignal, stopIfAborted } from './run.js';

// This file spreads a list of items over worker threads and the main thread, so that a large pack uses every core.

// Below this size, starting a thread takes longer than doing the work.
const WORTH_THREADS = IS_EXECUTABLE ? MIB : 2 * MIB;
// With Node on two cores, V8's compiler already uses the second core and each thread compiles its own code. So a thread
// pays off only for a long scan.
const WORTH_SECOND_CORE = 16 * MIB;

export interface RunningJob<Result> {
  /** Does the remaining work on this thread too, and returns the results in the order of the items. */
  finish(): Promise<Result[]>;
  /** Skips the items that no thread has started. Returns the number of those that were, which are the first ones. */
  cancel(): number;
  /** Whether a thread has started on it. */
  isUnderWay(): boolean;
  /** Waits for the results without helping. After `cancel`, there are only those of the items that were started. */
  results(): Promise<Result[]>;
}

let workers: Worker[] | undefined;
let cores: number | undefined;
let jobsStarted = 0;
let callersWaiting = 0;
/** Keyed by the job's id. */
const collectors = new Map<number, Collector<unknown>>();

/**
 * Starts the worker threads once the input is known to be large, so that they boot while it is still being read. Set
 * `heavy` if the work costs much more than one scan of these bytes. Returns whether there are threads.
 */
export function expectWork(bytes: number, { heavy = false } = {}): boolean {
  if (workers === undefined && bytes >= WORTH_THREADS) {
    cores ??= availableParallelism();
    if (IS_EXECUTABLE || cores !== 2 || heavy || bytes >= WORTH_SECOND_CORE) startPool(cores - 1);
  }
  return workers !== undefined && workers.length > 0;
}

function startPool(spareCores: number): void {
  workers = startThreads(spareCores);
  for (const worker of workers) {
    worker.on('message', ({ id, share }: { id: number; share: Share }) => collectors.get(id)?.receive(share));
    worker.on('error', (error) => {
      workers = workers?.filter((other) => other !== worker);
      for (const collector of collectors.values()) collector.fail(error);
      collectors.clear();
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
  const collector = new Collector<Result>(job.id, items.length);
  const helpers = items.length === 0 ? [] : (workers ?? []);
  for (const worker of helpers) worker.postMessage(job);

  let started: number | undefined;
  const cancel = (): number => {
    started ??= collector.expect(Math.min(Atomics.exchange(job.cursor, 0, items.length), items.length));
    return started;
  };
  const finish = async (): Promise<Result[]> => {
    try {
      collector.receive(await takeShare(task, job));
      // Emptied, so that the job's handle does not keep large results alive.
      return (await collector.results()).splice(0);
    } finally {
      cancel();
      collectors.delete(job.id);
    }
  };
  return { finish, cancel, isUnderWay: () => Atomics.load(job.cursor, 0) > 0, results: () => collector.results() };
}

/** Gathers the results of one job, as the threads deliver their shares. */
class Collector<Result> {
  readonly #id: number;
  readonly #received: Result[];
  readonly #complete: Promise<void>;
  #count = 0;
  #resolve!: () => void;
  fail!: (error: unknown) => void;

  constructor(id: number, count: number) {
    this.#id = id;
    this.#received = new Array(count);
    this.#complete = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.fail = reject;
    });
    // A thread may fail before anyone waits. This avoids an unhandled rejection, and `results` reports the error.
    this.#complete.catch(() => {});
    collectors.set(id, this);
    this.receive([]);
  }

  /** Waits for the first `count` results only. */
  expect(count: number): number {
    this.#received.length = count;
    this.receive([]);
    return count;
  }

  receive(share: Share): void {
    for (const [index, result] of share) this.#received[index] = result as Result;
    this.#count += share.length;
    if (this.#count < this.#received.length) return;
    collectors.delete(this.#id);
    this.#resolve();
  }

  async results(): Promise<Result[]> {
    countWaiting(1);
    await this.#complete.finally(() => countWaiting(-1));
    return this.#received;
  }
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
