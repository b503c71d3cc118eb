import { PackError } from '../../core/errors.js';
import { LOCATOR, type RawFinding } from '../../core/finding.js';
import type { Outcome } from '../../core/outcome.js';
import { conclude } from '../../core/outcome.js';
import { type IndexChanges, rebuildComponents } from '../components.js';
import { type CatalogOptions, type Connection, catalogPath, transact } from '../database.js';
import { type Source, storeSources } from '../sources.js';
import { updateStoredIndexes } from '../stored-indexes.js';
import { type ReadSource, readSource } from './read-source.js';

export interface IndexOptions extends CatalogOptions {
  /** Removes every source that is not named in this call from the catalog. Recorded usage is kept. */
  prune?: boolean;
}

export interface IndexResult extends Outcome, IndexChanges {
  /** The number of components. Like the other counts, it covers the whole catalog and not only the sources named. */
  components: number;
  unchanged: number;
}

/** Reads packs, archives and folders into the catalog, parsing only the files that changed. */
export async function indexCatalog(
  paths: string | readonly string[],
  options: IndexOptions = {},
): Promise<IndexResult> {
  const read: ReadSource[] = [];
  for (const path of [paths].flat()) read.push(await readSource(path));
  if (read.length === 0) throw new PackError('usage', 'name a pack, archive or folder to index');
  const sources = distinct(read.flatMap(({ source }) => source ?? []));
  // Nothing is pruned if a named source could not be read, because that source would be removed too.
  const prune = options.prune === true && read.every(({ source }) => source);
  const { stored, ...counts } = await transact({ path: catalogPath(options), create: true }, (db) =>
    update(db, sources, prune),
  );
  const found = read.flatMap(({ source, findings, locate }) =>
    findings.concat((source && stored.get(source)) ?? []).map((each) => ({ ...each, [LOCATOR]: locate })),
  );
  const outcome = conclude(found, options);
  return { ...outcome, ...counts };
}

/** Keeps only the first source for each location, and only the first archive of each pack. */
function distinct(sources: readonly Source[]): Source[] {
  const seen = new Set<string>();
  return sources.filter(({ location, archiveOf }) => {
    const key = archiveOf === undefined ? location : `archive of ${archiveOf}`;
    return !seen.has(key) && seen.add(key);
  });
}

function update(
  db: Connection,
  sources: readonly Source[],
  prune: boolean,
): Omit<IndexResult, keyof Outcome> & { stored: Map<Source, RawFinding[]> } {
  const changes = storeSources(db, sources, prune) ? rebuildComponents(db) : { added: 0, updated: 0, removed: 0 };
  updateStoredIndexes(db);
  const components = db.value<number>('SELECT count(*) FROM components') ?? 0;
  const findingsOf = ({ location }: Source): RawFinding[] =>
    JSON.parse(db.value('SELECT findings FROM sources WHERE location = ?', [location]) ?? '[]');
  const stored = new Map(sources.map((source) => [source, findingsOf(source)]));
  return { components, ...changes, unchanged: components - changes.added - changes.updated, stored };
}
