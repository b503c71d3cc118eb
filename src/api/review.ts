export type { ReviewOptions } from '../operations/review/gather.js';
/** Verifies an archive and writes one offline HTML page about it, whatever the verdict. */
export { type ReviewResult, review } from '../output/review/write.js';
