import { serveTasks } from '../host/pool.js';
import { NO_CONTEXT } from '../scrub/context.js';
import { SCAN_TASK } from '../scrub/scan-tree.js';

// Every caller scans first, so the scanner is loaded and built while the main thread is still reading.
SCAN_TASK.prepare(NO_CONTEXT)({ path: 'empty', bytes: Buffer.alloc(0), executable: false });

serveTasks({
  scan: async () => SCAN_TASK,
  mask: async () => (await import('../review/masks.js')).MASK_TASK,
  deflate: async () => (await import('../pack/compress.js')).DEFLATE_TASK,
});
