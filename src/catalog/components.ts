import type { Draft } from '../contracts/component/read.js';
import { COMPONENT_TYPES } from '../contracts/component/record.js';
import { danglingLinks, type Resolved, resolveDrafts } from '../contracts/component/resolve.js';
import { finding, type RawFinding } from '../core/finding.js';
import type { Connection } from './database.js';
import { type CatalogEntry, entryOf, SEARCH_COLUMNS, searchText } from './entry.js';

export interface IndexChanges {
  added: number;
  updated: number;
  removed: number;
}

interface ResolvedSource {
  location: string;
  name: string;
  components: Resolved[];
  findings: RawFinding[];
}

interface SourcedComponent {
  component: Resolved;
  source: ResolvedSource;
}

/**
 * Rebuilds the catalog's components (skills, agents and so on), their search text and each source's findings. It works
 * from the drafts in the `files` table. A draft is what one file says about a component, and a source is the pack,
 * archive or folder that the file came from.
 */
export function rebuildComponents(db: Connection): IndexChanges {
  const sources = resolveSources(db);
  const entries = withIds(withoutDuplicates(sources));
  const known = new Set(entries.keys());
  for (const { location, components, findings } of sources) {
    const all = JSON.stringify([...findings, ...danglingLinks(components, known)]);
    db.run('UPDATE sources SET findings = ? WHERE location = ?', [all, location]);
  }
  db.touch('components');
  return writeComponents(db, entries);
}

function resolveSources(db: Connection): ResolvedSource[] {
  const sources = db.rows<{ location: string; name: string }>('SELECT location, name FROM sources ORDER BY rank DESC');
  return sources.map(({ location, name }) => {
    const rows = db.rows<{ draft: string }>('SELECT draft FROM files WHERE source = ? ORDER BY path', [location]);
    return { location, name, ...resolveDrafts(rows.map(({ draft }) => JSON.parse(draft) as Draft)) };
  });
}

/** Keeps the first component with each type and id. A later one is reported, unless its record is identical. */
function withoutDuplicates(sources: readonly ResolvedSource[]): SourcedComponent[] {
  const first = new Map<string, SourcedComponent>();
  for (const source of sources) {
    for (const component of source.components) {
      const { type, id, path, record } = component;
      const kept = first.get(`${type}:${id}`);
      if (kept === undefined) first.set(`${type}:${id}`, { component, source });
      else if (JSON.stringify(kept.component.record) !== JSON.stringify(record)) {
        const other = kept.source === source ? path : `${path} in ${source.name}`;
        const message = `${other} also has the id "${id}", so the catalog leaves that one out`;
        kept.source.findings.push(finding('component/duplicate-id', kept.component.path, { message }));
      }
    }
  }
  return [...first.values()];
}

/**
 * Gives each component a unique id. A skill keeps its name, and a command with the same name becomes `command:name`.
 */
function withIds(entries: readonly SourcedComponent[]): Map<string, SourcedComponent> {
  const precedence = ({ component: { type } }: SourcedComponent): number =>
    type === 'skill' ? -1 : COMPONENT_TYPES.indexOf(type);
  const byId = new Map<string, SourcedComponent>();
  for (const item of entries.toSorted((a, b) => precedence(a) - precedence(b))) {
    let { id } = item.component;
    while (byId.has(id)) id = `${item.component.type}:${id}`;
    byId.set(id, item);
  }
  return byId;
}

function writeComponents(db: Connection, entries: ReadonlyMap<string, SourcedComponent>): IndexChanges {
  const rows = db.rows<{ id: string; entry: string }>('SELECT id, entry FROM components');
  const stored = new Map(rows.map(({ id, entry }) => [id, entry]));
  const changes = { added: 0, updated: 0, removed: 0 };
  db.run('DELETE FROM relationships');
  for (const [id, item] of entries) {
    const entry = entryOf(item.component, id, item.source.name);
    if (stored.get(id) !== JSON.stringify(entry)) {
      changes[stored.has(id) ? 'updated' : 'added']++;
      if (stored.has(id)) deleteComponent(db, id);
      insertComponent(db, entry, item.component.id);
    }
    stored.delete(id);
    for (const { relation, id: target, note = null, required = null } of item.component.links)
      db.run('INSERT INTO relationships VALUES (?, ?, ?, ?, ?)', [id, relation, target, note, required]);
  }
  for (const id of stored.keys()) deleteComponent(db, id);
  return { ...changes, removed: stored.size };
}

function deleteComponent(db: Connection, id: string): void {
  db.run('DELETE FROM component_search WHERE rowid = (SELECT number FROM components WHERE id = ?)', [id]);
  db.run('DELETE FROM components WHERE id = ?', [id]);
}

function insertComponent(db: Connection, entry: CatalogEntry, ownId: string): void {
  const row = [entry.id, entry.type, ownId, JSON.stringify(entry)];
  db.run('INSERT INTO components (id, type, own_id, entry) VALUES (?, ?, ?, ?)', row);
  const text = searchText(entry);
  db.run(
    `INSERT INTO component_search (rowid, ${SEARCH_COLUMNS}) VALUES (last_insert_rowid(), ?, ?, ?, ?, ?)`,
    SEARCH_COLUMNS.map((column) => text[column]),
  );
}
