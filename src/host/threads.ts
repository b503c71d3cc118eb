import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { installedPath } from './installation.js';

const MOST_THREADS = 7;

/** One thread for each spare core. None keeps the process alive until it is `ref`ed. */
export function startThreads(): Worker[] {
  return Array.from({ length: Math.min(availableParallelism() - 1, MOST_THREADS) }, () => {
    const worker = new Worker(installedPath('dist/lib/cli/worker.cjs'), { execArgv: [] });
    worker.unref();
    return worker;
  });
}
