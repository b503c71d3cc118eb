import { COMPLEXITIES, COMPONENT_TYPES, MATURITIES, STATUSES } from '../contracts/component/record.js';
import { PackError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import type { Connection } from './database.js';
import type { CatalogEntry } from './entry.js';

/** The filters of `pack catalog search`. Every filter that is given must hold. Letter case does not matter. */
export interface SearchFilters {
  type?: string;
  status?: string;
  maturity?: string;
  complexity?: string;
  category?: string;
  tag?: string;
  domain?: string;
  model?: string;
  /** A phrase among its capabilities, in any inflection. */
  capability?: string;
  /** An FTS5 expression, such as `review AND (hipaa OR soc2)`. */
  match?: string;
}

interface Facet {
  of: (entry: CatalogEntry) => readonly (string | undefined)[];
  choices?: readonly string[];
}

const FACETS: Readonly<Record<Exclude<keyof SearchFilters, 'capability' | 'match'>, Facet>> = {
  type: { of: ({ type }) => [type], choices: COMPONENT_TYPES },
  status: { of: ({ status }) => [status], choices: STATUSES },
  maturity: { of: ({ quality }) => [quality?.maturity], choices: MATURITIES },
  complexity: { of: ({ triggers }) => [triggers?.complexity], choices: COMPLEXITIES },
  category: { of: ({ category, subcategory }) => [category, subcategory] },
  tag: { of: ({ capabilities }) => capabilities?.tags ?? [] },
  domain: { of: ({ capabilities }) => capabilities?.domains ?? [] },
  model: { of: ({ agent_extensions }) => [agent_extensions?.model] },
};

export type Test = (entry: CatalogEntry) => boolean;

/** One test for each given filter that compares a field of the entry, such as its type or its tags. */
export function facetTests(filters: SearchFilters): Test[] {
  return Object.entries(FACETS).flatMap(([name, facet]) => {
    const wanted = filters[name as keyof typeof FACETS];
    return wanted === undefined ? [] : [facetTest(name, facet, wanted.toLowerCase())];
  });
}

/** The filters that only the database can answer, for `fullTextTest`. */
export function fullTextExpressions({ capability, match }: SearchFilters): string[] {
  const phrase = capability === undefined ? undefined : `capabilities: "${capability.replaceAll('"', '""')}"`;
  return [phrase, match].filter((expression) => expression !== undefined);
}

function facetTest(name: string, { of, choices }: Facet, wanted: string): Test {
  if (choices && !choices.includes(wanted))
    throw new PackError(
      'usage',
      `"${wanted}" is not a ${name}${didYouMean(wanted, choices)}`,
      `Use ${choices.join(', ')}.`,
    );
  return (entry) => of(entry).some((value) => value?.toLowerCase() === wanted);
}

/** Runs a SQLite full-text query once, and returns a test for whether an entry was among its matches. */
export function fullTextTest(db: Connection, expression: string): Test {
  try {
    const sql = 'SELECT id FROM components WHERE number IN (SELECT rowid FROM component_search(?))';
    const ids = new Set(db.rows<{ id: string }>(sql, [expression]).map(({ id }) => id));
    return ({ id }) => ids.has(id);
  } catch (error) {
    const hint = 'Put double quotes around words with punctuation, or give plain language as the query instead.';
    throw new PackError('usage', `--match is not an FTS5 expression (${(error as Error).message})`, hint);
  }
}
