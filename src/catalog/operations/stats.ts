import { COMPONENT_TYPES, type ComponentType } from '../../contracts/component/record.js';
import type { RawFinding } from '../../core/finding.js';
import type { Outcome } from '../../core/outcome.js';
import { conclude } from '../../core/outcome.js';
import { type CatalogOptions, type Connection, catalogPath, transact, unknownIds } from '../database.js';
import { SCHEMA_VERSION } from '../schema.js';
import { type UsageSummary, usageById } from '../usage.js';
import { searchCatalog } from './search.js';

export interface StatsOptions extends CatalogOptions {
  /** Limits `usage` to this component. */
  id?: string;
  /** Limits `usage` to the components that fit this task, and sorts them by success rate. */
  task?: string;
}

interface Totals {
  schemaVersion: number;
  components: number;
  types: Record<ComponentType, number>;
  sources: string[];
  relationships: number;
  dangling: number;
  /** `recorded` counts all recorded uses. `orphaned` counts those whose component is no longer in the catalog. */
  recorded: number;
  orphaned: number;
}

export interface StatsResult extends Outcome, Totals {
  /** The usage of each component, starting with the most used. */
  usage: (UsageSummary & { id: string })[];
}

/** Returns the totals of the catalog, and how often each component has succeeded. */
export async function catalogStats(options: StatsOptions = {}): Promise<StatsResult> {
  const { id, task } = options;
  const { findings, usages, ...totals } = await transact({ path: catalogPath(options) }, (db) => ({
    ...totalsOf(db),
    usages: usageById(db),
    findings: missing(db, id),
  }));
  const all = [...usages]
    .map(([used, summary]) => ({ id: used, ...summary }))
    .filter((row) => row.id === (id ?? row.id));
  const usage = task === undefined ? all : await bestFor(task, all, options);
  return { ...conclude(findings, options), ...totals, usage };
}

function missing(db: Connection, id: string | undefined): RawFinding[] {
  return id === undefined || db.value('SELECT 1 FROM components WHERE id = ?', [id]) ? [] : [unknownIds(db)(id)];
}

async function bestFor(
  task: string,
  usage: StatsResult['usage'],
  { db }: CatalogOptions,
): Promise<StatsResult['usage']> {
  const fitting = new Set((await searchCatalog(task, { db })).results.map(({ id }) => id));
  return usage.filter(({ id }) => fitting.has(id)).sort((a, b) => (b.successRate ?? 0) - (a.successRate ?? 0));
}

function totalsOf(db: Connection): Totals {
  const count = (from: string, ...values: string[]): number => db.value(`SELECT count(*) FROM ${from}`, values) ?? 0;
  const types = COMPONENT_TYPES.map((type) => [type, count('components WHERE type = ?', type)]);
  return {
    schemaVersion: SCHEMA_VERSION,
    components: count('components'),
    types: Object.fromEntries(types),
    sources: db.rows<{ name: string }>('SELECT name FROM sources ORDER BY rank DESC').map(({ name }) => name),
    relationships: count('relationships'),
    dangling: count('relationships WHERE target_id NOT IN (SELECT id FROM components)'),
    recorded: count('usage'),
    orphaned: count('usage') - count('components JOIN usage USING (type, own_id)'),
  };
}
