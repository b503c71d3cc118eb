import { parentPort } from 'node:worker_threads';
import { type Job, TASKS, takeShare } from './tasks.js';

parentPort?.on('message', async (job: Job) => parentPort?.postMessage({ id: job.id, share: await takeShare(job) }));

// Every caller scans first, so load that while the main thread is still reading.
void TASKS.scan();
