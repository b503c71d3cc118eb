import { TOOL } from '../core/tool.js';
import type { Connection } from './database.js';
import { indexEntries, readEntries } from './ranker.js';
import type { InvertedIndexes } from './relevance.js';

/** A catalog may lack this table, and a program that does not know it leaves it out of date. Search then indexes in memory. */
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

/** Another version may cut or weigh words otherwise. */
function stampOf(db: Connection): string {
  return `${TOOL.version} ${db.revision().components}`;
}

function isCurrent(db: Connection): boolean {
  if (db.value("SELECT 1 FROM sqlite_schema WHERE name = 'word_indexes'") === undefined) return false;
  return db.value('SELECT stamp FROM word_indexes') === stampOf(db);
}

export function updateStoredIndexes(db: Connection): void {
  if (isCurrent(db)) return;
  db.run(TABLE);
  for (const [kind, index] of Object.entries(indexEntries(readEntries(db)).corpus.indexes)) {
    const blobs = [index.starts, index.owners, index.weights].map(({ buffer }) => new Uint8Array(buffer));
    const row = [kind, stampOf(db), index.vectorCount, JSON.stringify(index.features), ...blobs];
    db.run('INSERT OR REPLACE INTO word_indexes VALUES (?, ?, ?, ?, ?, ?, ?)', row);
  }
}

export function readStoredIndexes(db: Connection): InvertedIndexes | undefined {
  if (!isCurrent(db)) return undefined;
  const indexes = db.rows<Row>('SELECT * FROM word_indexes').map((row) => [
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
