import { profileSkills } from '../../hermes/profile-skills.js';
import { PackError } from '../../model/errors.js';
import { finding, hasErrors, type RawFinding } from '../../model/finding.js';
import { conclude, type Outcome, type Strictness } from '../../model/outcome.js';
import { isUnder } from '../../model/paths.js';
import { RECIPE_FILE, type Recipe } from '../../model/recipe.js';
import type { FileTree } from '../../model/tree.js';
import { createRewriter } from '../../scrub/fix-rewrites.js';
import { createScanner } from '../../scrub/scanner.js';
import { locatePack } from '../../source/locate.js';
import { readSyncState, SyncState, writeSyncState } from '../../source/sync-state.js';
import { applyChanges, type FileChange, type ShownChange, showChange } from '../file-changes.js';
import { canBeRewritten } from '../fix/fix-rules.js';
import { openPack } from '../open-pack.js';
import { isWorthSharing, namedSkills } from '../profile/choose-skills.js';
import { withCredentials } from '../profile/import-file.js';
import { profileCredentials } from '../profile/profile-knowledge.js';
import { type Profile, readProfile, SOUL } from '../profile/read-profile.js';
import { reviewCopy } from '../profile/review-copy.js';
import type { Target } from '../target.js';
import { pathTest } from '../typed-path.js';
import { recipeAsTyped, refuseSample } from '../writable-pack.js';
import { type FilePair, pairFiles, pairSkills, readOurs, type SkillPair } from './pair-files.js';
import { planSync, type SyncPlan, type SyncRules } from './plan-sync.js';
import { type SyncProvenance, syncProvenance } from './sync-provenance.js';

export interface SyncOptions extends Strictness {
  /** A Hermes profile: its name, its folder or its export. */
  from: string;
  /** Skills of the profile to add to the pack. */
  skill?: string[];
  /** Files or folders for which the pack's version stands. */
  keep?: string[];
  /** Files or folders for which the profile's version stands. */
  take?: string[];
  /** Puts placeholders into what is copied, as `pack scrub --fix` does. */
  fix?: boolean;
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

/** All or nothing: one conflict or credential, and no file is written. */
export async function sync(pack: string, options: SyncOptions): Promise<SyncResult> {
  const location = locatePack(pack);
  refuseSample(location);
  const profile = await readProfile(options.from);
  const target = await openPack(location, { privateFile: options.privateFile, scrubbing: true });
  if (!target.source || !canBeRewritten(target)) return { ...conclude(target.findings, target), ...NOTHING_DONE };

  const { plan, rules, available, notes } = prepareSync(target, target.source.recipe, profile, options);
  const { scanner, credentials } = rules;
  const status = hasErrors(plan.obstacles)
    ? 'stopped'
    : plan.changes.length === 0
      ? 'up-to-date'
      : options.dryRun
        ? 'dry-run'
        : 'updated';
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

interface Preparation {
  plan: SyncPlan;
  rules: SyncRules;
  available: string[];
  notes: RawFinding[];
}

function prepareSync(target: Target, recipe: Recipe, profile: Profile, options: SyncOptions): Preparation {
  const ours = readOurs(target.root);
  const rewriter = createRewriter(target.rewrite);
  const skills = pairSkills(ours, profile.skills, namedSkills(profile.skills, options.skill ?? []), rewriter);
  const provenance = syncProvenance(recipe.vendor, skills);
  const credentials = profileCredentials(profile);
  const rules: SyncRules = {
    ...{ rewriter, credentials, waivers: target.waivers, strict: false, unmodified: provenance.unmodified },
    ...{ keep: options.keep ?? [], take: options.take ?? [], fix: options.fix === true },
    scanner: createScanner(withCredentials(target.context, credentials)),
    state: readSyncState(target.root) ?? new SyncState(),
    added: skills.filter(({ isNew }) => isNew).map(({ folder }) => folder),
  };
  const pairs = [
    ...soulPair(ours, profile, recipe),
    ...skills.flatMap((pair) => skillFiles(ours, pair, provenance, rules)),
  ];
  const readable = pairs.filter(({ path }) => !profile.findings.some((link) => pathTest(link.path, String)(path)));
  refuseUnknownChoices(readable, rules);
  const plan = planSync(readable, rules);
  const changes = [...plan.changes, ...recipeChange(target.root, provenance, skills, plan)];
  const paired = new Set(skills.map(({ skill }) => skill));
  const others = profile.skills.filter((skill) => isWorthSharing(skill) && !paired.has(skill));
  const available = others.filter(({ folder }) => target.tree.under(folder).length === 0).map(({ name }) => name);
  return {
    plan: { ...plan, changes },
    rules,
    available,
    notes: [...profile.findings, ...goneSkills(ours, skills, rules.state)],
  };
}

function soulPair(ours: FileTree, { tree }: Profile, recipe: Recipe): FilePair[] {
  const theirs = tree.get(SOUL);
  return theirs && tree.text(SOUL)?.trim() && !recipe.soul ? [{ path: SOUL, ours: ours.get(SOUL), theirs }] : [];
}

function skillFiles(
  ours: FileTree,
  pair: SkillPair,
  { pinned, unmodified }: SyncProvenance,
  { rewriter }: SyncRules,
): FilePair[] {
  const files = pairFiles(ours, pair, unmodified.includes(pair.folder) ? String : rewriter.path);
  return files.filter(({ path }) => !pinned.some((folder) => isUnder(path, folder)));
}

function refuseUnknownChoices(pairs: readonly FilePair[], { keep, take, scanner }: SyncRules): void {
  const paths = pairs.map(({ path }) => path);
  const unknown = [...keep, ...take].find((typed) => !paths.some(pathTest(typed, scanner.mask)));
  if (unknown === undefined) return;
  throw new PackError(
    `${scanner.mask(unknown)} is not among the files that are synced`,
    'Give its path within the pack.',
  );
}

function recipeChange(
  root: string,
  provenance: SyncProvenance,
  skills: readonly SkillPair[],
  { changes }: SyncPlan,
): FileChange[] {
  const before = recipeAsTyped(root);
  const after = provenance.recipeFor(
    before,
    skills.filter(({ folder }) => changes.some(({ path }) => isUnder(path, folder))),
  );
  return after === before ? [] : [{ path: RECIPE_FILE, before: Buffer.from(before), after: Buffer.from(after) }];
}

/** They stay: the wrong profile, given by mistake, must not empty a pack. */
function goneSkills(ours: FileTree, pairs: readonly SkillPair[], state: SyncState): RawFinding[] {
  const paired = new Set(pairs.map(({ folder }) => folder));
  return profileSkills(ours)
    .filter(({ folder }) => !paired.has(folder) && state.get(`${folder}/SKILL.md`))
    .map(({ folder }) => finding('source/sync-skill-gone', folder));
}
