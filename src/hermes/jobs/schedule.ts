import { isMapping } from '../../core/yaml.js';

/** The range of each cron field: minute, hour, day, month, weekday, and the optional second and year. */
const RANGES = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 7],
  [0, 59],
  [1970, 2099],
] as const;
const MONTH_OR_DAY_NAME = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat/g;

/** Says why Hermes cannot compute a job's next run (`compute_next_run` in cron/jobs.py), or undefined if it can. */
export function scheduleFault(schedule: unknown): string | undefined {
  if (!isMapping(schedule)) return '"schedule" must be an object with a "kind"';
  const { kind, expr, minutes, run_at: runAt } = schedule;
  if (kind === 'cron')
    return typeof expr === 'string' && isCronExpression(expr)
      ? undefined
      : '"expr" must be a cron expression, such as "0 9 * * 1"';
  if (kind === 'interval')
    return typeof minutes === 'number' && minutes > 0 ? undefined : '"minutes" must be a number above 0';
  if (kind === 'once')
    return typeof runAt === 'string' && /^\d{4}-\d\d-\d\d/.test(runAt) && !Number.isNaN(Date.parse(runAt))
      ? undefined
      : '"run_at" must be an ISO 8601 time';
  return '"kind" must be cron, interval or once';
}

function isCronExpression(written: string): boolean {
  const expression = written.trim().toLowerCase();
  if (/^@(?:hourly|daily|midnight|weekly|monthly|yearly|annually)$/.test(expression)) return true;
  const fields = expression.split(/\s+/);
  return fields.length >= 5 && fields.every(isField);
}

function isField(field: string, index: number): boolean {
  const range = RANGES[index];
  const numeric = index === 3 || index === 4 ? field.replace(MONTH_OR_DAY_NAME, '1') : field;
  if (!range || !/^[\d*?,/#lw-]+$/.test(numeric) || /\/(?![1-9]|0[1-9])/.test(numeric)) return false;
  const values = numeric.replace(/[/#]\d+/g, '').match(/\d+/g) ?? [];
  return values.every((value) => Number(value) >= range[0] && Number(value) <= range[1]);
}
