import { isExample, isTemplate } from '../core/file-roles.js';
import { intendedFrontMatter } from '../core/front-matter.js';
import { memoizedBriefly } from '../core/memoized.js';
import { baseName } from '../core/paths.js';
import { discoverSkills, SKILL_FILE, type Skill, skillFiles } from '../core/skills.js';
import type { Subject } from '../core/subject.js';
import { asUtf8 } from '../core/text.js';
import { FileTree, type PackFile } from '../core/tree.js';
import { hasInstallerFiles } from './origins.js';

/** Matches a key that may give a licence or an origin. It starts at the colon, which is quick to find. */
const KEY_END = /:(?<=(?:licen|source|origin|upstream|from|[-_](?:on|repo))[\w-]{0,30}["']?\s*:)/i;
/** YAML syntax that could hide such a key: an escape, a tag, an anchor or a `?`. */
const MAY_HIDE_KEY = /\\|![!<]|%TAG|&\S|\?(?<!\w\?)\s/i;

interface Stating {
  /** Every skill that has a licence or an origin, and possibly others. */
  skills: Skill[];
  /**
   * The SKILL.md files with such a key that Hermes would not load. They still ship, so their terms count. Templates and
   * examples are left out.
   */
  hidden: PackFile[];
}

/**
 * Finds the skills whose front matter may give a licence or an origin. Parsing every skill would take longer than the
 * licence checks themselves.
 */
export const statingSkills: (subject: Subject) => Stating = memoizedBriefly(readStating, ({ tree }) => tree);

function readStating(subject: Subject): Stating {
  const { tree, installerLocks = tree } = subject;
  const all = new Set(skillFiles(subject));
  const files = tree.files.filter((file) => (all.has(file) || isHiddenSkill(file.path)) && mayState(file));
  const stating = files.filter((file) => all.has(file));
  // The list of all skills is cached for the other checks, so using it is cheaper unless we need only a few.
  const needsAll = stating.length * 4 > all.size || hasInstallerFiles(tree) || hasInstallerFiles(installerLocks);
  return {
    skills: discoverSkills(needsAll ? subject : { ...subject, tree: new FileTree(stating) }),
    hidden: files.filter((file) => !all.has(file)),
  };
}

function isHiddenSkill(path: string): boolean {
  return path.endsWith(SKILL_FILE) && baseName(path) === SKILL_FILE && !isTemplate(path) && !isExample(path);
}

function mayState(file: PackFile): boolean {
  const text = intendedFrontMatter(asUtf8(file.bytes)).toString('latin1');
  return KEY_END.test(text) || MAY_HIDE_KEY.test(text);
}
