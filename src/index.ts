// The public API. Doc comments go on the declarations, since editors do not show one that is put on a re-export.

// What every operation shares

export { CATALOGUE } from './model/catalogue/index.js';
export { PackError } from './model/errors.js';
export type { Code, Finding, Severity } from './model/finding.js';
export type { Outcome, WaivedFinding } from './model/outcome.js';

// Building and verifying

export { type BuildAllResult, buildAll } from './operations/build/all.js';
export { build } from './operations/build/build.js';
export type { BuildOptions, BuildResult } from './operations/build/result.js';
export { type VerifyAllResult, verifyAll } from './operations/verify/all.js';
export type { VerifyOptions, VerifyResult } from './operations/verify/result.js';
export { verify } from './operations/verify/verify.js';

// One kind of check

export { type CheckOptions, type CheckResult, check } from './operations/check.js';
export { type LicensesOptions, type LicensesResult, licenses } from './operations/licenses.js';
export { type ScrubOptions, type ScrubResult, scrub } from './operations/scrub.js';

// Licence texts and documents

export type { Component } from './license/component.js';
export { type Identification, identifyLicense } from './license/identify.js';
export { cycloneDxDocument } from './output/licenses/cyclonedx.js';
export { markdownDocument } from './output/licenses/markdown.js';
export { spdxDocument } from './output/licenses/spdx.js';

// Editing a pack's source

export { type FixOptions, type FixResult, scrubFix } from './operations/fix/fix.js';
export { type InitOptions, type InitResult, init } from './operations/init/init.js';
export { type SyncOptions, type SyncResult, sync } from './operations/sync/sync.js';
export { type WaiveOptions, type WaiveResult, waive } from './operations/waive.js';

// Third-party references

export { vendorAdd } from './operations/vendor/add.js';
export { vendorCheck } from './operations/vendor/check.js';
export type {
  VendorAddOptions,
  VendorResult,
  VendorSyncOptions,
  VendorUpdateOptions,
} from './operations/vendor/result.js';
export { vendorSync } from './operations/vendor/sync.js';
export { vendorUpdate } from './operations/vendor/update.js';

// Using an archive

export { type DiffOptions, type DiffResult, diff } from './operations/diff/diff.js';
export { type ExportOptions, type ExportResult, exportArchive } from './operations/export/export.js';
export type { ReviewOptions } from './operations/review/gather.js';
export { type UnpackOptions, type UnpackResult, unpack } from './operations/unpack.js';
export { type ReviewResult, review } from './output/review/write.js';

// The component catalog

export type { Usage } from './catalog/usage.js';
export type { CatalogOptions } from './operations/catalog/common.js';
export { type CompareResult, compareComponents } from './operations/catalog/compare.js';
export { type IndexOptions, type IndexResult, indexCatalog } from './operations/catalog/index-sources.js';
export { type RecordResult, recordUsage } from './operations/catalog/record.js';
export { type RelatedResult, relatedComponents } from './operations/catalog/related.js';
export { type SearchOptions, type SearchResult, searchCatalog } from './operations/catalog/search.js';
export { catalogStats, type StatsOptions, type StatsResult } from './operations/catalog/stats.js';

// Contracts

export type { FingerprintParts } from './contracts/report/fingerprint.js';
export { type DetectOptions, type DetectResult, detectAdapter } from './operations/contracts/detect.js';
export { type FingerprintsResult, fingerprintWarnings, reportFingerprint } from './operations/contracts/fingerprint.js';
export { type RouteResult, routeCapability } from './operations/contracts/route.js';
export { type SelectOptions, type SelectResult, selectSkills } from './operations/contracts/select.js';
export {
  type ValidateReportsOptions,
  type ValidateReportsResult,
  validateReports,
} from './operations/contracts/validate-reports.js';
