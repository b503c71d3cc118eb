// A worker thread of the pool in host/pool.ts. It scans files, makes their previews, and compresses them.

import { serveTasks } from '../host/pool.js';
import { NO_CONTEXT } from '../scrub/context.js';
import { EARLY_SCAN_TASK, SCAN_TASK } from '../scrub/scan-task.js';

// Every operation scans first, so the scanner is warmed up while the main thread is still reading files.
SCAN_TASK.prepare(NO_CONTEXT)({ path: 'empty', bytes: Buffer.alloc(0), executable: false });

serveTasks({
  scan: async () => SCAN_TASK,
  'early-scan': async () => EARLY_SCAN_TASK,
  preview: async () => (await import('../review/preview-text.js')).PREVIEW_TASK,
  deflate: async () => (await import('../pack/compress.js')).DEFLATE_TASK,
  zip: async () => (await import('../release/export/zips.js')).ZIP_TASK,
});
