import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../../core/bytes.js';
import { attempt, PackError } from '../../core/errors.js';
import { isMapping, type Mapping, valueAt } from '../../core/shape.js';
import { textOf, words } from '../../core/text.js';
import { listOf } from '../../hermes/runtime.js';

/** One scheduled task in Hermes's cron/jobs.json. */
export type Job = Mapping;

export interface JobsFile {
  jobs: Job[];
  /** The file's other keys. */
  rest: Mapping;
}

/**
 * The fields that say what a job does and when: those of `create_job` in Hermes's cron/jobs.py, and those that later
 * releases list in cron/job_definition.py. Any other field is run state. Hermes keeps adding such fields, so they
 * cannot be listed.
 */
const DEFINITION =
  words(`name prompt skills script no_agent context_from workdir enabled_toolsets model provider base_url
  schedule repeat deliver attach_to_session reasoning_effort failure_deliver monitor_script monitor_url timezone
  grace_minutes catch_up wrap_response`);

export function readJobs(bytes: Buffer | undefined, path: string, prepare = (text: string) => text): JobsFile {
  const data: unknown = bytes ? attempt(() => JSON.parse(prepare(textOf(bytes)))) : [];
  const jobs = isMapping(data) ? (data.jobs ?? []) : data;
  if (Array.isArray(jobs) && jobs.every(isMapping)) return { jobs, rest: isMapping(data) ? data : {} };
  throw new PackError('invalid-input', `${path} is not a JSON list of jobs`, 'Fix the file, then run this again.');
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const KEPT_NUMBER = /"\\u0000(-?\d[\d.eE+-]*)"/g;

/**
 * Reads jobs without losing digits. JavaScript would round a 19-digit chat id, so each long number is turned into a
 * marked string, which `writeJobs` turns back.
 */
export function readJobsExactly(bytes: Buffer | undefined, path: string): JobsFile {
  if (bytes && !isUtf8(bytes))
    throw new PackError('invalid-input', `${path} is not UTF-8`, 'Fix the file, then run this again.');
  const marked = (token: string): string => (token.startsWith('"') || token.length < 16 ? token : `"\\u0000${token}"`);
  return readJobs(bytes, path, (text) => text.replace(STRING_OR_NUMBER, marked));
}

export function writeJobs({ jobs, rest }: JobsFile): Buffer {
  return Buffer.from(`${JSON.stringify({ ...rest, jobs }, null, 2).replace(KEPT_NUMBER, '$1')}\n`);
}

/**
 * Hermes cannot pause or resume a job with no id. Such a job gets an id made from its name, so it is the same in every
 * release.
 */
export function idOf(job: Job): string {
  return job.id ? String(job.id) : sha256(String(job.name ?? job.prompt ?? job.script)).slice(0, 12);
}

export function skillsOf(job: Job): unknown[] {
  return listOf(job.skills ?? job.skill);
}

/** What a job does and when, in a form that Hermes's own rewriting does not alter. */
export function definition(job: Job): Mapping {
  const timing = ['kind', 'expr', 'minutes', 'run_at'].map((key) => valueAt(job.schedule, key));
  const fields: Job = {
    ...job,
    skills: skillsOf(job),
    schedule: JSON.stringify(timing),
    repeat: valueAt(job.repeat, 'times'),
    // "local" is Hermes's default, so it counts as not set.
    deliver: job.deliver !== 'local' && job.deliver,
  };
  const isSet = (key: string): boolean => Boolean(fields[key]) && !isDeepStrictEqual(fields[key], []);
  return Object.fromEntries(DEFINITION.filter(isSet).map((key) => [key, fields[key]]));
}

/** A job as it is added to a profile: paused, and without any run state. */
export function paused(id: string, job: Job): Job {
  const fields = Object.entries(job).filter(([key]) => key === 'id' || DEFINITION.includes(key));
  const arriving: Job = { ...Object.fromEntries(fields), id, skills: skillsOf(job), enabled: false, state: 'paused' };
  if (job.schedule_display) arriving.schedule_display = job.schedule_display;
  if (isMapping(job.repeat)) arriving.repeat = { ...job.repeat, completed: 0 };
  return arriving;
}

/** Changes one field of a job's definition, and the fields that Hermes derives from it. */
export function setField(job: Job, key: string, value: unknown, shipped: Job): void {
  // With no next run, Hermes works one out from the new schedule.
  if (key === 'schedule')
    Object.assign(job, { schedule: shipped.schedule, schedule_display: shipped.schedule_display, next_run_at: null });
  else if (key === 'skills') Object.assign(job, { skills: value ?? [], skill: listOf(value)[0] ?? null });
  else if (key === 'repeat') job.repeat = { completed: 0, ...Object(job.repeat), times: value ?? null };
  else job[key] = shipped[key];
}
