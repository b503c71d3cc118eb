import type { ComponentType, Relation } from '../contracts/component/record.js';
import type { Connection } from './database.js';

/** How another component stands to the one asked about. */
export interface Relationship {
  id: string;
  relation: Relation | 'required_by';
  /** Null when it is not in the catalog. */
  type: ComponentType | null;
  note: string | null;
  required: boolean | null;
  /** The component whose record says so. */
  declaredBy: string;
}

const SEEN_FROM_TARGET: Readonly<Record<Relation, Relationship['relation']>> = {
  depends_on: 'required_by',
  invokes: 'invoked_by',
  invoked_by: 'invokes',
  alternatives: 'alternatives',
  complements: 'complements',
};
const ORDER = ['depends_on', 'required_by', 'invokes', 'invoked_by', 'complements', 'alternatives'];

type Row = Omit<Relationship, 'relation' | 'required'> & { relation: Relation; required: number | null };

/** Those that it declares and those that others declare about it, each once. */
export function relationshipsOf(db: Connection, id: string): Relationship[] {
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
