// The public API. Doc comments go on the declarations, since editors do not show one that is put on a re-export.

import { scrubFix as scrubFixOperation } from './authoring/fix/fix.js';
import { init as initOperation } from './authoring/init/init.js';
import { checkFix as checkFixOperation } from './authoring/repair/repair.js';
import { sync as syncOperation } from './authoring/sync/sync.js';
import { waive as waiveOperation } from './authoring/waive/waive.js';
import { indexCatalog as indexCatalogOperation } from './catalog/operations/index-sources.js';
import { recordUsage as recordUsageOperation } from './catalog/operations/record.js';
import {
  compareComponents as compareComponentsOperation,
  relatedComponents as relatedComponentsOperation,
} from './catalog/operations/relationships.js';
import { searchCatalog as searchCatalogOperation } from './catalog/operations/search.js';
import { catalogStats as catalogStatsOperation } from './catalog/operations/stats.js';
import { detectAdapter as detectAdapterOperation } from './contracts/operations/detect.js';
import { fingerprintWarnings as fingerprintWarningsOperation } from './contracts/operations/fingerprint.js';
import { routeCapability as routeCapabilityOperation } from './contracts/operations/route.js';
import { selectSkills as selectSkillsOperation } from './contracts/operations/select.js';
import { validateReports as validateReportsOperation } from './contracts/operations/validate-reports.js';
import { check as checkOperation } from './hermes/operations/check.js';
import { licenses as licensesOperation } from './license/operations/licenses.js';
import { buildAll as buildAllOperation } from './release/build/all.js';
import { build as buildOperation } from './release/build/build.js';
import { bumpAll as bumpAllOperation, bump as bumpOperation } from './release/bump/bump.js';
import { diff as diffOperation } from './release/diff/diff.js';
import { exportArchive as exportArchiveOperation } from './release/export/export.js';
import { install as installOperation } from './release/install/install.js';
import { publishAll as publishAllOperation } from './release/publish/all.js';
import { publish as publishOperation } from './release/publish/publish.js';
import { withdraw as withdrawOperation } from './release/publish/withdraw.js';
import { unpack as unpackOperation } from './release/unpack/unpack.js';
import { verifyAll as verifyAllOperation, verify as verifyOperation } from './release/verify/verify.js';
import { approve as approveOperation } from './review/approve.js';
import { review as reviewOperation } from './review/review.js';
import { redacted } from './scrub/boundary.js';
import { scrub as scrubOperation } from './scrub/operations/scrub.js';
import { vendorAdd as vendorAddOperation } from './vendor/operations/add.js';
import { vendorCheck as vendorCheckOperation } from './vendor/operations/check.js';
import { vendorRecord as vendorRecordOperation } from './vendor/operations/record.js';
import { vendorSync as vendorSyncOperation } from './vendor/operations/sync.js';
import { vendorUpdate as vendorUpdateOperation } from './vendor/operations/update.js';

export type { FixOptions, FixResult } from './authoring/fix/fix.js';
export type { InitOptions, InitResult } from './authoring/init/init.js';
export type { CheckFixOptions, CheckFixResult } from './authoring/repair/repair.js';
export type { Drift } from './authoring/sync/drift.js';
export type { SyncOptions, SyncResult } from './authoring/sync/sync.js';
export type { WaiveOptions, WaiveResult } from './authoring/waive/waive.js';
export type { CatalogOptions } from './catalog/database.js';
export type { IndexOptions, IndexResult } from './catalog/operations/index-sources.js';
export type { RecordResult } from './catalog/operations/record.js';
export type { CompareResult, RelatedResult } from './catalog/operations/relationships.js';
export type { SearchOptions, SearchResult } from './catalog/operations/search.js';
export type { StatsOptions, StatsResult } from './catalog/operations/stats.js';
export type { Usage } from './catalog/usage.js';
export type { DetectOptions, DetectResult } from './contracts/operations/detect.js';
export { type FingerprintsResult, reportFingerprint } from './contracts/operations/fingerprint.js';
export type { RouteResult } from './contracts/operations/route.js';
export type { SelectOptions, SelectResult } from './contracts/operations/select.js';
export type { ValidateReportsOptions, ValidateReportsResult } from './contracts/operations/validate-reports.js';
export type { FingerprintParts } from './contracts/report/fingerprint.js';
export { type ErrorCode, PackError } from './core/errors.js';
export type { Code, Finding, Occurrence, Severity } from './core/finding.js';
export { CATALOGUE } from './core/finding.js';
export type { Outcome, WaivedFinding } from './core/outcome.js';
export type { Question } from './core/questions.js';
export type { Behaviour, BehaviourKind } from './hermes/behaviour/fact.js';
export type { CheckOptions, CheckResult } from './hermes/operations/check.js';
export type { Component, LicensesResult } from './license/component.js';
export { markdownDocument } from './license/component.js';
export { type Identification, identifyLicense } from './license/identify.js';
export type { LicensesOptions } from './license/operations/licenses.js';
export { cycloneDxDocument, spdxDocument } from './license/sbom.js';
export type { Pending, ReviewStatus } from './pack/approvals/judge.js';
export type { BuildAllResult } from './release/build/all.js';
export type { BuildOptions, BuildResult } from './release/build/result.js';
export type { BumpAllResult, BumpOptions, BumpResult } from './release/bump/bump.js';
export type { DiffOptions, DiffResult } from './release/diff/diff.js';
export type { ExportOptions, ExportResult } from './release/export/export.js';
export type { InstallOptions, InstallResult } from './release/install/result.js';
export type { PublishAllOptions, PublishAllResult } from './release/publish/all.js';
export type { PublishOptions, PublishResult } from './release/publish/publish.js';
export type { WithdrawOptions, WithdrawResult } from './release/publish/withdraw.js';
export type { UnpackOptions, UnpackResult } from './release/unpack/unpack.js';
export type { VerifyOptions, VerifyResult } from './release/verify/result.js';
export type { VerifyAllResult } from './release/verify/verify.js';
export type { ApproveOptions, ApproveResult } from './review/approve.js';
export type { ReviewOptions } from './review/gather.js';
export type { ReviewResult } from './review/review.js';
export type { ScrubOptions, ScrubResult } from './scrub/operations/scrub.js';
export type {
  VendorAddOptions,
  VendorRecordOptions,
  VendorResult,
  VendorSyncOptions,
  VendorUpdateOptions,
} from './vendor/operations/result.js';

export const approve = redacted(approveOperation);
export const build = redacted(buildOperation);
export const buildAll = redacted(buildAllOperation);
export const bump = redacted(bumpOperation);
export const bumpAll = redacted(bumpAllOperation);
export const catalogStats = redacted(catalogStatsOperation);
export const checkFix = redacted(checkFixOperation);
export const check = redacted(checkOperation);
export const compareComponents = redacted(compareComponentsOperation);
export const detectAdapter = redacted(detectAdapterOperation);
export const diff = redacted(diffOperation);
export const exportArchive = redacted(exportArchiveOperation);
export const fingerprintWarnings = redacted(fingerprintWarningsOperation);
export const indexCatalog = redacted(indexCatalogOperation);
export const init = redacted(initOperation);
export const install = redacted(installOperation);
export const licenses = redacted(licensesOperation);
export const publish = redacted(publishOperation);
export const publishAll = redacted(publishAllOperation);
export const recordUsage = redacted(recordUsageOperation);
export const relatedComponents = redacted(relatedComponentsOperation);
export const review = redacted(reviewOperation);
export const routeCapability = redacted(routeCapabilityOperation);
export const scrub = redacted(scrubOperation);
export const scrubFix = redacted(scrubFixOperation);
export const searchCatalog = redacted(searchCatalogOperation);
export const selectSkills = redacted(selectSkillsOperation);
export const sync = redacted(syncOperation);
export const unpack = redacted(unpackOperation);
export const validateReports = redacted(validateReportsOperation);
export const vendorAdd = redacted(vendorAddOperation);
export const vendorCheck = redacted(vendorCheckOperation);
export const vendorRecord = redacted(vendorRecordOperation);
export const vendorSync = redacted(vendorSyncOperation);
export const vendorUpdate = redacted(vendorUpdateOperation);
export const verify = redacted(verifyOperation);
export const verifyAll = redacted(verifyAllOperation);
export const waive = redacted(waiveOperation);
export const withdraw = redacted(withdrawOperation);
