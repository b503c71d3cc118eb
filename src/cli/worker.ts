import { serveTasks } from '../host/pool.js';
import { SCAN_TASK } from '../scrub/scan-tree.js';

// Every caller scans first, so that code loads while the main thread is still reading.
serveTasks({
  scan: async () => SCAN_TASK,
  mask: async () => (await import('../review/masks.js')).MASK_TASK,
  deflate: async () => (await import('../pack/compress.js')).DEFLATE_TASK,
});
