import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import type { Check, CheckContext } from '../../core/check.js';
import { type Code, finding, type RawFinding } from '../../core/finding.js';
import { indexBy } from '../../core/groups.js';
import { HERMES, hermesNames } from '../../core/hermes-facts.js';
import { isUnder } from '../../core/paths.js';
import { discoverSkills, type Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { hasUtf8Bom, locator, textOf } from '../../core/text.js';
import type { FileTree } from '../../core/tree.js';
import { isMapping, readYaml } from '../../core/yaml.js';
import { hermesRequirement } from '../requirement.js';
import { listOf } from '../runtime.js';
import { SETTINGS_PATHS, settingsIn } from '../settings-paths.js';
import { settingsYaml } from '../settings-yaml.js';
import { directivesIn, threatsIn } from './scan.js';
import { scheduleFault } from './schedule.js';

/** Finds the scheduled jobs in cron/jobs.json that Hermes cannot load or run (cron/jobs.py, cron/scheduler.py). */
export const check: Check = { area: 'hermes', run: checkJobsFile };

type Job = Record<string, unknown>;
/** The message is part of the finding's value, so rewording one would invalidate users' waivers. */
type Fault = [code: Code, key: string, message: string];

const PATH = SETTINGS_PATHS.jobs;
const UNSUPPORTED_SCRIPT = /\.(?:[cm]?[jt]s|ps1|bat|cmd|rb|pl|php|zsh)$/i;

function checkJobsFile(subject: Subject, { now }: CheckContext): RawFinding[] {
  const bytes = subject.tree.get(PATH)?.bytes;
  if (!bytes || !settingsIn(subject).includes(PATH)) return [];
  if (hasUtf8Bom(bytes) || !isUtf8(bytes)) {
    const message = 'Hermes cannot read this file, because it has a byte order mark or is not UTF-8';
    return [
      finding('config/invalid-syntax', PATH, { line: 1, message, hint: 'Save it as UTF-8 without a byte order mark.' }),
    ];
  }
  const text = textOf(bytes);
  try {
    return checkJobs(subject, bytes, JSON.parse(text), now);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const offset = /at position (\d+)/.exec(error.message)?.[1];
    const line = offset ? locator(text)(Number(offset)).line : (readYaml(text).fault?.line ?? null);
    return [finding('config/invalid-syntax', PATH, { line, message: 'not valid JSON' })];
  }
}

function checkJobs(subject: Subject, bytes: Buffer, data: unknown, now: number | undefined): RawFinding[] {
  const jobs = isMapping(data) ? data.jobs : data;
  if (!Array.isArray(jobs))
    return [
      finding('config/invalid-value', PATH, { line: 1, message: 'the file must be an object with a "jobs" array' }),
    ];
  // JSON.parse gives no line numbers. JSON is also valid YAML, so the YAML reader supplies them.
  const positions = settingsYaml(bytes);
  const skills = indexBy(discoverSkills(subject), ({ name, folderName }) => new Set([name, folderName]));
  const bundled = hermesNames('bundledSkills', hermesRequirement(subject));
  const isSkill = (name: string): boolean => skills.has(name) || bundled.has(name);
  const ids = new Set<unknown>();
  const found = jobs.flatMap((job, index) => {
    const faults: Fault[] = isMapping(job)
      ? [
          ...shapeFaults(job, ids),
          ...runFaults(job, now),
          ...missingSkills(job, isSkill),
          ...scriptFaults(job, subject.tree),
        ]
      : [['config/invalid-value', '', 'is not an object']];
    return faults.map(([code, key, problem]) => {
      const line = positions.lineOf([...(isMapping(data) ? ['jobs'] : []), index, key]);
      const waivable = code !== 'config/job-expired' && { value: `${index} ${problem}` };
      return finding(code, PATH, { line, message: `job ${index + 1} ${problem}`, ...waivable });
    });
  });
  const names = jobs.flatMap((job) => (isMapping(job) && !job.no_agent ? skillsOf(job) : []));
  const attached = new Set([...new Set(names)].flatMap((name) => skills.get(posix.basename(name)) ?? []));
  return found.concat([...attached].flatMap(blockedBySkill));
}

function shapeFaults(job: Job, ids: Set<unknown>): Fault[] {
  const faults: Fault[] = [];
  const schedule = scheduleFault(job.schedule);
  if (schedule) faults.push(['config/invalid-value', 'schedule', `never runs: ${schedule}`]);
  if (!job.id)
    faults.push(['config/job-without-id', '', 'has no "id": it cannot be resumed, and later releases drop it']);
  else if (ids.has(job.id)) faults.push(['config/invalid-value', 'id', 'has the id of an earlier job']);
  ids.add(job.id);
  if (!job.prompt && !job.script && skillsOf(job).length === 0)
    faults.push(['config/invalid-value', '', 'has no "prompt", "skills" or "script"']);
  if (job.enabled === undefined || job.enabled)
    faults.push(['config/job-enabled', 'enabled', 'starts to run once the profile is imported']);
  return faults;
}

function runFaults(job: Job, now = Number.NEGATIVE_INFINITY): Fault[] {
  const { schedule, prompt } = job;
  // Hermes applies fewer rules to a job that has skills. A `no_agent` job only runs a script, so it has no prompt to
  // scan.
  const scan = skillsOf(job).length > 0 ? directivesIn : threatsIn;
  const faults = (typeof prompt === 'string' && !job.no_agent ? scan(prompt) : []).map(
    ({ cause }): Fault => ['config/job-blocked', 'prompt', `is blocked by ${HERMES} on every run, for ${cause}`],
  );
  if (isMapping(schedule) && schedule.kind === 'once' && Date.parse(String(schedule.run_at)) < now)
    faults.push(['config/job-expired', 'schedule', 'was to run once, at a time that has passed']);
  return faults;
}

function blockedBySkill({ path, text }: Skill): RawFinding[] {
  const locate = locator(text);
  return directivesIn(text).map(({ cause, offset }) =>
    finding('config/job-blocked', path, {
      ...locate(offset),
      message: `${cause} makes ${HERMES} block every job that uses this skill`,
      value: cause,
    }),
  );
}

function missingSkills(job: Job, isSkill: (name: string) => boolean): Fault[] {
  return skillsOf(job)
    .filter((name) => !isSkill(posix.basename(name)))
    .map((name) => ['config/missing-target', 'skills', `uses the skill "${name}", which does not ship`]);
}

/** Hermes runs a script only from scripts/, and only with bash or Python (`_run_job_script` in cron/scheduler.py). */
function scriptFaults({ script, no_agent: scriptOnly }: Job, tree: FileTree): Fault[] {
  if (typeof script !== 'string' || script === '')
    return scriptOnly ? [['config/job-script', 'no_agent', 'has "no_agent" but no "script"']] : [];
  const path = /^[~/]/.test(script)
    ? posix.normalize(script).replace(/^.*?\/profiles\/[^/]+\//, '')
    : posix.join('scripts', script);
  if (!isUnder(path, 'scripts'))
    return [['config/job-script', 'script', "runs a script outside the profile's scripts/, which Hermes refuses"]];
  if (UNSUPPORTED_SCRIPT.test(path))
    return [['config/job-script', 'script', 'runs a script in another language, which Hermes gives to Python']];
  return tree.get(path) ? [] : [['config/missing-target', 'script', 'runs a script that does not ship in scripts/']];
}

function skillsOf(job: Job): string[] {
  return listOf(job.skills ?? job.skill).filter((name): name is string => typeof name === 'string' && name !== '');
}
