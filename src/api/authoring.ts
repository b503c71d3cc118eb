export { type InitOptions, type InitResult, init } from '../operations/init/init.js';
export { type SyncOptions, type SyncResult, sync } from '../operations/sync/sync.js';
