import { basename, join } from 'node:path';
import semverCompare from 'semver/functions/compare.js';
import { attempt, PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf } from '../../core/paths.js';
import { SKILL_FILE, skillFiles } from '../../core/skills.js';
import { isWritersOwn } from '../../core/unwanted.js';
import { hermesRequirement, meetsRequirement } from '../../hermes/requirement.js';
import { kindOf, listFolder } from '../../host/files.js';
import { isGatewayRunning } from '../../host/gateway.js';
import { installedHermes } from '../../host/hermes-version.js';
import type { FileChange } from '../../host/writer/writer.js';
import { DISTRIBUTION_PATH } from '../../pack/assemble/distribution.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { redactor } from '../../scrub/redactor.js';
import { listingOf, readPresent } from '../unpack/upgrade-plan.js';
import { isLeftOfDeleted } from './deleted-marker.js';
import { mergeConfig } from './merge-config.js';
import { mergeFiles } from './merge-files.js';
import { type Job, mergeJobs, skillsOf } from './merge-jobs.js';
import type { Origin } from './origin.js';
import { configOf, copiedFiles, type Earlier, JOBS_PATH, readEarlier } from './payload.js';
import { type InstallRecord, keptArchive, nextRecord, readRecord, recordWrites } from './record.js';
import type { InstallOptions, InstallPlan, ProfileChange } from './result.js';
import { checkSkills } from './skills.js';
import { mergeVariables } from './variables.js';

export interface PlanOptions extends InstallOptions {
  /** Is written to the install record with everything else. Without it, the recorded origin stays. */
  origin?: Origin | undefined;
}

export interface Planned {
  plan: InstallPlan;
  writes: FileChange[];
  findings: RawFinding[];
  behaviourChanges: Earlier['behaviourChanges'];
}

/** Compares the earlier release, the profile and the new release. It writes nothing. */
export async function planInstall(
  root: string,
  archive: ArchiveTarget,
  digest: string,
  options: PlanOptions,
): Promise<Planned> {
  const { tree, manifest, name } = archive;
  const stored = readRecord(root);
  const earlier = await readEarlier(root, stored, archive, digest);
  expectSamePack(root, earlier, name);

  const shipped = copiedFiles(archive);
  // Hermes's installer moves this one, which is not the operator's doing.
  const earlierFiles = (earlier?.files ?? []).filter(({ path }) => stored || path !== '.env.template');
  const named = new Set([...earlierFiles, ...shipped.files].map(({ path }) => path));
  const present = earlier ? readPresent(root, named) : { files: new Map(), others: [], links: [] };
  const files = mergeFiles(listingOf(earlierFiles), present, shipped, options);
  const config = await mergeConfig(root, earlier?.config, configOf(tree)?.bytes, options);
  const jobs = mergeJobs(root, earlier?.jobs, tree.get(JOBS_PATH)?.bytes, options);
  const variables = mergeVariables(root, earlier?.env, manifest?.env ?? []);
  const record = nextRecord(stored, name, { version: manifest?.version ?? null, sha256: digest }, options.origin);

  const requirement = hermesRequirement(archive);

  const parts = [config, jobs, variables, files];
  const writes = [...parts.flatMap((part) => part.writes), ...recordWrites(root, stored, record, archive)];
  const plan: InstallPlan = {
    profile: basename(root),
    path: redactor().location(root),
    action: writes.length === 0 ? 'none' : actionFor(earlier, stored, record),
    from: earlier?.version ?? null,
    changes: parts.flatMap((part) => part.changes),
    variablesToSet: variables.variablesToSet,
    hermes: requirement || null,
    gatewayRunning: isGatewayRunning(root),
    previous: record.previous ? redactor().location(join(root, keptArchive(record.previous))) : null,
  };
  const findings = [
    ...parts.flatMap((part) => part.findings),
    ...(earlier ? checkSkills(root, earlierFiles, shipped, files.writes) : []),
    ...unmetRequirement(requirement, options),
    ...strandedJobs(jobs.jobs, files.changes, archive),
  ];
  return { plan, writes, findings, behaviourChanges: earlier?.behaviourChanges ?? null };
}

function expectSamePack(root: string, earlier: Earlier | undefined, name: string): void {
  const hint = 'Give --name to install under another name.';
  if (earlier && earlier.name !== name)
    throw new PackError('conflict', `the profile at ${root} holds another pack, ${earlier.name}`, hint);
  const isFree = kindOf(root) !== 'file' && (listFolder(root).every(isWritersOwn) || isLeftOfDeleted(root));
  if (!earlier && !isFree)
    throw new PackError('conflict', `${root} exists, and has no manifest to tell a pack's files from yours`, hint);
}

function actionFor(
  earlier: Earlier | undefined,
  stored: InstallRecord | undefined,
  { current }: InstallRecord,
): InstallPlan['action'] {
  if (!earlier) return 'install';
  if (!stored) return 'take-over';
  const order = attempt(() => semverCompare(current.version ?? '', earlier.version ?? '')) ?? 0;
  return order === 0 ? 'reinstall' : order > 0 ? 'upgrade' : 'downgrade';
}

function skillName(path: string): string | undefined {
  return path.startsWith('skills/') && baseName(path) === SKILL_FILE ? baseName(folderOf(path)) : undefined;
}

function paths(changes: readonly ProfileChange[], wanted: ProfileChange['action']): string[] {
  return changes.filter(({ action }) => action === wanted).map(({ name }) => name);
}

function unmetRequirement(requirement: string, { anyHermes }: InstallOptions): RawFinding[] {
  const hermes = requirement === '' || anyHermes ? undefined : installedHermes();
  if (!hermes || meetsRequirement(hermes.version, requirement)) return [];
  const message = `the pack needs Hermes ${requirement}, but ${redactor().location(hermes.path)} holds ${hermes.version}`;
  return [finding('install/hermes-version', DISTRIBUTION_PATH, { message })];
}

function strandedJobs(jobs: readonly Job[], changes: readonly ProfileChange[], next: ArchiveTarget): RawFinding[] {
  const gone = new Set(paths(changes, 'remove').map((path) => skillName(path) ?? path));
  for (const { path } of skillFiles(next)) gone.delete(skillName(path) ?? path);
  return jobs.flatMap((job) =>
    [...skillsOf(job).map((skill) => baseName(String(skill))), `scripts/${job.script}`]
      .filter((needed) => gone.has(needed))
      .map((needed) => {
        const message = `job "${job.name ?? job.id}" uses ${needed}, which the release withdraws`;
        return finding('install/job-needs-withdrawn', JOBS_PATH, { message });
      }),
  );
}
