import { textOf } from '../core/text.js';
import { TOOL } from '../core/tool.js';
import type { Connection, Revision } from './database.js';
import { indexEntries, readEntries } from './ranker.js';
import type { InvertedIndexes } from './relevance.js';
import { ownerArray } from './sparse.js';

/**
 * A cache of the search indexes. A catalog made by an older version lacks this table, and an older version does not
 * update it. In both cases search builds the indexes in memory instead.
 */
const TABLE = `CREATE TABLE IF NOT EXISTS word_indexes (
  kind TEXT PRIMARY KEY,
  stamp TEXT NOT NULL,
  components INTEGER NOT NULL,
  features BLOB NOT NULL,
  starts BLOB NOT NULL,
  owners BLOB NOT NULL,
  weights BLOB NOT NULL
)`;

/** Format 1 had the features in JSON, and always had owners of 32 bits. */
const FORMAT = 2;

interface Row extends Record<'features' | 'starts' | 'owners' | 'weights', Uint8Array> {
  kind: string;
  components: number;
}

/** The stamp includes the version of `pack`, because another version may split or weigh words differently. */
function stampOf({ components }: Revision): string {
  return `${TOOL.version} ${FORMAT} ${components}`;
}

function isCurrent(db: Connection, revision: Revision): boolean {
  const hasTable = db.value("SELECT 1 FROM sqlite_schema WHERE name = 'word_indexes'") !== undefined;
  return hasTable && db.value('SELECT stamp FROM word_indexes LIMIT 1') === stampOf(revision);
}

/** Saves the word indexes in the catalog if they are out of date, so that a search need not build them. */
export function updateStoredIndexes(db: Connection): void {
  const revision = db.revision();
  if (isCurrent(db, revision)) return;
  db.run(TABLE);
  for (const [kind, index] of Object.entries(indexEntries(readEntries(db)).corpus.indexes)) {
    const blobs = [index.starts, index.owners, index.weights].map(({ buffer }) => new Uint8Array(buffer));
    const row = [kind, stampOf(revision), index.vectorCount, Buffer.from(index.features), ...blobs];
    db.run('INSERT OR REPLACE INTO word_indexes VALUES (?, ?, ?, ?, ?, ?, ?)', row);
  }
}

/** Returns undefined if the catalog has no saved indexes, or if they are out of date. */
export function readStoredIndexes(db: Connection, revision: Revision): InvertedIndexes | undefined {
  if (!isCurrent(db, revision)) return undefined;
  const rows = db.rows<Row>('SELECT kind, components, features, starts, owners, weights FROM word_indexes');
  const indexes = rows.map((row) => [
    row.kind,
    {
      vectorCount: row.components,
      features: textOf(row.features),
      starts: new Uint32Array(row.starts.buffer),
      owners: new (ownerArray(row.components))(row.owners.buffer as ArrayBuffer),
      weights: new Float32Array(row.weights.buffer),
    },
  ]);
  return Object.fromEntries(indexes);
}
