import { posix } from 'node:path';
import { attempt } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { folderOf, lineage } from '../../core/paths.js';
import { valueAt } from '../../core/shape.js';
import type { LeftOut } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import { type FileTree, type PackFile, textFile } from '../../core/tree.js';
import { unwantedPart } from '../../core/unwanted.js';
import type { ProfileSkill } from '../../hermes/profile-skills.js';
import { listOf } from '../../hermes/runtime.js';
import { idOf, type Job, paused, readJobs, skillsOf } from '../../release/install/jobs.js';
import { JOBS, type Profile } from './read-profile.js';

/** Parses a jobs file. Returns undefined if it is not a list of jobs. */
export function jobsIn(bytes: Buffer | undefined): Job[] | undefined {
  return attempt(() => readJobs(bytes, JOBS).jobs);
}

export function jobsFile(jobs: readonly Job[]): PackFile {
  return textFile(JOBS, `${JSON.stringify({ jobs }, null, 2)}\n`);
}

const ABSOLUTE_SCRIPTS_FOLDER = /^(?:[~/]|[a-z]:).*?[\\/]scripts[\\/]/i;

/**
 * Makes a cron job fit to share: it is paused, and loses its run history and its owner's chat ids and working folder.
 * The keys are sorted so that two copies of a job can be compared.
 */
export function portableJob(job: Job): Job {
  const { id, name, workdir: _, ...rest } = paused(idOf(job), job);
  const targets = listOf(job.deliver).flatMap((each) => String(each ?? '').split(','));
  const fields = Object.entries({
    ...rest,
    // Given a platform with no chat id, Hermes delivers to the operator's own home channel (cron/scheduler.py).
    deliver: [...new Set(targets.map((target) => target.replace(/:.*/s, '').trim()))].join() || 'local',
    script: typeof job.script === 'string' && job.script.replace(ABSOLUTE_SCRIPTS_FOLDER, ''),
    repeat: valueAt(job.repeat, 'times') && rest.repeat,
    no_agent: job.no_agent || null,
  })
    .filter(([key, value]) => (key === 'script' ? value : listOf(value).length > 0 && value !== null && value !== ''))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return { id, name: wholeWords(name, job.prompt) || id, ...Object.fromEntries(fields), enabled: false };
}

/**
 * Removes a word that was cut in half at the end of a job's name. Hermes names a job after the first 50 characters of
 * its prompt (cron/jobs.py), and the scrub would not recognise half of a password.
 */
function wholeWords(name: unknown, prompt: unknown): unknown {
  if (typeof name !== 'string' || typeof prompt !== 'string' || [...name].length !== 50) return name;
  const isCut = prompt.startsWith(name) && /\S/.test(prompt.charAt(name.length));
  return isCut ? name.replace(/[!-~]+$/, '').trim() : name;
}

export interface ChosenJobs {
  jobs: Job[];
  leftOut: LeftOut[];
  findings: RawFinding[];
}

const UNREADABLE = {
  message: "the profile's file is not a JSON list of jobs, so no job was copied",
  hint: 'Correct the file in the profile, then run `pack sync`.',
};

/** Chooses the jobs to copy. A job is left out if it runs only once, or needs one of the skills in `missing`. */
export function chooseJobs({ tree }: Profile, missing: readonly ProfileSkill[]): ChosenJobs {
  const all = jobsIn(tree.get(JOBS)?.bytes);
  const names = new Set(missing.flatMap(({ name, folder }) => [name, posix.basename(folder)]));
  const reasonFor = (job: Job): string | undefined => {
    if (valueAt(job.schedule, 'kind') === 'once') return 'a job that runs only once';
    const needsSkill = skillsOf(job).some((skill) => names.has(posix.basename(String(skill))));
    return needsSkill ? 'a job whose skill was not chosen' : undefined;
  };
  const leftOut = (all ?? []).flatMap((job) => {
    const [path, reason] = [`${JOBS}#${idOf(job)}`, reasonFor(job)];
    if (reason) return { path, reason };
    return job.workdir ? { path: `${path}: workdir`, reason: 'a folder on your machine' } : [];
  });
  return {
    jobs: (all ?? []).filter((job) => !reasonFor(job)).map(portableJob),
    leftOut,
    findings: all ? [] : [finding('source/profile-config', JOBS, UNREADABLE)],
  };
}

/**
 * Finds the files in scripts/ that a job runs, or whose path appears in a job's prompt or in one of `texts`. The Python
 * modules that they import are included.
 */
export function namedScripts(tree: FileTree, jobs: readonly Job[], texts: readonly PackFile[]): PackFile[] {
  const prose = [...jobs.map(({ prompt }) => String(prompt)), ...texts.map(({ bytes }) => textOf(bytes))];
  const paths = new Set([
    ...jobs.map(({ script }) => posix.join('scripts', String(script ?? '').replaceAll('\\', '/'))),
    ...prose.flatMap((text) => text.match(/\bscripts\/[\w./-]*\w/g) ?? []),
  ]);
  const scripts = tree.under('scripts').filter(({ path }) => !unwantedPart(path));
  const needed = withModules(
    scripts.filter(({ path }) => paths.has(path)),
    scripts,
  );
  return scripts.filter((file) => needed.has(file));
}

/** Returns `scripts` and every Python module or package in `all` that they import, directly or indirectly. */
function withModules(scripts: readonly PackFile[], all: readonly PackFile[]): Set<PackFile> {
  const isPython = ({ path }: PackFile): boolean => path.endsWith('.py');
  const names = all.filter(isPython).flatMap((file) => lineage(file.path.slice(0, -3)).map((name) => ({ name, file })));
  const unimported = groupBy(names, ({ name }) => name);
  const needed = new Set(scripts);
  for (const script of needed) {
    for (const module of isPython(script) ? importsOf(textOf(script.bytes)) : []) {
      for (const name of [`${folderOf(script.path)}/${module}`, `scripts/${module}`]) {
        for (const { file } of unimported.get(name) ?? []) needed.add(file);
        unimported.delete(name);
      }
    }
  }
  return needed;
}

/** The top-level name of each module that the Python code imports, such as `os` for `import os.path`. */
function importsOf(code: string): string[] {
  const statements = code.matchAll(/^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))/gm);
  return [...statements].flatMap(
    ([, from, list = '']) => from ?? list.split(',').flatMap((each) => each.match(/\w+/) ?? []),
  );
}

/** Logs and databases that a hook may write next to its code while it runs. */
const HOOK_OUTPUT = /\.(?:log(?:\.\d+)?|jsonl|ndjson|db|sqlite3?)(?:-wal|-shm)?$/i;

/** The files of each hook, keyed by its folder. A hook is a folder with a HOOK.yaml (Hermes's gateway/hooks.py). */
export function hooksIn(tree: FileTree): Map<string, PackFile[]> {
  const files = tree.under('hooks').filter(({ path }) => !unwantedPart(path) && !HOOK_OUTPUT.test(path));
  const folders = groupBy(files, ({ path }) => path.split('/', 2).join('/'));
  return new Map([...folders].filter(([folder]) => tree.get(`${folder}/HOOK.yaml`)));
}
