import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../../core/bytes.js';
import { attempt, PackError } from '../../core/errors.js';
import { finding } from '../../core/finding.js';
import { isMapping, type Mapping, valueAt } from '../../core/shape.js';
import { textOf, words } from '../../core/text.js';
import { listOf } from '../../hermes/runtime.js';
import { readIfPresent } from '../../host/files.js';
import { actionOf, type Difference, decide, differences, type MergeRules } from './merge.js';
import { type Base, JOBS_PATH, LOST } from './payload.js';
import type { InstallOptions, Merged, ProfileChange } from './result.js';

export type Job = Mapping;

/** What Hermes writes as it runs, pauses and resumes a job, or derives from its other fields (cron/jobs.py). */
const RUN_STATE = words(`enabled state paused_at paused_reason created_at next_run_at last_run_at last_status last_error
  last_delivery_error fire_claim run_claim origin provider_snapshot model_snapshot schedule_display skill`);

const JOB_RULES: MergeRules = { isEntry: (keys) => keys.length === 1, isSet: (keys) => keys[1] === 'skills' };

export function readJobs(bytes: Buffer | undefined, path: string): { jobs: Job[]; rest: Mapping } {
  const data: unknown = bytes ? attempt(() => JSON.parse(textOf(bytes))) : [];
  const jobs = isMapping(data) ? (data.jobs ?? []) : data;
  if (Array.isArray(jobs) && jobs.every(isMapping)) return { jobs, rest: isMapping(data) ? data : {} };
  throw new PackError('invalid-input', `${path} is not a JSON list of jobs`, 'Mend the file, then run this again.');
}

/** Hermes can neither pause nor resume a job that has no id, so it gets one that the next release will get too. */
export function idOf(job: Job): string {
  return job.id ? String(job.id) : sha256(String(job.name ?? job.prompt ?? job.script)).slice(0, 12);
}

function byId(jobs: readonly Job[]): Map<string, Job> {
  return new Map(jobs.map((job) => [idOf(job), job]));
}

function shippedJobs(bytes: Buffer | undefined): Map<string, Job> {
  return byId(readJobs(bytes, `the release's ${JOBS_PATH}`).jobs);
}

/** A job that Hermes imported with no id has since been given a random one, and is known by its name. */
function profileJobs(jobs: readonly Job[], shipped: readonly Map<string, Job>[]): Map<string, Job> {
  const mine = byId(jobs);
  const byName = new Map(jobs.map((job) => [job.name, job]));
  for (const [id, { id: given, name }] of shipped.flatMap((each) => [...each])) {
    const twin = given || !name || mine.has(id) ? undefined : byName.get(name);
    if (twin && mine.delete(idOf(twin))) mine.set(id, twin);
  }
  return mine;
}

export function skillsOf(job: Job): unknown[] {
  return listOf(job.skills ?? job.skill);
}

/** What a job does and when, in a form that Hermes's own rewriting does not alter. */
function definition(job: Job): Mapping {
  const timing = ['kind', 'expr', 'minutes', 'run_at'].map((key) => valueAt(job.schedule, key));
  const fields = {
    ...job,
    skills: skillsOf(job),
    schedule: JSON.stringify(timing),
    repeat: valueAt(job.repeat, 'times'),
  };
  const isSet = (value: unknown): boolean => Boolean(value) && !isDeepStrictEqual(value, []);
  return Object.fromEntries(
    Object.entries(fields).filter(([key, value]) => key !== 'id' && !RUN_STATE.includes(key) && isSet(value)),
  );
}

function definitions(jobs: ReadonlyMap<string, Job>): Mapping {
  return Object.fromEntries([...jobs].map(([id, job]) => [id, definition(job)]));
}

export function paused(id: string, job: Job): Job {
  const fields = Object.entries(job).filter(([key]) => !RUN_STATE.includes(key));
  const arriving: Job = { ...Object.fromEntries(fields), id, skills: skillsOf(job), enabled: false, state: 'paused' };
  if (job.schedule_display) arriving.schedule_display = job.schedule_display;
  if (isMapping(job.repeat)) arriving.repeat = { ...job.repeat, completed: 0 };
  return arriving;
}

/** Changes one field, and those that Hermes derives from it. */
function setField(job: Job, key: string, value: unknown, shipped: Job): void {
  // With no next run, Hermes works one out from the new schedule.
  if (key === 'schedule')
    Object.assign(job, { schedule: shipped.schedule, schedule_display: shipped.schedule_display, next_run_at: null });
  else if (key === 'skills') Object.assign(job, { skills: value ?? [], skill: listOf(value)[0] ?? null });
  else if (key === 'repeat') job.repeat = { completed: 0, ...Object(job.repeat), times: value ?? null };
  else job[key] = value;
}

/** Edits the jobs in place, and returns the new list. */
function apply(jobs: Job[], mine: Map<string, Job>, next: Map<string, Job>, taken: readonly Difference[]): Job[] {
  const gone = new Set<Job | undefined>();
  const added: Job[] = [];
  for (const { keys, value } of taken) {
    const [id, key, ...deeper] = keys as [string, ...string[]];
    const [job, shipped] = [mine.get(id), next.get(id) as Job];
    if (key !== undefined) setField(job as Job, key, deeper.length > 0 ? shipped[key] : value, shipped);
    else {
      gone.add(job);
      if (value !== undefined) added.push(paused(id, shipped));
    }
  }
  return [...jobs.filter((job) => !gone.has(job)), ...added];
}

/** Brings the pack's changes to its jobs into the profile's list. New jobs arrive paused; run state stays. */
export function mergeJobs(
  root: string,
  base: Base,
  shipped: Buffer | undefined,
  options: InstallOptions,
): Merged & { jobs: Job[] } {
  const path = join(root, JOBS_PATH);
  const before = readIfPresent(path);
  const { jobs, rest } = readJobs(before, path);
  const [earlier, next] = [shippedJobs(base === LOST ? undefined : base), shippedJobs(shipped)];
  const mine = profileJobs(jobs, [earlier, next]);
  const sides = { base: definitions(earlier), mine: definitions(mine), theirs: definitions(next) };
  // A job that is in both is compared field by field, so that its run state stays whoever wins.
  if (base === LOST) for (const id of next.keys()) if (mine.has(id)) sides.base[id] = {};

  const nameOf = (id = ''): string => String((mine.get(id) ?? next.get(id))?.name ?? id);
  const label = ([id, key]: readonly string[]): string => `${key ? `the ${key} of ` : ''}job "${nameOf(id)}"`;
  const place = { path: JOBS_PATH, label, baseLost: base === LOST };
  const { taken, findings } = decide(differences(sides, JOB_RULES), place, options);
  for (const id of base === LOST ? [...mine.keys()].filter((each) => !next.has(each)) : []) {
    const message = `${label([id])} stays: it is yours, or one that the release withdraws`;
    findings.push(finding('install/unknown-origin', JOBS_PATH, { message, hint: 'Remove it if it is not yours.' }));
  }
  if (taken.length === 0) return { writes: [], changes: [], findings, jobs };

  const changeOf = (each: Difference): ProfileChange => ({
    action: each.keys.length === 1 ? actionOf(each) : 'update',
    kind: 'job',
    name: nameOf(each.keys[0]),
  });
  const changes = [...new Map(taken.map((each) => [each.keys[0], changeOf(each)])).values()];
  const merged = apply(jobs, mine, next, taken);
  const after = Buffer.from(`${JSON.stringify({ ...rest, jobs: merged }, null, 2)}\n`);
  const keepOriginal = taken.some(({ outcome }) => outcome === 'conflict');
  const write = { path: JOBS_PATH, before, after, mode: 0o600, followLink: true, keepOriginal };
  return { writes: [write], changes, findings, jobs: merged };
}

export interface ChangedJob {
  name: string;
  action: ProfileChange['action'];
  /** The fields that differ, for a job that both have. */
  fields: string[];
}

/** The jobs that the profile adds, lacks or has otherwise. Run state does not count. */
export function changedJobs(root: string, shipped: Buffer | undefined): ChangedJob[] {
  const path = join(root, JOBS_PATH);
  const pack = shippedJobs(shipped);
  const mine = profileJobs(readJobs(readIfPresent(path), path).jobs, [pack]);
  const base = definitions(pack);
  const changed = new Map<string, ChangedJob>();
  for (const each of differences({ base, mine: base, theirs: definitions(mine) }, JOB_RULES)) {
    const [id, field] = each.keys as [string, ...string[]];
    const name = String((pack.get(id) ?? mine.get(id))?.name ?? id);
    const job = changed.get(id) ?? { name, action: field ? 'update' : actionOf(each), fields: [] };
    if (field) job.fields.push(field);
    changed.set(id, job);
  }
  return [...changed.values()];
}
