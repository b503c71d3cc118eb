import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { lineage } from '../../core/paths.js';
import type { Recipe } from '../../core/recipe.js';
import { textOf } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { profileSkills } from '../../hermes/profile-skills.js';
import { SETTINGS_PATHS } from '../../hermes/settings-paths.js';
import type { FileChange } from '../../host/writer/writer.js';
import type { PackSource, Target } from '../../pack/open/open.js';
import { sharedSkillsAmong } from '../../pack/open/places.js';
import { pathInPack, pathTest } from '../../pack/typed-path.js';
import { type ScrubContext, withCredentials } from '../../scrub/context.js';
import { createScanner } from '../../scrub/scanner.js';
import { type FixTools, isEditableText } from '../fix/fix-file.js';
import { planFixAcrossFiles } from '../fix/plan-fix.js';
import { createRewriter } from '../fix/rewrites.js';
import { isWorthSharing, namedSkills } from '../profile/choose-skills.js';
import { TEMPLATE_PATH } from '../profile/config-template.js';
import { copySettings } from '../profile/copy-settings.js';
import { profileCredentials, recoverySecrets } from '../profile/profile-knowledge.js';
import { type Profile, SOUL } from '../profile/read-profile.js';
import { type Drift, driftedSettings, driftedVariables, newVariables } from './drift.js';
import { entriesOf, joinEntries, LIST_FILES } from './entries.js';
import { pairAutomation, type Sides } from './pair-automation.js';
import { type FilePair, pairSkills, readOurs, type SkillPair } from './pair-files.js';
import { isNamedIn, planSync, type SyncPlan, type SyncRules } from './plan-sync.js';
import { syncProvenance } from './provenance.js';
import { pairSkillFiles, profileFindings } from './skill-files.js';
import { openSyncState, type SyncState, shortDigest } from './state.js';

export interface SyncChoices {
  /** Skills of the profile to add to the pack. */
  skill?: string[];
  /** Files or folders for which the pack's version is kept. */
  keep?: string[];
  /** Files or folders for which the profile's version is taken. */
  take?: string[];
  /** Puts placeholders into what is copied, as `pack scrub --fix` does. */
  fix?: boolean;
}

export interface Preparation {
  plan: SyncPlan;
  rules: SyncRules;
  /** The names of the profile's skills that --skill could add. */
  available: string[];
  /** Differences in settings and variables, which a sync reports but does not change. */
  drift: Drift[];
  notes: RawFinding[];
}

/**
 * Works out everything that `pack sync` would change or report, without writing anything. It pairs each of the pack's
 * files (`ours`) with the Hermes profile's version (`theirs`), and plans what to do with each pair.
 */
export async function prepareSync(
  target: Target,
  { recipe, sourceFolders }: PackSource,
  profile: Profile,
  options: SyncChoices,
): Promise<Preparation> {
  const { skill: names = [], fix = false } = options;
  const inPack = (paths: readonly string[] = []): string[] => paths.map((path) => pathInPack(target.root, path));
  const ours = readOurs(target.root, sharedSkillsAmong(sourceFolders), target.tree);
  const rewriter = createRewriter(target.rewrite);
  const skills = pairSkills(ours, profile.skills, namedSkills(profile.skills, names), rewriter);
  const provenance = syncProvenance(sourceFolders, skills);
  const credentials = await profileCredentials(profile);
  const context = withCredentials(target.context, credentials);
  const baseRules: SyncRules = {
    ...{ rewriter, credentials, keep: inPack(options.keep), take: inPack(options.take), fix, strict: false },
    waivers: target.waivers,
    unmodified: provenance.unmodified,
    scanner: createScanner(context),
    state: openSyncState(target.root, recoverySecrets(profile)),
    added: skills.filter(({ isNew }) => isNew).map(({ folder }) => folder),
  };
  const available = availableSkills(profile, skills, target);
  const configPath = SETTINGS_PATHS.configs.find((path) => ours.get(path)) ?? TEMPLATE_PATH;
  const settings = copySettings(profile, baseRules.scanner, ours.text(configPath));
  const sides: Sides = { ours, profile, configPath, settings, missing: available };
  const automation = pairAutomation(sides, baseRules);
  const skillFiles = pairSkillFiles(skills, { ours, shipped: target.tree, sourceFolders, provenance }, baseRules);
  const pairs = [...soulPair(ours, profile, recipe), ...skillFiles.pairs, ...automation.pairs];
  const rules = { ...baseRules, ...planPlaceholders(pairs, ours, context, baseRules) };
  const plan = planSync(syncable(pairs, profile, rules), rules);
  const files = await joinEntries(plan.changes, (path) => ours.get(path)?.bytes);
  const env = newVariables(sides, recipe.env, files.find(({ path }) => path === configPath)?.after);
  const changedFolders = new Set(plan.changes.flatMap(({ path }) => lineage(path)));
  const changedSkills = skills.filter(({ folder }) => changedFolders.has(folder));
  const changes = [...files, ...provenance.recipeChanges(changedSkills, env)];
  return {
    plan: { ...plan, changes },
    rules,
    available: available.map(({ name }) => name),
    drift: [
      ...driftedSettings(sides, rules),
      ...driftedVariables(sides, [...recipe.env, ...env], filesAfter(ours, files), rules),
    ],
    notes: [
      ...profileFindings(profile, sourceFolders),
      ...settings.findings,
      ...automation.notes,
      ...skillFiles.notes,
      ...goneSkills(
        ours,
        [...skills.map(({ folder }) => folder), ...sourceFolders.map(({ prefix }) => prefix)],
        rules.state,
      ),
    ],
  };
}

function filesAfter(ours: FileTree, changes: readonly FileChange[]): PackFile[] {
  const changed = new Set(changes.map(({ path }) => path));
  const written = changes.flatMap(({ path, after }) => (after ? { path, bytes: after, executable: false } : []));
  return [...ours.files.filter(({ path }) => !changed.has(path)), ...written];
}

/** Plans the placeholders for all files together, so that a value found in one file is also replaced in the others. */
function planPlaceholders(
  pairs: readonly FilePair[],
  ours: FileTree,
  context: ScrubContext,
  rules: SyncRules,
): Partial<FixTools> {
  const { fix, state, rewriter, waivers } = rules;
  const toFix = pairs.filter(({ path }) => fix || state.get(path)?.fixed);
  if (toFix.length === 0) return {};
  const changed = new Set(
    toFix.flatMap(({ path, theirs, digest }) =>
      state.get(path)?.profile === (digest ?? shortDigest(theirs?.bytes)) ? [] : path,
    ),
  );
  // Unchanged files come first, because they show most reliably which placeholder each value got earlier.
  const ordered = toFix.toSorted((a, b) => Number(changed.has(a.path)) - Number(changed.has(b.path)));
  const copied = new Set(ordered.flatMap(({ path, theirs }) => (theirs ? { ...theirs, path } : [])));
  const filesAndEntries = ours.files.flatMap((file) =>
    LIST_FILES.includes(file.path) ? (entriesOf(file.path, file.bytes) ?? []) : file,
  );
  const edited = filesAndEntries.filter(({ path, bytes }) => state.get(path)?.pack !== shortDigest(bytes));
  const scope = { files: [...copied, ...edited], context, rewriter };
  const inPack = new Map(
    filesAndEntries.flatMap(({ path, bytes }) => (isEditableText(bytes) ? [[path, textOf(bytes)]] : [])),
  );
  const reserved = [...inPack].flatMap(([path, text]) => (changed.has(path) ? [] : text));
  const isEditable = (file: PackFile): boolean => copied.has(file);
  return planFixAcrossFiles([scope], { waivers, strict: false, isEditable, inPack, reserved }).tools[0] ?? {};
}

function soulPair(ours: FileTree, { tree }: Profile, recipe: Recipe): FilePair[] {
  const theirs = tree.get(SOUL);
  return theirs && tree.text(SOUL)?.trim() && !recipe.soul ? [{ path: SOUL, ours: ours.get(SOUL), theirs }] : [];
}

/**
 * Drops the pairs whose file in the profile could not be read, such as a symbolic link, since they would look deleted.
 * It also refuses a --keep or --take path that matches no pair.
 */
function syncable(pairs: readonly FilePair[], { findings }: Profile, { keep, take }: SyncRules): FilePair[] {
  const unread = findings.filter(({ code }) => code === 'source/profile-not-read').map(({ path }) => pathTest(path));
  const readable = pairs.filter(({ path }) => !unread.some((covers) => covers(path)));
  const paths = readable.map(({ path }) => path);
  const unknown = [...keep, ...take].find((typed) => !paths.some((path) => isNamedIn([typed], path)));
  if (unknown === undefined) return readable;
  throw new PackError('usage', `${unknown} is not among the files that are synced`, 'Give its path within the pack.');
}

/**
 * The profile's skills that --skill could add. A skill is not offered if the pack already gets that folder in another
 * way, such as from the vendor cache.
 */
function availableSkills({ skills }: Profile, pairs: readonly SkillPair[], { tree }: Target): Profile['skills'] {
  const paired = new Set(pairs.map(({ skill }) => skill));
  return skills.filter((skill) => isWorthSharing(skill) && !paired.has(skill) && tree.under(skill.folder).length === 0);
}

/**
 * Reports the skills that the profile no longer has. They stay, so that naming the wrong profile cannot empty a pack.
 */
function goneSkills(ours: FileTree, pairedOrShared: readonly string[], state: SyncState): RawFinding[] {
  const paired = new Set(pairedOrShared);
  return profileSkills(ours)
    .filter(({ folder }) => !paired.has(folder) && state.get(`${folder}/SKILL.md`))
    .map(({ folder }) => finding('source/sync-skill-gone', folder));
}
