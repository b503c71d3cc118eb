import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker, workerData } from 'node:worker_threads';
import { PackError } from '../core/errors.js';
import { threadScript } from './installation.js';

interface Line {
  port: MessagePort;
  /** The thread counts it up once it has started, and with each answer. */
  signal: Int32Array;
}

const POLL_MS = 20;
/** A thread that has died uses no processor time, so the clock ends the wait. */
const PATIENCE = 15;
const LONGEST_START_MS = 60_000;

const threads = new Map<string, Line & { worker: Worker }>();

function start(name: string): Line & { worker: Worker } {
  const { port1, port2 } = new MessageChannel();
  const signal = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(threadScript(name), {
    workerData: { port: port2, signal },
    transferList: [port2],
    execArgv: [],
  });
  worker.unref();
  worker.on('error', () => threads.get(name)?.worker === worker && threads.delete(name));
  if (Atomics.wait(signal, 0, 0, LONGEST_START_MS) === 'timed-out')
    throw new PackError('internal', `the thread ${name} did not start`, 'Install the tool again.');
  return { worker, port: port1, signal };
}

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Has the named thread answer a question, and waits. Past either limit the thread is stopped and the answer is
 * undefined. Time counts only while the process runs, so that a busy machine changes no verdict.
 */
export function isolated<Answer>(
  name: string,
  question: unknown,
  limits: { ms: number; bytes: number },
): Answer | undefined {
  const thread = threads.get(name) ?? start(name);
  threads.set(name, thread);
  const [clock, processor, memory] = [performance.now(), processorMs(), process.memoryUsage.rss()];
  const count = Atomics.load(thread.signal, 0);
  thread.port.postMessage(question);
  for (;;) {
    Atomics.wait(thread.signal, 0, count, POLL_MS);
    if (Atomics.load(thread.signal, 0) !== count) return receiveMessageOnPort(thread.port)?.message;
    const waited = performance.now() - clock;
    const isLate = Math.min(waited, processorMs() - processor) > limits.ms || waited > PATIENCE * limits.ms;
    if (!isLate && process.memoryUsage.rss() - memory <= limits.bytes) continue;
    threads.delete(name);
    void thread.worker.terminate();
    return undefined;
  }
}

/** The whole life of such a thread. */
export function serveIsolated<Question>(answer: (question: Question) => Promise<unknown>): void {
  const { port, signal } = workerData as Line;
  const raise = (): void => {
    Atomics.add(signal, 0, 1);
    Atomics.notify(signal, 0);
  };
  // A library's stray promise must not end the thread while someone waits for it.
  process.on('unhandledRejection', () => {});
  port.on('message', async (question: Question) => {
    port.postMessage(await answer(question));
    raise();
  });
  raise();
}
