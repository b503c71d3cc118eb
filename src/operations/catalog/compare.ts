import { type Connection, transact } from '../../catalog/database.js';
import type { CatalogEntry } from '../../catalog/entry.js';
import { type Relationship, relationshipsOf } from '../../catalog/relationships.js';
import { UNUSED, type UsageSummary, usageById } from '../../catalog/usage.js';
import type { RawFinding } from '../../model/finding.js';
import type { Outcome } from '../../model/outcome.js';
import { type CatalogOptions, catalogPath, outcomeOf, unknownIds } from './common.js';

export interface ComparedComponent extends CatalogEntry {
  usage: UsageSummary;
  /** What its record says about the others in this comparison. */
  towards: Relationship[];
}

export interface CompareResult extends Outcome {
  components: ComparedComponent[];
}

/** The records of several components side by side: when to use which. */
export async function compareComponents(ids: readonly string[], options: CatalogOptions = {}): Promise<CompareResult> {
  const { components, findings } = await transact({ path: catalogPath(options) }, (db) => lookUp(db, ids));
  return { ...(await outcomeOf(findings, options)), components };
}

function lookUp(db: Connection, ids: readonly string[]): { components: ComparedComponent[]; findings: RawFinding[] } {
  const usages = usageById(db);
  const unknownId = unknownIds(db);
  const components: ComparedComponent[] = [];
  const findings: RawFinding[] = [];
  for (const id of new Set(ids)) {
    const entry = db.value<string>('SELECT entry FROM components WHERE id = ?', [id]);
    const towards = relationshipsOf(db, id).filter((link) => link.declaredBy === id && ids.includes(link.id));
    if (entry === undefined) findings.push(unknownId(id));
    else components.push({ ...JSON.parse(entry), usage: usages.get(id) ?? UNUSED, towards });
  }
  return { components, findings };
}
