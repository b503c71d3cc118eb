import { finding, type RawFinding } from '../../core/finding.js';
import type { Outcome } from '../../core/outcome.js';
import { conclude } from '../../core/outcome.js';
import { transact } from '../database.js';
import { type Relationship, relationshipsOf } from '../relationships.js';
import { type CatalogOptions, catalogPath, unknownIds } from './common.js';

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
  return { ...conclude(findings, options), related };
}

function dangling({ id }: Relationship, path: string): RawFinding {
  return finding('component/dangling-relationship', path, { message: `"${id}" is not in the catalog` });
}
