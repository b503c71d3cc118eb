import { finding, type RawFinding } from '../../core/finding.js';
import { valueAt } from '../../core/shape.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { idOf } from '../../release/install/jobs.js';
import { applyEdits } from '../fix/edits.js';
import { chooseJobs, hooksIn, jobsFile, jobsIn, namedScripts } from '../profile/automation.js';
import type { CopiedSettings } from '../profile/copy-settings.js';
import { JOBS, type Profile } from '../profile/read-profile.js';
import { entriesOf, fileOf, keyOf } from './entries.js';
import { type FilePair, pairFiles } from './pair-files.js';
import { isNamedIn, type SyncRules } from './plan-sync.js';
import { SERVERS_SYNCED } from './state.js';

/** The two sides of a sync. Throughout this folder, "ours" is the pack and "theirs" is the profile. */
export interface Sides {
  ours: FileTree;
  /** The path of the pack's config or config template. The file may not exist yet. */
  configPath: string;
  profile: Profile;
  settings: CopiedSettings;
  /** The profile's skills that the pack lacks. */
  missing: Profile['skills'];
}

const HOOK_GONE = { message: 'the profile no longer has this hook, and the pack keeps it' };

/** Matches the pack's jobs, MCP servers, hooks and scripts with those of the profile. */
export function pairAutomation(sides: Sides, rules: SyncRules): { pairs: FilePair[]; notes: RawFinding[] } {
  const { ours, profile } = sides;
  const { pairs: jobs, findings } = pairJobs(sides, rules);
  const hooks = hooksIn(profile.tree);
  const pairs = [...jobs, ...pairServers(sides, rules), ...[...hooks].flatMap((hook) => pairHook(ours, hook, rules))];
  const paired = new Set(pairs.map(({ path }) => path));
  const gone = [...hooksIn(ours).keys()].filter(
    (folder) => !paired.has(`${folder}/HOOK.yaml`) && rules.state.get(`${folder}/HOOK.yaml`),
  );
  return {
    pairs: [...pairs, ...pairScripts(sides, pairs, rules)],
    notes: [...findings, ...gone.map((folder) => finding('source/sync-skill-gone', folder, HOOK_GONE))],
  };
}

/**
 * Whether the author deleted this from the pack: the pack lacks it, and either it was synced before or the pack's side
 * wins by default. If so, it stays out, and so do the scripts that only it uses.
 */
function wasDeletedFromPack({ path, ours, fallback }: FilePair, { state, take }: SyncRules): boolean {
  return !ours && (state.get(path) !== undefined || fallback === 'keep') && !isNamedIn(take, path);
}

/**
 * Pairs the jobs or MCP servers in one file, each as if it were a file of its own named `file#key`. Returns no pairs if
 * the pack's file does not parse. The pack's own checks report that fault.
 */
function pairEntries(ours: FileTree, file: string, theirs: readonly PackFile[], { rewriter }: SyncRules): FilePair[] {
  const entries = entriesOf(file, ours.get(file)?.bytes);
  if (!entries) return [];
  const pairs = new Map<string, FilePair>(
    entries.map((entry) => [entry.path, { path: entry.path, ours: entry, theirs: undefined }]),
  );
  for (const entry of theirs) {
    const key = keyOf(entry.path);
    const path = `${file}#${pairs.has(`${file}#${key}`) ? key : applyEdits(key, rewriter.edits(key))}`;
    pairs.set(path, { path, ours: pairs.get(path)?.ours, theirs: entry });
  }
  return [...pairs.values()];
}

function pairJobs({ ours, profile, missing }: Sides, rules: SyncRules): { pairs: FilePair[]; findings: RawFinding[] } {
  const { jobs, findings } = chooseJobs(profile, []);
  if (!profile.tree.get(JOBS) || findings.length > 0) return { pairs: [], findings };
  const idsWithSkillsInPack = new Set(chooseJobs(profile, missing).jobs.map(idOf));
  // Hermes deletes a job once it has run the set number of times (cron/jobs.py). The pack keeps such a job.
  const hasRunLimit = ({ bytes }: PackFile): boolean => Boolean(valueAt(JSON.parse(String(bytes)), 'repeat', 'times'));
  const pairs = pairEntries(ours, JOBS, entriesOf(JOBS, jobsFile(jobs).bytes) ?? [], rules).filter((pair) =>
    pair.ours ? pair.theirs || !hasRunLimit(pair.ours) : idsWithSkillsInPack.has(keyOf(pair.theirs?.path ?? '')),
  );
  return { pairs, findings };
}

function pairServers({ ours, configPath, settings }: Sides, rules: SyncRules): FilePair[] {
  if (!settings.template) return [];
  // If no earlier sync has recorded the servers, a difference is assumed to be the author's edit of the template.
  const isFirst = ours.get(configPath) !== undefined && !rules.state.get(SERVERS_SYNCED.path);
  rules.state.set(SERVERS_SYNCED.path, SERVERS_SYNCED.entry);
  const theirs = entriesOf(settings.template.path, settings.template.bytes) ?? [];
  return pairEntries(ours, configPath, theirs, rules).map((pair) => ({
    ...pair,
    digest: pair.theirs && settings.serverDigests.get(pair.theirs.path),
    ...(isFirst && { fallback: 'keep' }),
  }));
}

function pairHook(ours: FileTree, [from, files]: [string, PackFile[]], rules: SyncRules): FilePair[] {
  const folder = ours.under(from).length > 0 ? from : rules.rewriter.path(from);
  const path = `${folder}/HOOK.yaml`;
  if (wasDeletedFromPack({ path, ours: ours.get(path), theirs: undefined }, rules)) return [];
  return pairFiles(ours, { skill: { folder: from, files }, folder }, rules.rewriter.path);
}

/** Pairs the scripts that a synced job, hook or server refers to, and the scripts that were synced before. */
function pairScripts({ ours, profile }: Sides, others: readonly FilePair[], rules: SyncRules): FilePair[] {
  const referrers = others.flatMap((pair) => (pair.theirs && !wasDeletedFromPack(pair, rules) ? pair.theirs : []));
  const jobs = referrers.flatMap(
    ({ path, bytes }) => (fileOf(path) === JOBS && jobsIn(Buffer.from(`[${bytes}]`))) || [],
  );
  const named = new Set(namedScripts(profile.tree, jobs, referrers));
  const files = profile.tree.under('scripts');
  if (files.length === 0 && !profile.tree.get(JOBS)) return [];
  const pairs = pairFiles(ours, { skill: { folder: 'scripts', files }, folder: 'scripts' }, rules.rewriter.path);
  return pairs.filter(({ path, ours, theirs }) => (theirs && named.has(theirs)) || (ours && rules.state.get(path)));
}
