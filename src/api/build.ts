export { build } from '../operations/build.js';
export { type BuildAllResult, buildAll } from '../operations/build-all.js';
export type { ArchiveSummary, BuildOptions, BuildResult } from '../operations/build-result.js';
export { verify } from '../operations/verify.js';
export { type VerifyAllResult, verifyAll } from '../operations/verify-all.js';
export type { Basis, VerifyOptions, VerifyResult } from '../operations/verify-result.js';
