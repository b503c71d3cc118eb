import { groupBy } from '../core/groups.js';
import type { Connection } from './database.js';

/** One use of a component, such as a skill, as `pack catalog record` reports it. Uses improve later searches. */
export interface Usage {
  id: string;
  success: boolean;
  /** The task that the component was used for, in plain language. */
  task?: string | undefined;
  /** How long the task took, in milliseconds. */
  duration?: number | undefined;
}

export interface UsageSummary {
  invocations: number;
  successes: number;
  failures: number;
  successRate: number | null;
  averageDurationMs: number | null;
  lastUsed: string | null;
}

export const UNUSED: UsageSummary = {
  invocations: 0,
  successes: 0,
  failures: 0,
  successRate: null,
  averageDurationMs: null,
  lastUsed: null,
};

export type Tasks = Record<'succeeded' | 'failed', string[]>;

/** The recorded uses of one component, as ranking needs them. The latest task comes first in each list. */
export interface History extends Tasks {
  successes: number;
  failures: number;
}

export const NO_HISTORY: History = { successes: 0, failures: 0, succeeded: [], failed: [] };

/** Ranking reads only this many of a component's latest successes, and as many failures. The catalog keeps them all. */
const TASKS_RANKED = 200;
const TASK_LENGTH_RANKED = 2000;

/**
 * Stores one use, and returns false if the id is unknown. The use is stored under the component's type and its own id,
 * because the id in the catalog can change: `deploy` becomes `command:deploy` if a skill takes that name.
 */
export function storeUsage(db: Connection, { id, success, task, duration }: Usage): boolean {
  db.run(
    'INSERT INTO usage (type, own_id, success, task, duration_ms) SELECT type, own_id, ?, ?, ? FROM components WHERE id = ?',
    [success, task?.replaceAll('\0', ' ').trim() || null, duration ?? null, id.replaceAll('\0', ' ')],
  );
  return db.value('SELECT changes()') === 1;
}

export function usageById(db: Connection): Map<string, UsageSummary> {
  const rows = db.rows<UsageSummary & { id: string }>(
    `SELECT id, count(*) AS invocations, sum(success) AS successes, sum(NOT success) AS failures,
            avg(success) AS successRate, avg(duration_ms) AS averageDurationMs, max(recorded_at) AS lastUsed
     FROM components JOIN usage USING (type, own_id) GROUP BY id ORDER BY invocations DESC, id`,
  );
  return new Map(rows.map(({ id, ...summary }) => [id, summary]));
}

interface Use {
  id: string;
  success: number;
  task: string | null;
}

/** Each used component's successes, failures and latest tasks, keyed by its id in the catalog. */
export function historyById(db: Connection): Map<string, History> {
  // With no uses, the join would still read every component.
  if (db.value('SELECT 1 FROM usage LIMIT 1') === undefined) return new Map();
  const uses = db.rows<Use>(
    'SELECT id, success, task FROM components JOIN usage USING (type, own_id) ORDER BY usage.number DESC',
  );
  return new Map(
    Array.from(
      groupBy(uses, ({ id }) => id),
      ([id, own]) => [id, historyOf(own)],
    ),
  );
}

function historyOf(uses: readonly Use[]): History {
  const [good, bad] = [uses.filter(({ success }) => success), uses.filter(({ success }) => !success)];
  return { successes: good.length, failures: bad.length, succeeded: latestTasks(good), failed: latestTasks(bad) };
}

function latestTasks(uses: readonly Use[]): string[] {
  return uses
    .flatMap(({ task }) => task ?? [])
    .slice(0, TASKS_RANKED)
    .map((task) => task.slice(0, TASK_LENGTH_RANKED));
}
