import { PackError } from '../../core/errors.js';
import { baseName, comparePaths, folderOf, isUnder, lineage } from '../../core/paths.js';
import type { VendorReference } from '../../core/recipe.js';
import type { LeftOut } from '../../core/subject.js';
import { didYouMean } from '../../core/suggest.js';
import { UNWANTED_REASONS, unwantedPart } from '../../core/unwanted.js';
import type { ProfileSkill, SkillOrigin } from '../../hermes/profile-skills.js';
import { HERMES_SOURCE } from '../../license/origins.js';
import { CONFIG, JOBS, type Profile } from './read-profile.js';

export const EDITED = 'edited for this agent';

/**
 * An unchanged bundled skill is not worth copying, because Hermes installs it in every profile (tools/skills_sync.py).
 */
export function isWorthSharing({ origin }: ProfileSkill): boolean {
  return !origin?.bundled || origin.changed === true;
}

/** The skills that `--skill` names, by name, folder or category. */
export function namedSkills(skills: readonly ProfileSkill[], names: readonly string[]): ProfileSkill[] {
  const isNamedBy = (typed: string, { name, folder }: ProfileSkill): boolean => {
    const path = `skills/${typed.replace(/^skills\/|\/$/g, '')}/`;
    return typed === name || typed === baseName(folder) || `${folder}/`.startsWith(path);
  };
  const unknown = names.find((typed) => !skills.some((skill) => isNamedBy(typed, skill)));
  if (unknown === undefined) return skills.filter((skill) => names.some((typed) => isNamedBy(typed, skill)));
  const known = skills.map(({ name }) => name);
  throw new PackError('usage', `the profile has no skill named "${unknown}"${didYouMean(unknown, known)}`);
}

/**
 * Starts a `vendor` entry for a third-party skill. It has no licence and no copyright holder, so it blocks the build
 * until the author has looked them up.
 */
export function provenanceStub(path: string, origin: SkillOrigin, edited: boolean): VendorReference {
  const source = origin.from === 'hermes' ? HERMES_SOURCE : origin.identifier;
  const isModified = edited || origin.changed !== false;
  return {
    path,
    type: 'record',
    ...(source !== undefined && { source }),
    ...(isModified && { modified: origin.changed === undefined ? 'may differ from upstream' : EDITED }),
  };
}

const BUNDLED_REASON = 'bundled with Hermes, and unchanged';
const CATEGORY_REASON = 'bundled or unused category';

/**
 * Lists everything in the profile that was not copied, with the reason. A folder that is left out whole is listed once.
 */
export function leftBehind(profile: Profile, copied: ReadonlySet<string>, chosen: readonly ProfileSkill[]): LeftOut[] {
  const skipped = profile.skills.filter((skill) => !chosen.includes(skill));
  const reasons = new Map(skipped.map((skill) => [`${skill.folder}/`, skillReason(skill)]));
  const isSkipped = (folder: string): boolean => lineage(folder).some((above) => reasons.has(`${above}/`));
  const paths = [...profile.tree.files.map(({ path }) => path), ...profile.unopened];
  const others = paths.filter(
    (path) => !copied.has(path) && path !== CONFIG && path !== JOBS && !isSkipped(folderOf(path)),
  );
  return [...new Map([...reasons, ...others.map(outermost)])]
    .map(([path, reason]) => ({ path, reason }))
    .sort((a, b) => comparePaths(a.path, b.path));
}

function skillReason(skill: ProfileSkill): string {
  if (isWorthSharing(skill)) return 'not chosen';
  return skill.origin?.changed === false
    ? BUNDLED_REASON
    : 'bundled with Hermes; if you changed it, add it with --skill';
}

/** The path to list for a file that was left out, which is its folder if all of that is left out, and the reason. */
function outermost(path: string): [path: string, reason: string] {
  const unwanted = unwantedPart(path);
  if (unwanted) return [unwanted.path + (unwanted.path === path ? '' : '/'), UNWANTED_REASONS[unwanted.kind]];
  if (isUnder(path, 'skills'))
    return [path, path.endsWith('/DESCRIPTION.md') ? CATEGORY_REASON : 'not part of a skill'];
  if (isUnder(path, 'scripts')) return [path, 'no job, hook or server names it'];
  if (isUnder(path, 'hooks')) return [path, "not a hook's code"];
  if (isUnder(path, 'cron')) return [path.replace(/^(cron\/[^/]+\/).*/, '$1'), UNWANTED_REASONS['runtime-state']];
  return [path.replace(/\/.*/, '/'), 'not part of a pack'];
}
