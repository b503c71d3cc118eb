import { setFlagsFromString } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { type Job, TASKS, takeShare } from './tasks.js';

parentPort?.on('message', async (job: Job) => {
  const share = await takeShare(job);
  // Bytes change hands without a copy. Small ones lie in a pool that other buffers share.
  const moved = share.flatMap(([, result]) =>
    result instanceof Uint8Array && result.length === result.buffer.byteLength ? [result.buffer as ArrayBuffer] : [],
  );
  parentPort?.postMessage({ id: job.id, share }, moved);
});

// Every caller scans first, so load that while the main thread is still reading.
void TASKS.scan().then(optimiseLess);

/**
 * Node 20 optimises so eagerly that a third of a large build's CPU time goes on code that is soon finished with. Saved
 * bytecode is refused once a flag has changed, hence the wait until the scrub has loaded.
 */
function optimiseLess(): void {
  if (workerData.shortLived && process.versions.v8.startsWith('11.'))
    setFlagsFromString('--interrupt-budget=800000 --no-turbo-inlining');
}
