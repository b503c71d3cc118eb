import type { ComponentType, Relation } from '../../contracts/component/record.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { conclude, type Outcome } from '../../core/outcome.js';
import { type CatalogOptions, type Connection, catalogPath, transact, unknownIds } from '../database.js';
import type { CatalogEntry } from '../entry.js';
import { UNUSED, type UsageSummary, usageById } from '../usage.js';

/** How another component is related to the one that was asked about. */
export interface Relationship {
  id: string;
  relation: Relation | 'required_by';
  /** Null if the other component is not in the catalog. */
  type: ComponentType | null;
  note: string | null;
  required: boolean | null;
  /** The id of the component whose record declares this relationship. */
  declaredBy: string;
}

/** Each relation as the other component sees it: if A depends on B, then B is required by A. */
const SEEN_FROM_TARGET: Readonly<Record<Relation, Relationship['relation']>> = {
  depends_on: 'required_by',
  invokes: 'invoked_by',
  invoked_by: 'invokes',
  alternatives: 'alternatives',
  complements: 'complements',
};
const ORDER = ['depends_on', 'required_by', 'invokes', 'invoked_by', 'complements', 'alternatives'];

type Row = Omit<Relationship, 'relation' | 'required'> & { relation: Relation; required: number | null };

/** Returns the relationships that a component declares, and those that others declare to it, without repeats. */
function relationshipsOf(db: Connection, id: string): Relationship[] {
  const rows = db.rows<Row>(
    `SELECT other AS id, relation, type, note, required, source_id AS declaredBy
     FROM (SELECT *, iif(source_id = ?1, target_id, source_id) AS other FROM relationships WHERE ?1 IN (source_id, target_id))
     LEFT JOIN components ON components.id = other ORDER BY other, source_id != ?1`,
    [id],
  );
  const found = new Map<string, Relationship>();
  for (const row of rows) {
    const relation = row.declaredBy === id ? row.relation : SEEN_FROM_TARGET[row.relation];
    const key = `${relation} ${row.id}`;
    if (!found.has(key))
      found.set(key, { ...row, relation, required: row.required === null ? null : row.required === 1 });
  }
  return [...found.values()].sort((a, b) => ORDER.indexOf(a.relation) - ORDER.indexOf(b.relation));
}

export interface RelatedResult extends Outcome {
  related: Relationship[];
}

/** Lists a component's relationships, whichever of the two components declared them. */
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

export interface ComparedComponent extends CatalogEntry {
  usage: UsageSummary;
  /** The relationships that this component declares to the others in the comparison. */
  towards: Relationship[];
}

export interface CompareResult extends Outcome {
  components: ComparedComponent[];
}

/** Returns the records and usage of several components, to help choose between them. */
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
