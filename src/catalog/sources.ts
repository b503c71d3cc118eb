import type { ComponentFile } from '../contracts/component/files.js';
import { sha256 } from '../core/bytes.js';
import { TOOL } from '../core/tool.js';
import type { Connection } from './database.js';
import type { Mask } from './extract.js';
import { extract } from './extract.js';

/** A pack, archive or folder, as read for indexing. */
export interface Source {
  location: string;
  /** For an archive, the name of its pack. Indexing one version of a pack replaces the archive of any other version. */
  archiveOf: string | undefined;
  files: readonly ComponentFile[];
  mask: Mask;
  /** Changes when the values to be masked change, so that the files are then extracted again. */
  maskDigest: string;
}

/**
 * Stores in the catalog what each file of these sources says about a component, and returns whether anything changed.
 * Only changed files are parsed again. With `prune`, all other sources are removed.
 */
export function storeSources(db: Connection, sources: readonly Source[], prune: boolean): boolean {
  const before = db.value('SELECT total_changes()');
  const locations = sources.map(({ location }) => location);
  if (prune)
    db.run('DELETE FROM sources WHERE location NOT IN (SELECT value FROM json_each(?))', [JSON.stringify(locations)]);
  const latest = db.rows<{ location: string }>('SELECT location FROM sources ORDER BY rank DESC');
  const isReordered = locations.some((location, index) => location !== latest[index]?.location);
  for (const source of sources.toReversed()) {
    if (isReordered) putFirst(db, source);
    markArchive(db, source);
    storeFiles(db, source);
  }
  return db.value('SELECT total_changes()') !== before;
}

/** Gives a source the highest rank. If two sources have a component with the same id, the higher rank wins. */
function putFirst(db: Connection, { location, mask }: Source): void {
  db.run(
    `INSERT INTO sources (location, name, rank) VALUES (?, ?, (SELECT coalesce(max(rank), 0) + 1 FROM sources))
     ON CONFLICT DO UPDATE SET rank = excluded.rank`,
    [location, mask(location)],
  );
}

function markArchive(db: Connection, { location, archiveOf }: Source): void {
  const values = [archiveOf ?? null, location];
  db.run('UPDATE sources SET archive_of = ?1 WHERE location = ?2 AND archive_of IS NOT ?1', values);
  db.run('DELETE FROM sources WHERE archive_of = ?1 AND location != ?2', values);
}

function storeFiles(db: Connection, { location, files, mask, maskDigest }: Source): void {
  const rows = db.rows<{ path: string; hash: string }>(
    'SELECT path, content_hash AS hash FROM files WHERE source = ?',
    [location],
  );
  const stale = new Map(rows.map(({ path, hash }) => [path, hash]));
  for (const file of files) {
    const hash = `${sha256(file.bytes)} ${TOOL.version} ${maskDigest}`;
    if (stale.get(file.path) !== hash) {
      const draft = JSON.stringify(extract(file, mask));
      db.run('INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)', [location, file.path, hash, draft]);
    }
    stale.delete(file.path);
  }
  for (const path of stale.keys()) db.run('DELETE FROM files WHERE source = ? AND path = ?', [location, path]);
}
