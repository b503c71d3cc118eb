export type { CommandSource, DetectedCommand } from '../contracts/adapter/detect.js';
export type { RouteMatch } from '../contracts/capability/route.js';
export type { FingerprintParts } from '../contracts/report/fingerprint.js';
export type { ReportLevel } from '../contracts/report/levels.js';
export { type DetectOptions, type DetectResult, detectAdapter } from '../operations/contracts/detect.js';
export {
  type FingerprintsResult,
  fingerprintWarnings,
  reportFingerprint,
} from '../operations/contracts/fingerprint.js';
export { type RouteResult, routeCapability } from '../operations/contracts/route.js';
export {
  type SelectOptions,
  type SelectResult,
  type SkillDecision,
  selectSkills,
} from '../operations/contracts/select.js';
export {
  type ValidateReportsOptions,
  type ValidateReportsResult,
  validateReports,
} from '../operations/contracts/validate-reports.js';
