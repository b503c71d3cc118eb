export { type Checked, type CheckOptions, type CheckResult, check } from '../operations/check.js';
