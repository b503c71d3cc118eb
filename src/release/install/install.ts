import { resolve } from 'node:path';
import { PackError } from '../../core/errors.js';
import { finding } from '../../core/finding.js';
import { withFindings } from '../../core/outcome.js';
import { shellWord } from '../../core/text.js';
import { isProfileName } from '../../hermes/identity.check.js';
import { hermesRoot } from '../../host/environment.js';
import { kindOf } from '../../host/files.js';
import { isGatewayRunning } from '../../host/gateway.js';
import { step } from '../../host/run.js';
import { applyChanges, createFolder, editing, type FileChange, undoInterrupted } from '../../host/writer/writer.js';
import { redactor } from '../../scrub/redactor.js';
import { type Verification, verifyRelease } from '../verify/verify.js';
import { JOBS_PATH } from './payload.js';
import { planInstall } from './plan.js';
import { CONFLICT_CHOICES, type InstallOptions, type InstallResult } from './result.js';

/** Verifies a release, then installs it as a Hermes profile, or merges it into the profile that has an earlier one. */
export async function install(target: string, options: InstallOptions = {}): Promise<InstallResult> {
  if (!CONFLICT_CHOICES.includes(options.onConflict ?? 'stop'))
    throw new PackError('usage', `onConflict must be one of ${CONFLICT_CHOICES.join(', ')}`);
  const verification = await verifyRelease(target, options);
  if (!verification.result.ok) return { ...verification.result, plan: null, installed: false, originals: null };

  const root = resolve(hermesRoot(), 'profiles', profileName(options.name ?? verification.archive.name));
  const work = (): Promise<InstallResult> => planAndWrite(root, verification, options);
  if (kindOf(root) !== 'folder') return work();
  if (options.yes && !options.dryRun) return editing(root, work);
  // No lock is held while a person reads. The writer refuses a file that has changed since it was compared.
  await undoInterrupted(root);
  return work();
}

function profileName(typed: string): string {
  if (isProfileName(typed)) return typed.trim().toLowerCase();
  throw new PackError(
    'usage',
    `Hermes takes no profile named "${typed}"`,
    'Give --name up to 64 letters, digits, "-" and "_", and no word that Hermes reserves, such as "default".',
  );
}

async function planAndWrite(root: string, verified: Verification, options: InstallOptions): Promise<InstallResult> {
  await step('comparing with the profile');
  const { plan, writes, findings } = await planInstall(root, verified.archive, verified.result.archive.sha256, options);
  const result = { ...withFindings(verified.result, findings, options), plan, installed: false, originals: null };
  if (!result.ok) return result;
  if (writes.length === 0) return { ...result, installed: true };
  if (options.dryRun) return result;

  expectJobsAtRest(root, plan.profile, writes);
  if (!options.yes && !(await options.confirm?.(redactor().redact(result))))
    return withFindings(result, [finding('install/not-confirmed', '')]);
  expectJobsAtRest(root, plan.profile, writes);

  await step('writing the profile');
  if (kindOf(root) === 'folder') return { ...result, installed: true, originals: await applyChanges(root, writes) };
  await createFolder(root, writes);
  return { ...result, installed: true };
}

/** Hermes guards its jobs with flock(2), which Node cannot take. Without it, a job's run could be lost or repeated. */
function expectJobsAtRest(root: string, name: string, writes: readonly FileChange[]): void {
  if (!writes.some(({ path }) => path === JOBS_PATH) || !isGatewayRunning(root)) return;
  throw new PackError(
    'locked',
    `the gateway is running, and this release changes ${JOBS_PATH}, which the gateway also writes; nothing was changed`,
    `Run \`hermes -p ${shellWord(name)} gateway stop\`, install, then start it again.`,
  );
}
