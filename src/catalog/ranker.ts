import { MATURITIES } from '../contracts/component/record.js';
import { comparePaths } from '../core/paths.js';
import { textOf } from '../core/text.js';
import type { Connection } from './database.js';
import { type CatalogEntry, type CatalogSummary, summaryOf } from './entry.js';
import { Penalties } from './penalties.js';
import { Corpus, type InvertedIndexes, type Match, Relevance } from './relevance.js';
import { type History, NO_HISTORY } from './usage.js';
import { contentWords, stemsOf } from './words.js';

export interface SearchHit extends CatalogSummary {
  /** Higher is better. Scores can be compared only within the results of one search. */
  score: number;
  /** The `avoid_when` condition that lowered the score. */
  avoid?: string;
  successes: number;
  failures: number;
}

interface Candidate extends History {
  entry: CatalogEntry;
  /** The factor by which the component's status and success rate multiply every score. */
  prior: number;
  penalties?: Penalties;
}

const DEPRECATED_PRIOR = 0.5;
const BEST_PRIOR = 1.25;
const LONGEST_QUERY = 10_000;

/** The components, sorted in the order that breaks ties, and the index of their words. */
export interface Indexed {
  entries: readonly CatalogEntry[];
  corpus: Corpus;
}

/**
 * Ranks components for a query, from one revision of the catalog held in memory. A score is the relevance of the text
 * (relevance.ts), multiplied by a factor for status and success rate, and then by any penalty (penalties.ts).
 */
export class Ranker {
  readonly #candidates: Candidate[];
  readonly #relevance: Relevance;

  constructor(
    readonly indexed: Indexed,
    histories: ReadonlyMap<string, History>,
  ) {
    this.#candidates = indexed.entries.map((entry) => {
      const history = histories.get(entry.id) ?? NO_HISTORY;
      return { entry, ...history, prior: priorOf(entry, history) };
    });
    const successes = this.#candidates.map(({ succeeded }) => succeeded);
    this.#relevance = new Relevance(indexed.corpus, successes);
  }

  search(typed: string, accepts: (entry: CatalogEntry) => boolean, limit: number): SearchHit[] {
    const query = typed.slice(0, LONGEST_QUERY).trim();
    const stems = stemsOf(query);
    const hits: SearchHit[] = [];
    for (const { index, score } of this.#matches(query, accepts)) {
      // Matches come best first and a penalty only lowers a score, so no later match can enter a full list.
      if (score <= (hits[limit - 1]?.score ?? -1)) break;
      const hit = hitOf(this.#candidates[index] as Candidate, score, stems);
      hits.splice(hits.findLastIndex((better) => better.score >= hit.score) + 1, 0, hit);
    }
    return hits.slice(0, limit).map((hit) => ({ ...hit, score: Number(hit.score.toFixed(4)) }));
  }

  /**
   * Lists the components that pass the filters, starting with the best success rate. It is used when there is no query.
   */
  list(accepts: (entry: CatalogEntry) => boolean, limit: number): SearchHit[] {
    return this.#candidates
      .filter(({ entry }) => accepts(entry))
      .sort((a, b) => b.prior - a.prior)
      .slice(0, limit)
      .map((candidate) => hitOf(candidate, Number(candidate.prior.toFixed(4)), new Set()));
  }

  #matches(query: string, accepts: (entry: CatalogEntry) => boolean): Match[] {
    const accepted: number[] = [];
    this.#candidates.forEach(({ entry }, index) => {
      if (accepts(entry)) accepted.push(index);
    });
    const matches = this.#relevance.matches(contentWords(query), accepted);
    const best = matches.reduce((most, { score }) => Math.max(most, score), 0);
    for (const match of matches) {
      const { entry, prior } = this.#candidates[match.index] as Candidate;
      // If the query is exactly a component's id, that component comes first whatever its success rate.
      match.score = entry.id === query ? (match.score + best) * BEST_PRIOR : match.score * prior;
    }
    return matches.sort((a, b) => b.score - a.score || a.index - b.index);
  }
}

export function readEntries(db: Connection): CatalogEntry[] {
  // They are read as bytes, because node-sqlite3-wasm looks for the end of a text one byte at a time.
  const rows = db.rows<{ entry: Uint8Array }>('SELECT CAST(entry AS BLOB) AS entry FROM components');
  return rows.map(({ entry }) => JSON.parse(textOf(entry)));
}

export function indexEntries(unordered: readonly CatalogEntry[], stored?: InvertedIndexes): Indexed {
  const entries = unordered.toSorted(tieOrder);
  return { entries, corpus: new Corpus(entries, stored) };
}

/**
 * Returns a factor from 0.75 to 1.25 by success rate, halved for a deprecated component. The rate is computed as if two
 * successes and two failures had already been recorded, so that a single outcome changes it only a little.
 */
function priorOf({ status }: CatalogEntry, { successes, failures }: History): number {
  return (
    (0.75 + (0.5 * (successes + 2)) / (successes + failures + 4)) * (status === 'deprecated' ? DEPRECATED_PRIOR : 1)
  );
}

function tieOrder(a: CatalogEntry, b: CatalogEntry): number {
  const confidence = ({ quality }: CatalogEntry): number => quality?.confidence ?? 0.5;
  const maturity = ({ quality }: CatalogEntry): number => MATURITIES.indexOf(quality?.maturity ?? 'production');
  return confidence(b) - confidence(a) || maturity(b) - maturity(a) || comparePaths(a.id, b.id);
}

function hitOf(candidate: Candidate, score: number, query: ReadonlySet<string>): SearchHit {
  const { entry, successes, failures } = candidate;
  candidate.penalties ??= new Penalties(entry, candidate);
  const { factor, avoid } = candidate.penalties.about(query);
  return { ...summaryOf(entry), score: score * factor, ...(avoid !== undefined && { avoid }), successes, failures };
}
