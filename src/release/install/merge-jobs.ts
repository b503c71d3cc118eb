import { join } from 'node:path';
import { finding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import type { Mapping } from '../../core/shape.js';
import { words } from '../../core/text.js';
import { readIfPresent } from '../../host/files.js';
import { OTHER_HOST } from './across-blocks.js';
import { decide } from './decide.js';
import { type Edit, editsBetween } from './edits.js';
import { definition, idOf, type Job, paused, readJobsExactly, setField, writeJobs } from './jobs.js';
import { actionOf, type Difference, differences, type MergeRules } from './merge.js';
import { recallValues, recordValues, type ValueChange } from './operator-changes.js';
import { type Base, JOBS_PATH, LOST } from './payload.js';
import type { InstallOptions, Merged, ProfileChange } from './result.js';

/**
 * Fields that depend on each other, and so are merged as one. For example, a prompt is written for its script's output.
 */
const GROUPS = [
  'model provider base_url reasoning_effort',
  'prompt script no_agent context_from monitor_script monitor_url',
  'schedule timezone',
];

const JOB_RULES: MergeRules = {
  isEntry: (keys) => keys.length === 1,
  groupOf: ([, field = '']) => GROUPS.find((group) => words(group).includes(field)),
  setKind: ([, field]) =>
    field === 'skills' ? 'empty if absent' : field === 'enabled_toolsets' ? 'has a default' : undefined,
};

function byId(jobs: readonly Job[]): Map<string, Job> {
  return new Map(jobs.map((job) => [idOf(job), job]));
}

function shippedJobs(bytes: Buffer | undefined): Map<string, Job> {
  return byId(readJobsExactly(bytes, `the release's ${JOBS_PATH}`).jobs);
}

/** The profile's jobs by id. If a shipped job had no id, Hermes has given it a random one, so it is matched by name. */
function profileJobs(jobs: readonly Job[], shipped: readonly Map<string, Job>[]): Map<string, Job> {
  const mine = byId(jobs);
  const byName = new Map(jobs.map((job) => [job.name, job]));
  for (const [id, { id: given, name }] of shipped.flatMap((each) => [...each])) {
    const sameName = given || !name || mine.has(id) ? undefined : byName.get(name);
    if (sameName && mine.delete(idOf(sameName))) mine.set(id, sameName);
  }
  return mine;
}

function definitions(jobs: ReadonlyMap<string, Job>): Mapping {
  return Object.fromEntries([...jobs].map(([id, job]) => [id, definition(job)]));
}

/** Edits the jobs in place, and returns the new list. */
function apply(jobs: Job[], mine: Map<string, Job>, next: Map<string, Job>, taken: readonly Edit[]): Job[] {
  const gone = new Set<Job | undefined>();
  const added: Job[] = [];
  for (const { keys, value } of taken) {
    const [id, key] = keys as [string, ...string[]];
    const [job, shipped] = [mine.get(id), next.get(id) as Job];
    if (key !== undefined) setField(job as Job, key, value, shipped);
    else {
      gone.add(job);
      if (value !== undefined) added.push(paused(id, shipped));
    }
  }
  return [...jobs.filter((job) => !gone.has(job)), ...added];
}

/**
 * Makes a new host for an existing job a conflict, because the job may be running and would send the operator's API key
 * there. A new provider counts too, because the job's host would then be sent another key.
 */
function withHostConflicts(found: readonly Difference[], next: ReadonlyMap<string, Job>): Difference[] {
  const isNewHost = ({ keys: [id = '', field], outcome }: Difference): boolean =>
    (field === 'base_url' || field === 'provider') && outcome === 'take' && Boolean(next.get(id)?.base_url);
  const blocks = new Map(found.filter(isNewHost).map(({ keys }) => [keys[0], { keys, reason: OTHER_HOST }]));
  return found.map((each) => {
    const block = JOB_RULES.groupOf(each.keys) === GROUPS[0] ? blocks.get(each.keys[0]) : undefined;
    return block ? { ...each, outcome: 'conflict', block } : each;
  });
}

export interface JobsInput {
  /** The earlier release's jobs file, or `LOST` if no copy of it is left. */
  base: Base;
  /** The new release's jobs file. */
  next: Buffer | undefined;
  recorded: readonly ValueChange[];
  /** Whether the operator chose the model provider in config.yaml. */
  ownProvider: boolean;
}

export interface MergedJobs extends Merged {
  jobs: Job[];
  /** The ids of the jobs that the upgrade removes. */
  removed: string[];
  recorded: ValueChange[];
}

/** Merges the pack's changes to its jobs into the profile's list. New jobs are added paused, and run state is kept. */
export function mergeJobs(root: string, input: JobsInput, options: InstallOptions): MergedJobs {
  const path = join(root, JOBS_PATH);
  const before = readIfPresent(path);
  const { jobs, rest } = readJobsExactly(before, path);
  const isLost = input.base === LOST;
  const [earlier, next] = [shippedJobs(input.base === LOST ? undefined : input.base), shippedJobs(input.next)];
  const mine = profileJobs(jobs, [earlier, next]);
  const found = { base: definitions(earlier), mine: definitions(mine), theirs: definitions(next) };
  // A job that both sides have is compared field by field, so that its run state is kept whichever side wins.
  if (isLost) for (const id of next.keys()) if (mine.has(id)) found.base[id] = {};
  const { sides, carried } = recallValues(found, input.recorded, JOB_RULES);

  const nameOf = (id = ''): string => String((mine.get(id) ?? next.get(id))?.name ?? id);
  const label = ([id, key]: readonly string[]): string => `${key ? `the ${key} of ` : ''}job "${nameOf(id)}"`;
  const unknown = isLost ? 'everywhere' : input.recorded.filter((change) => change.unknown);
  const all = differences(sides, JOB_RULES);
  const decision = decide(
    input.ownProvider ? withHostConflicts(all, next) : all,
    { path: JOBS_PATH, label, unknown },
    options,
  );
  const { taken, findings } = decision;
  for (const id of isLost ? [...mine.keys()].filter((each) => !next.has(each)) : []) {
    const message = `${label([id])} stays, because it is not known whether it is yours or one that the release removes`;
    findings.push(finding('install/unknown-origin', JOBS_PATH, { message, hint: 'Remove it if it is not yours.' }));
  }

  const changed = changesOf(taken, found.mine);
  const merged = apply(jobs, mine, next, taken);
  const write = { path: JOBS_PATH, before, mode: 0o600, followLink: true, keepOriginal: true };
  return {
    writes: taken.length > 0 ? [{ ...write, after: writeJobs({ jobs: merged, rest }) }] : [],
    changes: changed.map(({ id, action }) => ({ action, kind: 'job', name: nameOf(id) })),
    findings,
    jobs: merged,
    removed: changed.filter(({ action }) => action === 'remove').map(({ id }) => id),
    recorded: [...carried, ...recordValues(sides, decision, JOB_RULES).filter((change) => change.unknown || !isLost)],
  };
}

export interface ChangedJob {
  name: string;
  action: ProfileChange['action'];
  /** The fields that differ, for a job that both have. */
  fields: string[];
}

function changesOf(edits: readonly Edit[], from: Mapping): (Omit<ChangedJob, 'name'> & { id: string })[] {
  return [...groupBy(edits, ({ keys }) => keys[0] as string)].map(([id, own]) => ({
    id,
    action: own[0]?.keys.length === 1 ? actionOf(from[id], own[0].value) : 'update',
    fields: own.flatMap(({ keys }) => keys[1] ?? []),
  }));
}

/** The jobs that the operator added, removed or changed. Run state does not count. */
export function changedJobs(root: string, shipped: Buffer | undefined): ChangedJob[] {
  const path = join(root, JOBS_PATH);
  const pack = shippedJobs(shipped);
  const mine = profileJobs(readJobsExactly(readIfPresent(path), path).jobs, [pack]);
  const base = definitions(pack);
  return changesOf(editsBetween(base, definitions(mine)), base).map(({ id, ...change }) => ({
    name: String((pack.get(id) ?? mine.get(id))?.name ?? id),
    ...change,
  }));
}
