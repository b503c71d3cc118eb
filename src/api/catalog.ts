export type { CatalogEntry, CatalogSummary } from '../catalog/entry.js';
export type { SearchHit } from '../catalog/ranker.js';
export type { Usage } from '../catalog/usage.js';
export type { CatalogOptions } from '../operations/catalog/common.js';
/** The records of several components side by side: when to use which. */
export { type CompareResult, compareComponents } from '../operations/catalog/compare.js';
/** Reads packs, archives and folders into the catalog, parsing only the files that changed. */
export { type IndexOptions, type IndexResult, indexCatalog } from '../operations/catalog/index-sources.js';
/** Stores how a use went, which later searches learn from. */
export { type RecordResult, recordUsage } from '../operations/catalog/record.js';
/** What works with a component, in both directions. */
export { type RelatedResult, relatedComponents } from '../operations/catalog/related.js';
/** The components that fit a request in plain language, best first. */
export { type SearchOptions, type SearchResult, searchCatalog } from '../operations/catalog/search.js';
/** What the catalog holds, and what has worked before. */
export { catalogStats, type StatsOptions, type StatsResult } from '../operations/catalog/stats.js';
