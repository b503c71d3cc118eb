import { join } from 'node:path';
import { attempt } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { isUnderAny } from '../../core/paths.js';
import { LOCK_FILE, SHARED_SKILL_FILE, type SourceFolder } from '../../core/recipe.js';
import { withPlainNewlines } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { realPath } from '../../host/files.js';
import { sharedSkillsAmong } from '../../pack/open/places.js';
import { writableSourceFolders } from '../../vendor/operations/opened-pack.js';
import type { Profile } from '../profile/read-profile.js';
import { type FilePair, pairFiles, type SkillPair } from './pair-files.js';
import type { SyncRules } from './plan-sync.js';
import type { SyncProvenance } from './provenance.js';
import { type SyncState, shortDigest } from './state.js';

export interface SkillSides {
  ours: FileTree;
  /** The files that the pack ships, including pinned files that exist only in the vendor cache. */
  shipped: FileTree;
  sourceFolders: readonly SourceFolder[];
  provenance: SyncProvenance;
}

const COMES_WITH_TOOL = {
  message: "the profile's version differs, and was not copied because this skill comes with the tool",
  hint: 'To ship your version, take the skill out of `shared` in pack.yaml, and add it with --skill.',
};

/**
 * Pairs the files of the pack's own and shared skills with the profile's. A sync must not write to a pinned skill or to
 * one that comes with the tool, so an edit to one of those in the profile is only reported.
 */
export function pairSkillFiles(
  skills: readonly SkillPair[],
  { ours, shipped, sourceFolders, provenance }: SkillSides,
  { rewriter, state }: SyncRules,
): { pairs: FilePair[]; notes: RawFinding[] } {
  const writable = writableSourceFolders({ sourceFolders: [...sourceFolders], sample: false });
  const builtIn = sourceFolders.filter((sourceFolder) => !writable.includes(sourceFolder)).map(({ prefix }) => prefix);
  const shared = new Set(sharedSkillsAmong(sourceFolders).map(({ prefix }) => prefix));
  const recipes = new Set(
    [...shared].flatMap((prefix) => [`${prefix}/${SHARED_SKILL_FILE}`, `${prefix}/${LOCK_FILE}`]),
  );
  const isReadOnly = ({ path }: FilePair): boolean => isUnderAny(path, builtIn) || isUnderAny(path, provenance.pinned);
  const all = skills.flatMap((pair) => {
    const files = pairFiles(ours, pair, provenance.unmodified.includes(pair.folder) ? String : rewriter.path);
    if (shared.has(pair.folder)) followMove(state, pair, files);
    return files.filter(({ path }) => !recipes.has(path));
  });
  return {
    pairs: all.filter((pair) => !isReadOnly(pair)),
    notes: all
      .filter((pair) => isReadOnly(pair) && isEditedInProfile(pair, shipped.get(pair.path) ?? pair.ours, state))
      .map(({ path }) => finding('source/sync-not-copied', path, isUnderAny(path, builtIn) ? COMES_WITH_TOOL : {})),
  };
}

/**
 * Moves a skill's entries in the sync state to its new path. When a skill is moved out of the pack and shared, its path
 * loses the category: `skills/food/meals` becomes `skills/meals`.
 */
function followMove(state: SyncState, { skill, folder }: SkillPair, files: readonly FilePair[]): void {
  for (const { path } of files) {
    const earlier = skill.folder + path.slice(folder.length);
    const entry = state.get(earlier);
    if (!entry || state.get(path)) continue;
    state.set(earlier, undefined);
    state.set(path, entry);
  }
}

/** A profile that still has the version from before the pin was updated does not count as edited. */
function isEditedInProfile({ path, theirs }: FilePair, ours: PackFile | undefined, state: SyncState): boolean {
  if (!theirs) return false;
  const digest = shortDigest(theirs.bytes);
  if (state.get(path)?.profile === digest) return false;
  const plain = ({ bytes }: PackFile): string => withPlainNewlines(bytes.toString('latin1'));
  if (!ours || plain(ours) !== plain(theirs)) return true;
  state.set(path, { profile: digest, pack: shortDigest(ours.bytes) });
  return false;
}

/** The findings from reading the profile, except for links to a shared skill, where there is nothing to copy. */
export function profileFindings({ findings, folder }: Profile, sourceFolders: readonly SourceFolder[]): RawFinding[] {
  const shared = sharedSkillsAmong(sourceFolders).map(({ root }) => realPath(root));
  const isShared = ({ path }: RawFinding): boolean =>
    folder !== undefined && shared.includes(attempt(() => realPath(join(folder, path))) ?? '');
  return findings.filter((found) => found.code !== 'source/profile-not-read' || !isShared(found));
}
