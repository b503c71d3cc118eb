import { basename, join } from 'node:path';
import semverCompare from 'semver/functions/compare.js';
import { attempt, PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import type { FileTree } from '../../core/tree.js';
import { isLockOrTemporary } from '../../core/unwanted.js';
import { hermesRequirement, meetsRequirement } from '../../hermes/requirement.js';
import { kindOf, listFolder } from '../../host/files.js';
import { isGatewayRunning } from '../../host/gateway.js';
import { installedHermes } from '../../host/hermes-version.js';
import type { FileChange } from '../../host/writer/writer.js';
import { DISTRIBUTION_PATH } from '../../pack/assemble/distribution.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { redactor } from '../../scrub/redactor.js';
import { listingOf } from '../unpack/upgrade-plan.js';
import { isLeftoverOfDeletedProfile } from './deleted-marker.js';
import { type MergedConfig, mergeConfig } from './merge-config.js';
import { type MergedJobs, mergeJobs } from './merge-jobs.js';
import type { Origin } from './origin.js';
import { configOf, copiedFiles, type Earlier, JOBS_PATH, readEarlier } from './payload.js';
import { type PlannedFiles, planFiles, planNewFiles } from './plan-files.js';
import { pluginsToEnable } from './plugins.js';
import { type InstallRecord, keptArchive, nextRecord, readRecord, recordWrites } from './record.js';
import { checkReferences } from './references.js';
import type { InstallOptions, InstallPlan } from './result.js';
import { SAFEGUARDS } from './safeguards.js';
import { mergeVariables } from './variables.js';

export interface PlanOptions extends InstallOptions {
  /** The origin to save in the install record. Without it, the recorded origin stays. */
  origin?: Origin | undefined;
}

export interface Planned {
  plan: InstallPlan;
  writes: FileChange[];
  findings: RawFinding[];
  behaviourChanges: Earlier['behaviourChanges'];
  /** The release's plugins that do nothing until the operator enables them. */
  pluginsToEnable: string[];
}

/**
 * Plans every write that installs a release into the profile at `root`, by comparing the earlier release, the profile
 * and the new release. It writes nothing.
 */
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

  const requirement = hermesRequirement(archive);
  const shipped = copiedFiles(archive);
  const { files, config, jobs } = await mergeProfile(root, { stored, earlier, tree, shipped, requirement }, options);
  const variables = mergeVariables(root, earlier?.env, manifest?.env ?? []);
  const record: InstallRecord = {
    ...nextRecord(stored, name, { version: manifest?.version ?? null, sha256: digest }, options.origin),
    configVersion: config.since,
    sharedSafeguards: config.shared.length > 0 ? config.shared : undefined,
    operatorChanges: { files: files.recorded, settings: config.recorded, jobs: jobs.recorded },
  };

  const parts = [config, jobs, variables, files];
  const changes = parts.flatMap((part) => part.writes);
  const writes = [...changes, ...recordWrites(root, stored, record, archive, changes.length > 0)];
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
    ...unmetRequirement(requirement, options),
    ...checkReferences(root, shipped, { files: files.changes, config, jobs }),
  ];
  const behaviourChanges = earlier?.behaviourChanges ?? null;
  return { plan, writes, findings, behaviourChanges, pluginsToEnable: pluginsToEnable(shipped, config.after) };
}

interface Releases {
  stored: InstallRecord | undefined;
  earlier: Earlier | undefined;
  /** All the files of the new release. */
  tree: FileTree;
  /** The files of the new release that are copied into the profile as they are. */
  shipped: FileTree;
  requirement: string;
}

async function mergeProfile(
  root: string,
  { stored, earlier, tree, shipped, requirement }: Releases,
  options: InstallOptions,
): Promise<{ files: PlannedFiles; config: MergedConfig; jobs: MergedJobs }> {
  const own = (earlier && stored?.operatorChanges) ?? { files: [], settings: [], jobs: [] };
  // Hermes's installer renames .env.template (hermes_cli/profile_distribution.py), so the operator did not remove it.
  const earlierFiles = earlier?.files.filter(({ path }) => stored || path !== '.env.template');
  const files = earlierFiles
    ? planFiles(root, listingOf(earlierFiles), shipped, own.files, options)
    : planNewFiles(shipped);

  const hasPlugins = shipped.under('plugins').length > 0;
  const settings = { base: earlier?.config, next: configOf(tree)?.bytes, recorded: own.settings };
  const config = await mergeConfig(
    root,
    { ...settings, shared: sharedSafeguards(stored), since: stored?.configVersion, hasPlugins, requirement },
    options,
  );
  const jobLists = { base: earlier?.jobs, next: tree.get(JOBS_PATH)?.bytes, recorded: own.jobs };
  return { files, config, jobs: mergeJobs(root, { ...jobLists, ownProvider: config.ownProvider }, options) };
}

/** The safeguards whose owner is not known. That happens only if version 0.2.0 of this tool upgraded the profile. */
function sharedSafeguards(stored: InstallRecord | undefined): readonly string[] {
  return stored?.previous && !stored.operatorChanges ? SAFEGUARDS : (stored?.sharedSafeguards ?? []);
}

function expectSamePack(root: string, earlier: Earlier | undefined, name: string): void {
  const hint = 'Give --name to install under another name.';
  if (earlier && earlier.name !== name)
    throw new PackError('conflict', `the profile at ${root} holds another pack, ${earlier.name}`, hint);
  const isFree =
    kindOf(root) !== 'file' && (listFolder(root).every(isLockOrTemporary) || isLeftoverOfDeletedProfile(root));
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

function unmetRequirement(requirement: string, { anyHermes }: InstallOptions): RawFinding[] {
  const hermes = requirement === '' || anyHermes ? undefined : installedHermes();
  if (!hermes || meetsRequirement(hermes.version, requirement)) return [];
  const message = `the pack needs Hermes ${requirement}, but ${redactor().location(hermes.path)} holds ${hermes.version}`;
  return [finding('install/hermes-version', DISTRIBUTION_PATH, { message })];
}
