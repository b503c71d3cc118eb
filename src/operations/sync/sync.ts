import { conclude, type Outcome, type Strictness } from '../../model/outcome.js';
import { locatePack } from '../../source/locate.js';
import { writeSyncState } from '../../source/sync-state.js';
import { applyChanges, type ShownChange, showChange } from '../editing/file-changes.js';
import { refuseSample } from '../editing/writable-pack.js';
import { canBeRewritten } from '../fix/fix-rules.js';
import { openPack } from '../open-pack.js';
import { readProfile } from '../profile/read-profile.js';
import { reviewCopy } from '../profile/review-copy.js';
import type { SyncPlan } from './plan-sync.js';
import { prepareSync, type SyncChoices } from './prepare-sync.js';

export interface SyncOptions extends SyncChoices, Strictness {
  /** A Hermes profile: its name, its folder or its export. */
  from: string;
  dryRun?: boolean;
  privateFile?: string;
}

/** After a sync, the findings are what a build would report; after one that stopped, why it did. */
export interface SyncResult extends Outcome {
  status: 'updated' | 'up-to-date' | 'dry-run' | 'stopped';
  changes: ShownChange[];
  /** For each file edited on both sides, what taking the profile's would change. */
  conflicts: ShownChange[];
  /** Files edited in the pack, which stay as they are. */
  kept: string[];
  /** The profile's other skills, which `skill` can add. */
  available: string[];
  /** The folder that holds the replaced files as they were. */
  originals: string | null;
}

const NOTHING_DONE = {
  status: 'stopped',
  changes: [],
  conflicts: [],
  kept: [],
  available: [],
  originals: null,
} satisfies Partial<SyncResult>;

/** Brings a pack up to date with a Hermes profile. After one conflict or credential, no file is written. */
export async function sync(pack: string, options: SyncOptions): Promise<SyncResult> {
  const location = locatePack(pack);
  refuseSample(location);
  const profile = await readProfile(options.from);
  const target = await openPack(location, { privateFile: options.privateFile, scrubbing: true });
  if (!target.source || !canBeRewritten(target)) return { ...conclude(target.findings, target), ...NOTHING_DONE };

  const { plan, rules, available, notes } = prepareSync(target, target.source.recipe, profile, options);
  const { scanner, credentials } = rules;
  const status = statusOf(plan, options);
  const originals = status === 'updated' ? applyChanges(target.root, plan.changes) : null;
  if (status !== 'stopped' && !options.dryRun) writeSyncState(target.root, rules.state);
  const outcome =
    status === 'stopped' || status === 'dry-run'
      ? conclude([...plan.obstacles, ...notes], { mask: scanner.mask, strict: options.strict })
      : await reviewCopy(target.root, { ...options, credentials, findings: notes });
  return {
    ...outcome,
    status,
    changes: plan.changes.map((change) => showChange(change, scanner)),
    conflicts: plan.conflicts.map((change) => showChange(change, scanner)),
    kept: plan.kept.map(scanner.mask),
    available: available.map(scanner.mask),
    originals: originals && scanner.mask(originals),
  };
}

function statusOf({ obstacles, changes }: SyncPlan, { dryRun }: SyncOptions): SyncResult['status'] {
  if (obstacles.length > 0) return 'stopped';
  if (changes.length === 0) return 'up-to-date';
  return dryRun ? 'dry-run' : 'updated';
}
