export { type BuildAllResult, buildAll } from '../operations/build/all.js';
export { build } from '../operations/build/build.js';
export type { ArchiveSummary, BuildOptions, BuildResult } from '../operations/build/result.js';
export { type VerifyAllResult, verifyAll } from '../operations/verify/all.js';
export type { Basis, VerifyOptions, VerifyResult } from '../operations/verify/result.js';
export { verify } from '../operations/verify/verify.js';
