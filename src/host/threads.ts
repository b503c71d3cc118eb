import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { installedPath } from './installation.js';

const MOST_THREADS = 7;

let shortLived = false;

/** Says that the process is ours and ends with this command, so the threads may tune V8 for all of it. */
export function declareShortLived(): void {
  shortLived = true;
}

/** One thread for each spare core. None keeps the process alive until it is `ref`ed. */
export function startThreads(): Worker[] {
  return Array.from({ length: Math.min(availableParallelism() - 1, MOST_THREADS) }, () => {
    const worker = new Worker(installedPath('dist/lib/cli/worker.cjs'), {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
      workerData: { shortLived },
    });
    worker.unref();
    return worker;
  });
}
