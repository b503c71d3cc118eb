export type { Bump, Change, Changes, FileChange, ItemChange, ValueChange } from '../archive/changes.js';
export { type DiffOptions, type DiffResult, diff } from '../operations/diff/diff.js';
export type { FileDiff } from '../operations/diff/texts.js';
export {
  type ExportedFile,
  type ExportOptions,
  type ExportResult,
  exportArchive,
} from '../operations/export/export.js';
export type { OasfRecord } from '../operations/export/oasf.js';
export { type Unpacked, type UnpackOptions, type UnpackResult, unpack } from '../operations/unpack.js';
