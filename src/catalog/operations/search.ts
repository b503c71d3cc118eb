import { PackError } from '../../core/errors.js';
import type { Outcome } from '../../core/outcome.js';
import {
  type CatalogOptions,
  type Connection,
  catalogPath,
  catalogStamp,
  type Revision,
  transact,
} from '../database.js';
import type { CatalogEntry } from '../entry.js';
import { facetTests, fullTextExpressions, fullTextTest, type SearchFilters, type Test } from '../filters.js';
import { indexEntries, Ranker, readEntries, type SearchHit } from '../ranker.js';
import { readStoredIndexes } from '../stored-indexes.js';
import { historyById } from '../usage.js';

export interface SearchOptions extends CatalogOptions, SearchFilters {
  /** The largest number of results to return. The default is 10. */
  limit?: number;
}

export interface SearchResult extends Outcome {
  /** The matching components, best first. */
  results: SearchHit[];
}

interface Snapshot {
  /** Tells which part of the catalog has changed, but can be read only while `transact` locks the catalog's file. */
  revision: Revision;
  /** Tells only whether the file has changed, but needs no lock. */
  stamp: string | undefined;
  ranker: Ranker;
}

/** The catalog as it was last read. Further searches in this process reuse it until the catalog changes. */
let latest: Snapshot | undefined;

/** Finds the catalog's components, such as skills, that fit a task described in plain language. */
export async function searchCatalog(query: string, options: SearchOptions = {}): Promise<SearchResult> {
  return (await searcher(options))(query);
}

/**
 * Returns a function that answers queries from a copy of the catalog in memory, so searching does not block writers.
 */
export async function searcher(options: SearchOptions): Promise<(query: string) => SearchResult> {
  const { limit = 10 } = options;
  if (!Number.isInteger(limit) || limit < 1)
    throw new PackError('usage', 'the limit must be a whole number, 1 or more');
  // A `Test` is a filter: a function that tells whether an entry may be in the results.
  const fieldFilters = facetTests(options);
  const { ranker, fullText } = await loadRanker(catalogPath(options), fullTextExpressions(options));
  const filters = [...fieldFilters, ...fullText];
  const accepts = (entry: CatalogEntry): boolean => filters.every((passes) => passes(entry));
  return (query) => {
    const isListing = query.trim() === '' && filters.length > 0;
    const results = isListing ? ranker.list(accepts, limit) : ranker.search(query, accepts, limit);
    return { ok: true, findings: [], questions: [], waived: [], results };
  };
}

async function loadRanker(path: string, expressions: readonly string[]): Promise<{ ranker: Ranker; fullText: Test[] }> {
  const stamp = catalogStamp(path);
  if (stamp !== undefined && stamp === latest?.stamp && expressions.length === 0)
    return { ranker: latest.ranker, fullText: [] };
  const { fullText, revision, makeRanker } = await transact({ path }, (db) => {
    const revision = db.revision();
    const fullText = expressions.map((each) => fullTextTest(db, each));
    return { fullText, revision, makeRanker: readChanges(db, revision, latest) };
  });
  latest = { revision, stamp, ranker: makeRanker() };
  return { ranker: latest.ranker, fullText };
}

/**
 * Reads only what has changed since the `previous` snapshot. Building the ranker is slow, so it is returned as a
 * function for the caller to run after the lock is released.
 */
function readChanges(db: Connection, revision: Revision, previous: Snapshot | undefined): () => Ranker {
  // A revision has two markers. `components` changes with the components, and `usage` changes both with them and when a
  // use is recorded. So if `usage` is the same, nothing has changed.
  if (previous?.revision.usage === revision.usage) return () => previous.ranker;
  const reusableIndex = previous?.revision.components === revision.components ? previous.ranker.indexed : undefined;
  // Each page is read once, so a small cache loses nothing, and it saves touching megabytes of new memory.
  db.run('PRAGMA cache_size = 20');
  const history = historyById(db);
  if (reusableIndex) return () => new Ranker(reusableIndex, history);
  const [entries, indexesOnDisk] = [readEntries(db), readStoredIndexes(db, revision)];
  return () => new Ranker(indexEntries(entries, indexesOnDisk), history);
}
