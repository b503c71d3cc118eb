import type { RawFinding } from '../../core/finding.js';
import type { Outcome } from '../../core/outcome.js';
import { conclude } from '../../core/outcome.js';
import { type Connection, transact } from '../database.js';
import type { CatalogEntry } from '../entry.js';
import { type Relationship, relationshipsOf } from '../relationships.js';
import { UNUSED, type UsageSummary, usageById } from '../usage.js';
import { type CatalogOptions, catalogPath, unknownIds } from './common.js';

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
  return { ...conclude(findings, options), components };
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
