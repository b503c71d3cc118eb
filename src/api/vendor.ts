export { vendorAdd } from '../operations/vendor/add.js';
export { vendorCheck } from '../operations/vendor/check.js';
export type {
  ReferenceReport,
  VendorAddOptions,
  VendorResult,
  VendorSyncOptions,
  VendorUpdateOptions,
} from '../operations/vendor/result.js';
export { vendorSync } from '../operations/vendor/sync.js';
export { vendorUpdate } from '../operations/vendor/update.js';
export type { UpstreamProof } from '../operations/verify/upstream.js';
