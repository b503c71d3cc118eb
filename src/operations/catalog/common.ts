import type { Connection } from '../../catalog/database.js';
import { environmentVariable } from '../../host/environment.js';
import { finding, type RawFinding } from '../../model/finding.js';
import { conclude, type Outcome, type Strictness } from '../../model/outcome.js';
import { didYouMean } from '../../model/suggest.js';

export interface CatalogOptions extends Strictness {
  /** The database file: else PACK_CATALOG, else `catalog.db` in the working folder. */
  db?: string;
}

export function catalogPath({ db }: CatalogOptions): string {
  return db ?? environmentVariable('PACK_CATALOG') ?? 'catalog.db';
}

/** What the catalog holds was masked on its way in; only a finding can quote anything else. */
export async function outcomeOf(findings: readonly RawFinding[], { strict }: Strictness): Promise<Outcome> {
  return conclude(findings, {
    strict,
    mask: findings.length > 0 ? (await import('../../scrub/scanner.js')).generalScanner.mask : (text) => text,
  });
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
