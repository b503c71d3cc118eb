import { transact } from '../../catalog/database.js';
import type { CatalogEntry } from '../../catalog/entry.js';
import { filterTests, type SearchFilters } from '../../catalog/filters.js';
import { Ranker, readCandidates, type SearchHit } from '../../catalog/ranker.js';
import { PackError } from '../../model/errors.js';
import type { Outcome } from '../../model/outcome.js';
import { type CatalogOptions, catalogPath } from './common.js';

export interface SearchOptions extends CatalogOptions, SearchFilters {
  /** The most results to give; 10 by default. */
  limit?: number;
}

export interface SearchResult extends Outcome {
  /** Best first. */
  results: SearchHit[];
}

/** A revision is random, so it names one state of one catalog. */
let latest: { revision: unknown; ranker: Ranker } | undefined;

/** The components that fit a request in plain language, best first. */
export async function searchCatalog(query: string, options: SearchOptions = {}): Promise<SearchResult> {
  return (await searcher(options))(query);
}

/** Answers any number of queries from the catalog as it is now, without holding up its writers. */
export async function searcher(options: SearchOptions): Promise<(query: string) => SearchResult> {
  const { limit = 10 } = options;
  if (!Number.isInteger(limit) || limit < 1) throw new PackError('the limit must be a whole number, 1 or more');
  const held = latest;
  const { tests, revision, candidates } = await transact({ path: catalogPath(options) }, (db) => {
    const now = db.value('SELECT token FROM revision');
    return {
      tests: filterTests(db, options),
      revision: now,
      candidates: now === held?.revision ? [] : readCandidates(db),
    };
  });
  latest = held && held.revision === revision ? held : { revision, ranker: new Ranker(candidates) };
  const { ranker } = latest;
  const accepts = (entry: CatalogEntry): boolean => tests.every((test) => test(entry));
  return (query) => {
    const isListing = query.trim() === '' && tests.length > 0;
    const results = isListing ? ranker.list(accepts, limit) : ranker.search(query, accepts, limit);
    return { ok: true, findings: [], waived: [], results };
  };
}
