import { comparePaths, folderOf, isUnder, lineage } from '../../core/paths.js';
import type { LeftOut } from '../../core/subject.js';
import { UNWANTED_REASONS, unwantedPart } from '../../core/unwanted.js';
import type { ProfileSkill } from '../../hermes/profile-skills.js';
import { isWorthSharing } from './choose-skills.js';
import { CONFIG, type Profile } from './read-profile.js';

const BUNDLED_REASON = 'bundled with Hermes, and unchanged';
const CATEGORY_REASON = 'bundled or unused category';

/** All of the profile that was not copied, by its outermost folder, each with its reason. */
export function leftBehind(profile: Profile, copied: ReadonlySet<string>, chosen: readonly ProfileSkill[]): LeftOut[] {
  const skipped = profile.skills.filter((skill) => !chosen.includes(skill));
  const reasons = new Map(skipped.map((skill) => [`${skill.folder}/`, skillReason(skill)]));
  const isSkipped = (folder: string): boolean => lineage(folder).some((above) => reasons.has(`${above}/`));
  const paths = [...profile.tree.files.map(({ path }) => path), ...profile.unopened];
  const others = paths.filter((path) => !copied.has(path) && path !== CONFIG && !isSkipped(folderOf(path)));
  return [...new Map([...reasons, ...others.map(outermost)])]
    .map(([path, reason]) => ({ path, reason }))
    .sort((a, b) => comparePaths(a.path, b.path));
}

function skillReason(skill: ProfileSkill): string {
  if (isWorthSharing(skill)) return 'not chosen';
  return skill.origin?.changed === false ? BUNDLED_REASON : 'bundled with Hermes; if you changed it, --skill takes it';
}

function outermost(path: string): [path: string, reason: string] {
  const unwanted = unwantedPart(path);
  if (unwanted) return [unwanted.path + (unwanted.path === path ? '' : '/'), UNWANTED_REASONS[unwanted.kind]];
  if (isUnder(path, 'skills'))
    return [path, path.endsWith('/DESCRIPTION.md') ? CATEGORY_REASON : 'not part of a skill'];
  const top = path.replace(/\/.*/, '/');
  return [top, top === 'cron/' ? 'jobs hold chat ids and run history' : 'not part of a pack'];
}
