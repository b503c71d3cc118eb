import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { type Code, finding, type RawFinding } from '../../core/finding.js';
import { hermesNames } from '../../core/hermes-facts.js';
import { discoverSkills } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { locator, textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { isMapping, readYaml } from '../../core/yaml.js';
import { hasByteOrderMark, listOf } from '../runtime.js';

type Job = Record<string, unknown>;
type Fault = [code: Code, key: string, message: string];

export function checkCronJobs(subject: Subject, { path, bytes }: PackFile): RawFinding[] {
  if (hasByteOrderMark(bytes) || !isUtf8(bytes)) {
    const message = 'Hermes reads its jobs only as UTF-8 without a byte order mark';
    return [finding('config/invalid-syntax', path, { line: 1, message, hint: 'Save the file that way.' })];
  }
  const text = textOf(bytes);
  try {
    return checkJobs(subject, path, text, JSON.parse(text));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const offset = /at position (\d+)/.exec(error.message)?.[1];
    const line = offset ? locator(text)(Number(offset)).line : (readYaml(text).fault?.line ?? null);
    return [finding('config/invalid-syntax', path, { line, message: 'not valid JSON' })];
  }
}

function checkJobs(subject: Subject, path: string, text: string, data: unknown): RawFinding[] {
  const jobs = isMapping(data) ? data.jobs : data;
  if (!Array.isArray(jobs))
    return [
      finding('config/invalid-value', path, { line: 1, message: 'the file must be an object with a "jobs" array' }),
    ];
  // JSON is YAML too, and the YAML reader knows lines.
  const positions = readYaml(text, { lastKeyWins: true });
  const skills = new Set([
    ...hermesNames('bundledSkills').keys(),
    ...discoverSkills(subject).flatMap(({ name, folderName }) => [name, folderName]),
  ]);
  const ids = new Set<unknown>();
  return jobs.flatMap((job, index) => {
    const faults: Fault[] = isMapping(job)
      ? [...shapeFaults(job, ids), ...targetFaults(job, subject, skills)]
      : [['config/invalid-value', '', 'is not an object']];
    return faults.map(([code, key, problem]) => {
      const line = positions.lineOf([...(isMapping(data) ? ['jobs'] : []), index, key]);
      return finding(code, path, { line, message: `job ${index + 1} ${problem}`, value: `${index} ${problem}` });
    });
  });
}

function shapeFaults(job: Job, ids: Set<unknown>): Fault[] {
  const faults: Fault[] = [];
  const schedule = scheduleFault(job.schedule);
  if (schedule) faults.push(['config/invalid-value', 'schedule', `never runs: ${schedule}`]);
  if (job.id && ids.has(job.id)) faults.push(['config/invalid-value', 'id', 'has the id of an earlier job']);
  ids.add(job.id);
  if (!job.prompt && !job.script && skillsOf(job).length === 0)
    faults.push(['config/invalid-value', '', 'has no "prompt", "skills" or "script"']);
  if (job.enabled === undefined || job.enabled)
    faults.push(['config/job-enabled', 'enabled', 'starts to run once the profile is imported']);
  return faults;
}

function targetFaults(job: Job, { tree }: Subject, skills: ReadonlySet<string>): Fault[] {
  const faults = skillsOf(job)
    .filter((name) => !skills.has(posix.basename(name)))
    .map((name): Fault => ['config/missing-target', 'skills', `uses the skill "${name}", which does not ship`]);
  const { script } = job;
  if (typeof script === 'string' && script !== '' && !tree.get(posix.join('scripts', script)))
    faults.push(['config/missing-target', 'script', 'runs a script that does not ship in scripts/']);
  return faults;
}

function skillsOf(job: Job): string[] {
  return listOf(job.skills ?? job.skill).filter((name): name is string => typeof name === 'string' && name !== '');
}

/** Minute, hour, day, month, weekday, and optionally second and year. */
const RANGES = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 7],
  [0, 59],
  [1970, 2099],
] as const;
const NAMED = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat/g;

/** Why Hermes can work out no next run from a job's schedule. */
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

function isCronExpression(typed: string): boolean {
  const expression = typed.trim().toLowerCase();
  if (/^@(?:hourly|daily|midnight|weekly|monthly|yearly|annually)$/.test(expression)) return true;
  const fields = expression.split(/\s+/);
  return fields.length >= 5 && fields.every(isField);
}

function isField(field: string, index: number): boolean {
  const range = RANGES[index];
  const numeric = index === 3 || index === 4 ? field.replace(NAMED, '1') : field;
  if (!range || !/^[\d*?,/#lw-]+$/.test(numeric) || /\/(?![1-9]|0[1-9])/.test(numeric)) return false;
  const values = numeric.replace(/[/#]\d+/g, '').match(/\d+/g) ?? [];
  return values.every((value) => Number(value) >= range[0] && Number(value) <= range[1]);
}
