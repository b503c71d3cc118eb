import { finding, type RawFinding } from '../../core/finding.js';
import type { CommonOptions } from '../../core/outcome.js';
import { didYouMean } from '../../core/suggest.js';
import { environmentVariable } from '../../host/environment.js';
import type { Connection } from '../database.js';

export interface CatalogOptions extends CommonOptions {
  /** The database file: else PACK_CATALOG, else `catalog.db` in the working folder. */
  db?: string;
}

export function catalogPath({ db }: CatalogOptions): string {
  return db ?? environmentVariable('PACK_CATALOG') ?? 'catalog.db';
}

/** Words the finding for ids that are not in the catalog. Only the first few get a suggestion, which is slow. */
export function unknownIds(db: Connection): (id: string, line?: number) => RawFinding {
  let suggestionsLeft = 20;
  let known: string[] | undefined;
  return (id, line) => {
    known ??= db.rows<{ id: string }>('SELECT id FROM components').map((row) => row.id);
    const message = `the catalog has no component "${id}"${suggestionsLeft-- > 0 ? didYouMean(id, known) : ''}`;
    return finding('component/unknown-id', '', { line, message });
  };
}
