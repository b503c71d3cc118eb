import type { Connection } from './database.js';

/** One use of a component. */
export interface Usage {
  id: string;
  success: boolean;
  /** What it was used for, in plain language. */
  task?: string | undefined;
  /** In milliseconds. */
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

/** Ranking reads this many of a component's latest successes, and of its failures; all are kept. */
const TASKS_RANKED = 200;
const TASK_LENGTH_RANKED = 2000;

/** False if there is no such component. Usage is filed under type and own id, which no re-indexing changes. */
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

export function tasksById(db: Connection): Map<string, Tasks> {
  const rows = db.rows<{ id: string; success: number; task: string }>(
    `SELECT id, success, substr(task, 1, ${TASK_LENGTH_RANKED}) AS task FROM (
       SELECT *, row_number() OVER (PARTITION BY type, own_id, success ORDER BY number DESC) AS age
       FROM usage WHERE task IS NOT NULL
     ) JOIN components USING (type, own_id) WHERE age <= ${TASKS_RANKED}`,
  );
  const byId = new Map<string, Tasks>();
  for (const { id, success, task } of rows) {
    const tasks = byId.get(id) ?? { succeeded: [], failed: [] };
    tasks[success ? 'succeeded' : 'failed'].push(task);
    byId.set(id, tasks);
  }
  return byId;
}
