import { findFrontMatter, readFrontMatter } from '../../core/front-matter.js';
import { baseName, folderOf } from '../../core/paths.js';
import { SKILL_FILE } from '../../core/skills.js';
import { isNotReliedOn, rootedPaths, SKILL_DIR, skillPrefix } from '../../hermes/running/rooted-paths.js';
import { applyEdits, type Range } from './edits.js';

/**
 * Whether a login is a placeholder: one that a fix writes, such as `user2`, or an author's, such as `$USER` or `<you>`.
 */
export function isPlaceholderLogin(login: string): boolean {
  return /^(?:user|redacted)\d*$|^[$<{]/i.test(login);
}

/**
 * Replaces these ranges of a SKILL.md with ${HERMES_SKILL_DIR}. Hermes substitutes it in the text that it shows the agent
 * (agent/skill_preprocessing.py), but not in the values that it reads from the front matter.
 */
export function withSkillDir(text: string, ranges: readonly Range[]): string {
  const body = findFrontMatter(text.replace(/^\ufeff/, ''))?.bodyOffset ?? 0;
  const inBody = ranges.filter(({ start }) => start >= body);
  return applyEdits(
    text,
    inBody.map((range) => ({ ...range, text: SKILL_DIR })),
  );
}

/**
 * A home path no longer works once its login is a placeholder. If the path leads to the skill's own folder, this makes
 * it work again by starting it with ${HERMES_SKILL_DIR}.
 */
export function withoutOwnHomePaths(path: string, text: string): string {
  if (baseName(path) !== SKILL_FILE) return text;
  const names = [baseName(folderOf(path)), readFrontMatter(text, { lastKeyWins: true }).data?.name];
  const ranges = rootedPaths(text).flatMap((typed) => {
    const { kind, name, root, rest, start } = typed;
    const prefix = skillPrefix(rest, (folder) => names.includes(folder));
    const isBroken = kind !== 'variable' && name !== undefined && isPlaceholderLogin(name);
    if (!isBroken || !prefix?.startsWith('/') || isNotReliedOn(typed)) return [];
    return { start, end: start + root.length + prefix.length };
  });
  return withSkillDir(text, ranges);
}
