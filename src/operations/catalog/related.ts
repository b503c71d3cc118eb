import { transact } from '../../catalog/database.js';
import { type Relationship, relationshipsOf } from '../../catalog/relationships.js';
import { finding, type RawFinding } from '../../model/finding.js';
import type { Outcome } from '../../model/outcome.js';
import { type CatalogOptions, catalogPath, outcomeOf, unknownIds } from './common.js';

export interface RelatedResult extends Outcome {
  related: Relationship[];
}

/** What works with a component, in both directions. */
export async function relatedComponents(id: string, options: CatalogOptions = {}): Promise<RelatedResult> {
  const { related, findings } = await transact({ path: catalogPath(options) }, (db) => {
    const path = db.value<string>("SELECT entry ->> 'path' FROM components WHERE id = ?", [id]);
    if (path === undefined) return { related: [], findings: [unknownIds(db)(id)] };
    const found = relationshipsOf(db, id);
    return { related: found, findings: found.filter(({ type }) => type === null).map((link) => dangling(link, path)) };
  });
  return { ...(await outcomeOf(findings, options)), related };
}

function dangling({ id }: Relationship, path: string): RawFinding {
  return finding('component/dangling-relationship', path, { message: `"${id}" is not in the catalog` });
}
