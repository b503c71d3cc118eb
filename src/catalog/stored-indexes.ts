import { TOOL } from '../core/tool.js';
import type { Connection } from './database.js';
import { indexEntries, readEntries } from './ranker.js';
import type { InvertedIndexes } from './relevance.js';
import { revisionOf, type Tables, tablesOf } from './tables.js';

/**
 * A cache of the search indexes. A catalog made by an older version lacks this table, and an older version does not
 * update it. In both cases search builds the indexes in memory instead.
 */
const TABLE = `CREATE TABLE IF NOT EXISTS word_indexes (
  kind TEXT PRIMARY KEY,
  stamp TEXT NOT NULL,
  components INTEGER NOT NULL,
  features TEXT NOT NULL,
  starts BLOB NOT NULL,
  owners BLOB NOT NULL,
  weights BLOB NOT NULL
)`;

interface Row extends Record<'starts' | 'owners' | 'weights', Uint8Array> {
  kind: string;
  components: number;
  features: string;
}

/** The stamp includes the version of `pack`, because another version may split or weigh words differently. */
function stampOf(tables: Tables): string {
  return `${TOOL.version} ${revisionOf(tables).components}`;
}

function isCurrent(tables: Tables): boolean {
  return tables<{ stamp: string }>('word_indexes', ['stamp'])[0]?.stamp === stampOf(tables);
}

/** Saves the word indexes in the catalog if they are out of date, so that a search need not build them. */
export function updateStoredIndexes(db: Connection): void {
  const tables = tablesOf(db);
  if (isCurrent(tables)) return;
  db.run(TABLE);
  for (const [kind, index] of Object.entries(indexEntries(readEntries(tables)).corpus.indexes)) {
    const blobs = [index.starts, index.owners, index.weights].map(({ buffer }) => new Uint8Array(buffer));
    const row = [kind, stampOf(tables), index.vectorCount, JSON.stringify(index.features), ...blobs];
    db.run('INSERT OR REPLACE INTO word_indexes VALUES (?, ?, ?, ?, ?, ?, ?)', row);
  }
}

/** Returns undefined if the catalog has no saved indexes, or if they are out of date. */
export function readStoredIndexes(tables: Tables): InvertedIndexes | undefined {
  if (!isCurrent(tables)) return undefined;
  const rows = tables<Row>('word_indexes', ['kind', 'components', 'features', 'starts', 'owners', 'weights']);
  const indexes = rows.map((row) => [
    row.kind,
    {
      vectorCount: row.components,
      features: JSON.parse(row.features),
      starts: new Uint32Array(row.starts.buffer),
      owners: new Uint32Array(row.owners.buffer),
      weights: new Float32Array(row.weights.buffer),
    },
  ]);
  return Object.fromEntries(indexes);
}
