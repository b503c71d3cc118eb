export type { Component } from '../license/component.js';
export { type Identification, identifyLicense } from '../license/identify.js';
export { type LicensesOptions, type LicensesResult, licenses } from '../operations/licenses.js';
export { cycloneDxDocument } from '../output/licenses/cyclonedx.js';
export { markdownDocument } from '../output/licenses/markdown.js';
export { spdxDocument } from '../output/licenses/spdx.js';
