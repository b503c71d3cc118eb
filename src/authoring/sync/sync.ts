import { finding } from '../../core/finding.js';
import { type CommonOptions, conclude, type Outcome } from '../../core/outcome.js';
import { isUnder } from '../../core/paths.js';
import { SYNC_FILE } from '../../core/recipe.js';
import { rememberSourceProfile } from '../../host/sync-memory.js';
import { applyChanges, editing } from '../../host/writer/writer.js';
import { judge } from '../../pack/checks.js';
import { locatePack, type PackLocation, refuseSample } from '../../pack/locate.js';
import { checkSyncState } from '../../pack/old-sync-state.js';
import { pathFrom, sharedSkillsAmong } from '../../pack/open/places.js';
import { openPack } from '../../pack/open/source.js';
import { redactor } from '../../scrub/redactor.js';
import { writableSourceFolders } from '../../vendor/operations/opened-pack.js';
import { type ShownChange, showChanges } from '../changes-view.js';
import { canBeRewritten } from '../fix/fix-file.js';
import { type Profile, readProfile } from '../profile/read-profile.js';
import { reviewCopy } from '../profile/review-copy.js';
import type { Drift } from './drift.js';
import type { SyncPlan } from './plan-sync.js';
import { prepareSync, type SyncChoices } from './prepare-sync.js';

export interface SyncOptions extends SyncChoices, CommonOptions {
  /** A Hermes profile: its name, its folder or its export. */
  from: string;
  dryRun?: boolean;
  privateFile?: string;
}

/** After a sync, the findings are those that a build would report. If the sync stopped, they say why. */
export interface SyncResult extends Outcome {
  status: 'updated' | 'up-to-date' | 'dry-run' | 'stopped';
  changes: ShownChange[];
  /** For each file that was edited on both sides, the change that taking the profile's version would make. */
  conflicts: ShownChange[];
  /** The files that were edited in the pack and stay as they are. */
  kept: string[];
  /** The shared skills that changed, each with its folder on disk. Other packs may ship them too. */
  shared: { path: string; folder: string }[];
  /** The profile's skills that are not in the pack. The `skill` option adds them. */
  available: string[];
  /** Settings and variables that differ between the pack and the profile. A sync only reports them. */
  drift: Drift[];
  /** The folder where copies of the replaced files were saved. */
  originals: string | null;
}

const NOTHING_DONE = {
  status: 'stopped',
  changes: [],
  conflicts: [],
  kept: [],
  shared: [],
  available: [],
  drift: [],
  originals: null,
} satisfies Partial<SyncResult>;

/** Brings a pack up to date with a Hermes profile. If any file has a conflict or a credential, nothing is written. */
export async function sync(pack: string, options: SyncOptions): Promise<SyncResult> {
  const location = locatePack(pack);
  refuseSample(location);
  const profile = await readProfile(options.from);
  const run = (): Promise<SyncResult> => syncPack(location, profile, options);
  return options.dryRun ? run() : editing(location.root, run);
}

async function syncPack(location: PackLocation, profile: Profile, options: SyncOptions): Promise<SyncResult> {
  const target = await openPack(location, { privateFile: options.privateFile, scrubbing: true });
  if (!target.source || !canBeRewritten(target)) return { ...judge(target, target.findings, {}), ...NOTHING_DONE };

  const { plan, rules, available, drift, notes } = await prepareSync(target, target.source, profile, options);
  const { credentials, state } = rules;
  const status = statusOf(plan, options);
  const shared = new Map(sharedSkillsAmong(target.source.sourceFolders).map(({ prefix, root }) => [prefix, root]));
  const isWritten = status !== 'stopped' && !options.dryRun;
  const changes = plan.changes.map((change) => ({ ...change, keepOriginal: true }));
  const originals = isWritten ? await applyChanges(target.root, [...changes, state.toChange()], shared) : null;
  if (isWritten && profile.folder)
    for (const { root } of writableSourceFolders(target.source)) rememberSourceProfile(root, profile.folder);
  const aboutState = isWritten
    ? state.notices()
    : state.isLocked
      ? [finding('source/sync-key-missing', SYNC_FILE)]
      : [];
  const findings = [...notes, ...aboutState];
  const outcome =
    status === 'stopped' || status === 'dry-run'
      ? conclude([...plan.blockers, ...findings, ...checkSyncState(target.root)], options)
      : await reviewCopy(target.root, { ...options, credentials, findings });
  const isChanged = (folder: string): boolean => changes.some(({ path }) => isUnder(path, folder));
  return {
    ...outcome,
    status,
    changes: showChanges(plan.changes),
    conflicts: showChanges(plan.conflicts),
    kept: plan.kept,
    shared: [...shared].flatMap(([path, root]) =>
      isChanged(path) ? { path, folder: redactor().location(pathFrom('.', root)) } : [],
    ),
    available,
    drift,
    originals,
  };
}

function statusOf({ blockers, changes }: SyncPlan, { dryRun }: SyncOptions): SyncResult['status'] {
  if (blockers.length > 0) return 'stopped';
  if (changes.length === 0) return 'up-to-date';
  return dryRun ? 'dry-run' : 'updated';
}
