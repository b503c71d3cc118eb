export type { ShownChange } from '../operations/editing/file-changes.js';
export { type FixOptions, type FixResult, scrubFix } from '../operations/fix/fix.js';
export { type ScrubOptions, type ScrubResult, scrub } from '../operations/scrub.js';
export { type WaiveOptions, type WaiveResult, waive } from '../operations/waive.js';
