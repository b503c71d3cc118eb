import { discoverSkills, type Skill, skillFiles } from '../core/skills.js';
import type { Subject } from '../core/subject.js';
import { FileTree, type PackFile } from '../core/tree.js';
import { hasInstallerFiles } from './origins.js';

/** A key that may give a licence or an origin, or YAML that could spell one otherwise: an escape, a tag, an anchor or a `?`. */
const KEY_PART =
  /(?:licen|source|origin|upstream|[-_](?:from|on|repo))[\w-]{0,30}["']?\s*:|\\|![!<]|%TAG|&\S|(?<!\w)\?\s/i;

const found = new WeakMap<FileTree, WeakRef<Skill[]>>();

/** At least the skills that have a licence or an origin. Parsing all the others would take longer than the checks. */
export function statingSkills(subject: Subject): Skill[] {
  const skills = found.get(subject.tree)?.deref() ?? readStating(subject);
  found.set(subject.tree, new WeakRef(skills));
  return skills;
}

function readStating(subject: Subject): Skill[] {
  if (hasInstallerFiles(subject.tree) || hasInstallerFiles(subject.installerLocks ?? subject.tree))
    return discoverSkills(subject);
  const all = skillFiles(subject);
  const stating = all.filter(mayState);
  // The whole list is shared with the other checks, so it is the cheaper one unless few are needed.
  return discoverSkills(stating.length * 4 > all.length ? subject : { ...subject, tree: new FileTree(stating) });
}

function mayState({ bytes }: PackFile): boolean {
  const fence = bytes.indexOf('\n---\n');
  return KEY_PART.test(bytes.toString('latin1', 0, fence === -1 ? bytes.length : fence));
}
