import { resolve } from 'node:path';
import { attempt, PackError } from '../../core/errors.js';
import { finding } from '../../core/finding.js';
import { withFindings } from '../../core/outcome.js';
import { shellWord } from '../../core/text.js';
import { isProfileName } from '../../hermes/identity.check.js';
import { hermesRoot } from '../../host/environment.js';
import { kindOf } from '../../host/files.js';
import { isGatewayRunning } from '../../host/gateway.js';
import { step } from '../../host/run.js';
import { applyChanges, createFolder, editing, type FileChange, undoInterrupted } from '../../host/writer/writer.js';
import { urlIfBare } from '../../pack/remote/address.js';
import { redactor } from '../../scrub/redactor.js';
import { changeNoteOf } from '../installed/change-note.js';
import { type NextOrigin, nextOrigin } from '../installed/next-origin.js';
import { confirmedSigner, expectFingerprint, rememberedKeyProof } from '../installed/signer.js';
import type { Source } from '../installed/source.js';
import type { Signer } from '../signature.js';
import { type Verification, verifyRelease } from '../verify/verify.js';
import { clearDeletedMarker } from './deleted-marker.js';
import { JOBS_PATH } from './payload.js';
import { planInstall } from './plan.js';
import { readRecord } from './record.js';
import { CONFLICT_CHOICES, type InstallOptions, type InstallResult } from './result.js';

/** What `upgrade` and `install --from` know about a release before it is read. */
export interface Wanted {
  version?: string | null | undefined;
  /** The key that a lock file gives. */
  signer?: Signer | undefined;
  /**
   * The source for the profile to remember. It is needed because the target names one release, not where they come
   * from.
   */
  source?: Source | undefined;
}

const NO_PLAN = {
  plan: null,
  origin: null,
  earlierOrigin: null,
  changeNote: null,
  behaviourChanges: null,
  pluginsToEnable: [],
  installed: false,
  originals: null,
};

/** Verifies a release, then installs it as a Hermes profile, or merges it into the profile that has an earlier one. */
export function install(target: string, options: InstallOptions = {}): Promise<InstallResult> {
  return installRelease(urlIfBare(target), options, {});
}

/** Like `install`, but the release must also have the version and the signing key in `wanted`, if those are given. */
export async function installRelease(target: string, options: InstallOptions, wanted: Wanted): Promise<InstallResult> {
  expectValidOptions(options);
  let confirmed: Signer | undefined;
  const verified = await verifyRelease(target, options, async (archive) => {
    if (options.signers !== undefined) return [];
    const root = attempt(() => profileRoot(options.name ?? archive.name));
    const remembered = root === undefined ? undefined : readRecord(root)?.origin?.signer;
    confirmed = await confirmedSigner(archive, [remembered, wanted.signer], options.acceptKey);
    if (confirmed) return [{ basis: ['signature'], findings: [], signer: confirmed.name }];
    return remembered ? [await rememberedKeyProof(archive, remembered)] : [];
  });
  if (!verified.result.ok) return { ...verified.result, ...NO_PLAN };
  expectVersion(verified, wanted);

  const root = profileRoot(options.name ?? verified.archive.name);
  const work = async (): Promise<InstallResult> =>
    planAndWrite(root, verified, await nextOrigin(root, target, verified, { ...wanted, confirmed }, options), options);
  if (kindOf(root) !== 'folder') return work();
  if (options.yes && !options.dryRun) return editing(root, work);
  // Do not lock the profile while the operator reads the plan. If a file changes meanwhile, the writer refuses to write
  // it.
  await undoInterrupted(root);
  return work();
}

export function expectValidOptions({ onConflict = 'stop', acceptKey, acceptUnsigned }: InstallOptions): void {
  if (!CONFLICT_CHOICES.includes(onConflict))
    throw new PackError('usage', `onConflict must be one of ${CONFLICT_CHOICES.join(', ')}`);
  if (acceptKey !== undefined && acceptUnsigned)
    throw new PackError('usage', 'give --accept-key or --accept-unsigned, not both');
  expectFingerprint(acceptKey);
}

/**
 * A signature does not cover a tag or a file name, so someone could offer an old release under a new version's name.
 */
function expectVersion({ archive, result }: Verification, { version }: Wanted): void {
  if (version === undefined || version === (archive.manifest?.version ?? null)) return;
  const message = `${result.archive.path} should be version ${version}, but it holds ${result.version}`;
  throw new PackError('invalid-input', message, 'Tell its publisher. Nothing was changed.');
}

function profileRoot(typed: string): string {
  if (isProfileName(typed)) return resolve(hermesRoot(), 'profiles', typed.trim().toLowerCase());
  throw new PackError(
    'usage',
    `Hermes does not allow a profile named "${typed}"`,
    'Choose another name with --name. It may have up to 64 letters, digits, "-" and "_", and must not be a word that Hermes reserves, such as "default".',
  );
}

async function planAndWrite(
  root: string,
  verified: Verification,
  next: NextOrigin,
  options: InstallOptions,
): Promise<InstallResult> {
  const { archive, result: verdict } = verified;
  // Stop before merging an untrusted release, so that no hint about a conflict encourages the operator to go on.
  if (next.findings.length > 0) return { ...withFindings(verdict, next.findings), ...NO_PLAN };
  await step('comparing with the profile');
  const planned = await planInstall(root, archive, verdict.archive.sha256, { ...options, origin: next.origin });
  const { plan, writes, findings, behaviourChanges, pluginsToEnable } = planned;
  const result: InstallResult = {
    ...withFindings(verdict, findings, options),
    ...NO_PLAN,
    ...next.shown,
    plan: { ...plan, previous: next.canGoBack ? plan.previous : null },
    changeNote: ['upgrade', 'downgrade'].includes(plan.action) ? changeNoteOf(archive, options) : null,
    behaviourChanges,
    pluginsToEnable,
  };
  if (!result.ok) return result;
  if (options.dryRun) return { ...result, installed: writes.length === 0 };
  if (writes.length > 0 && !options.yes) {
    expectSafeToWriteJobs(root, plan.profile, writes);
    if (!(await options.confirm?.(redactor().redact(result))))
      return withFindings(result, [finding('install/not-confirmed', '')]);
  }
  expectSafeToWriteJobs(root, plan.profile, writes);
  return { ...result, installed: true, originals: await writeProfile(root, writes) };
}

/** Returns the folder with backup copies of the replaced files, if any were made. */
async function writeProfile(root: string, writes: readonly FileChange[]): Promise<string | null> {
  await step('writing the profile');
  const originals = kindOf(root) === 'folder' ? await applyChanges(root, writes) : await createFolder(root, writes);
  clearDeletedMarker(root);
  return originals ?? null;
}

/**
 * Refuses to change the cron jobs while the gateway runs. Hermes locks their file with flock(2) (cron/jobs.py), which
 * Node cannot do, and writing without the lock could make a job miss a run or run twice.
 */
function expectSafeToWriteJobs(root: string, name: string, writes: readonly FileChange[]): void {
  if (!writes.some(({ path }) => path === JOBS_PATH) || !isGatewayRunning(root)) return;
  throw new PackError(
    'locked',
    `the gateway is running, and this release changes ${JOBS_PATH}, which the gateway also writes; nothing was changed`,
    `Run \`hermes -p ${shellWord(name)} gateway stop\`, install, then start it again.`,
  );
}
