import { MATURITIES } from '../contracts/component-record.js';
import { comparePaths } from '../model/paths.js';
import type { Connection } from './database.js';
import { type CatalogEntry, type CatalogSummary, type SearchText, searchText, summaryOf } from './entry.js';
import { Misgivings } from './misgivings.js';
import { Relevance } from './relevance.js';
import { type Tasks, tasksById, UNUSED, type UsageSummary, usageById } from './usage.js';
import { contentWords, stemsOf } from './words.js';

export interface SearchHit extends CatalogSummary {
  /** Comparable within one answer only. */
  score: number;
  /** The `avoid_when` condition that lowered the score. */
  avoid?: string;
  successes: number;
  failures: number;
}

interface Candidate extends Tasks {
  entry: CatalogEntry;
  text: SearchText;
  usage: UsageSummary;
  /** What status and track record make of any match. */
  standing: number;
  misgivings?: Misgivings;
}

const DEPRECATED_STANDING = 0.5;
const LONGEST_QUERY = 10_000;

/** The catalog in memory, at one revision. */
export class Ranker {
  readonly #candidates: Candidate[];
  readonly #relevance: Relevance;

  constructor(candidates: Candidate[]) {
    this.#candidates = candidates.toSorted((a, b) => tieOrder(a.entry, b.entry));
    this.#relevance = new Relevance(this.#candidates);
  }

  search(typed: string, accepts: (entry: CatalogEntry) => boolean, limit: number): SearchHit[] {
    const query = typed.slice(0, LONGEST_QUERY).trim();
    const stems = stemsOf(query);
    const hits: SearchHit[] = [];
    for (const { candidate, score } of this.#matches(query, accepts)) {
      // A doubt only lowers a score, so nothing further down can enter a full list.
      if (score <= (hits[limit - 1]?.score ?? -1)) break;
      const hit = judged(candidate, score, stems);
      hits.splice(hits.findLastIndex((better) => better.score >= hit.score) + 1, 0, hit);
    }
    return hits.slice(0, limit).map((hit) => ({ ...hit, score: Number(hit.score.toFixed(4)) }));
  }

  /** Every component that passes the filters, the best track record first. */
  list(accepts: (entry: CatalogEntry) => boolean, limit: number): SearchHit[] {
    return this.#candidates
      .filter(({ entry }) => accepts(entry))
      .sort((a, b) => b.standing - a.standing)
      .slice(0, limit)
      .map((candidate) => judged(candidate, Number(candidate.standing.toFixed(4)), new Set()));
  }

  #matches(query: string, accepts: (entry: CatalogEntry) => boolean): { candidate: Candidate; score: number }[] {
    const accepted = [...this.#candidates.keys()].filter((index) =>
      accepts((this.#candidates[index] as Candidate).entry),
    );
    const matches = this.#relevance.matches(contentWords(query), accepted);
    const best = matches.reduce((most, { score }) => Math.max(most, score), 0);
    return matches
      .map(({ index, score }) => {
        const candidate = this.#candidates[index] as Candidate;
        return { candidate, score: (candidate.entry.id === query ? score + best : score) * candidate.standing };
      })
      .sort((a, b) => b.score - a.score);
  }
}

export function readCandidates(db: Connection): Candidate[] {
  const usages = usageById(db);
  const tasks = tasksById(db);
  return db.rows<{ entry: string }>('SELECT entry FROM components').map((row) => {
    const entry = JSON.parse(row.entry) as CatalogEntry;
    const usage = usages.get(entry.id) ?? UNUSED;
    const { succeeded = [], failed = [] } = tasks.get(entry.id) ?? {};
    return { entry, text: searchText(entry), usage, succeeded, failed, standing: standingOf(entry, usage) };
  });
}

/** From 0.75 to 1.25 by success rate, which starts at a half so that one outcome moves it little. */
function standingOf({ status }: CatalogEntry, { successes, invocations }: UsageSummary): number {
  return (0.75 + (0.5 * (successes + 2)) / (invocations + 4)) * (status === 'deprecated' ? DEPRECATED_STANDING : 1);
}

function tieOrder(a: CatalogEntry, b: CatalogEntry): number {
  const confidence = ({ quality }: CatalogEntry): number => quality?.confidence ?? 0.5;
  const maturity = ({ quality }: CatalogEntry): number => MATURITIES.indexOf(quality?.maturity ?? 'production');
  return confidence(b) - confidence(a) || maturity(b) - maturity(a) || comparePaths(a.id, b.id);
}

function judged(candidate: Candidate, score: number, query: ReadonlySet<string>): SearchHit {
  const { entry, text, usage } = candidate;
  candidate.misgivings ??= new Misgivings(Object.values(text).join('\n'), entry.triggers?.avoid_when ?? [], candidate);
  const { factor, avoid } = candidate.misgivings.about(query);
  const { successes, failures } = usage;
  return { ...summaryOf(entry), score: score * factor, ...(avoid !== undefined && { avoid }), successes, failures };
}
