import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker, workerData } from 'node:worker_threads';
import { PackError } from '../core/errors.js';
import { threadScript } from './installation.js';
import { type Limits, Watchdog } from './watchdog.js';

interface Channel {
  port: MessagePort;
  /** Shared memory, which the caller can read while it is blocked. `SLOT` gives the meaning of each index. */
  state: Int32Array;
}

type Thread = Channel & { worker: Worker };

/**
 * `replies` is 1 once the thread has started, and rises with each reply. `steps` counts the reports of progress, and
 * `done` is the finished share of the work, in millionths.
 */
const SLOT = { replies: 0, steps: 1, done: 2 } as const;
const MILLION = 1e6;
const POLL_MS = 10;
const LONGEST_START_MS = 60_000;
/**
 * A small heap makes V8 collect garbage sooner, which saves a third of the memory on a long PDF. Bun ignores these
 * sizes, so it is the watchdog that limits a thread's memory.
 */
const SMALL_HEAP = { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 768 };

const threads = new Map<string, Thread>();
let stopping = 0;

/**
 * Starts the named worker thread unless it is already running. It does not wait, so the thread loads in the background.
 */
export function startIsolated(name: string): Thread {
  const running = threads.get(name);
  if (running) return running;
  const { port1, port2 } = new MessageChannel();
  const state = new Int32Array(new SharedArrayBuffer(12));
  const worker = new Worker(threadScript(name), {
    workerData: { port: port2, state },
    transferList: [port2],
    execArgv: [],
    resourceLimits: SMALL_HEAP,
  });
  worker.unref();
  worker.on('error', () => threads.get(name)?.worker === worker && threads.delete(name));
  const thread = { worker, port: port1, state };
  threads.set(name, thread);
  return thread;
}

/** Stops the named thread to free its memory. The next request starts it again. */
export async function stopIsolated(name: string): Promise<void> {
  const thread = threads.get(name);
  threads.delete(name);
  // Otherwise the process could end while the caller waits.
  thread?.worker.ref();
  await thread?.worker.terminate();
}

function readyThread(name: string): Thread {
  const thread = startIsolated(name);
  if (Atomics.wait(thread.state, SLOT.replies, 0, LONGEST_START_MS) === 'timed-out')
    throw new PackError(
      'internal',
      `the thread ${name} did not start`,
      'Reinstall pack, because one of its files may be missing.',
    );
  return thread;
}

/**
 * Sends a request to the named thread and blocks until it replies. This is for work that untrusted input could make
 * endless, such as reading a PDF. If the work exceeds a limit, the thread is stopped and the result is undefined.
 */
export function isolated<Response>(name: string, request: unknown, limits: Limits): Response | undefined {
  const { port, state } = readyThread(name);
  const replies = Atomics.load(state, SLOT.replies);
  const watchdog = new Watchdog(limits);
  Atomics.store(state, SLOT.done, 0);
  port.postMessage(request);
  do {
    Atomics.wait(state, SLOT.replies, replies, POLL_MS);
    if (Atomics.load(state, SLOT.replies) !== replies) return receiveMessageOnPort(port)?.message;
  } while (watchdog.allows(Atomics.load(state, SLOT.steps), Atomics.load(state, SLOT.done) / MILLION));
  stopping++;
  void stopIsolated(name).then(() => stopping--);
  return undefined;
}

/**
 * Whether a thread that exceeded a limit is still running. Bun cannot stop one in the middle of a regular expression.
 */
export function hasStuckThread(): boolean {
  return stopping > 0;
}

/** Ends a step of the work, and says what share of the whole is done, from 0 to 1. */
export type ReportProgress = (done: number) => void;

/** The main function of an isolated thread. It replies to each request with the result of `respond`. */
export function serveIsolated<Request>(respond: (request: Request, report: ReportProgress) => Promise<unknown>): void {
  const { port, state } = workerData as Channel;
  const notify = (): void => {
    Atomics.add(state, SLOT.replies, 1);
    Atomics.notify(state, SLOT.replies);
  };
  const report: ReportProgress = (done) => {
    Atomics.store(state, SLOT.done, done * MILLION);
    Atomics.add(state, SLOT.steps, 1);
  };
  // An unhandled rejection inside a library must not end the thread while the caller is waiting for it.
  process.on('unhandledRejection', () => {});
  port.on('message', async (request: Request) => {
    port.postMessage(await respond(request, report));
    notify();
  });
  notify();
}
