import { posix } from 'node:path';
import { groupBy } from '../../core/groups.js';
import { folderOf, lineage } from '../../core/paths.js';
import { discoverSkills, filesBySkill, type Skill, SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import { isProfile, SETTINGS_PATHS } from '../settings-paths.js';
import { isGuidance } from '../skill/links.js';
import { type NamedPath, namedPaths, pathMarks } from './named-paths.js';

export const README = 'README.md';

export interface Document {
  path: string;
  text: string;
  skill?: Skill;
  /** Its words, once they are needed. */
  vocabulary?: Set<string>;
}

/** One path that a document names, and the places that it may mean. */
export interface Need {
  document: Document;
  mentions: NamedPath[];
  /** The mention that says most. */
  mention: NamedPath;
  places: string[];
}

export function rootDocuments(subject: Subject): Document[] {
  const paths = isProfile(subject) ? [SOUL_FILE, README, SETTINGS_PATHS.jobs, ...SETTINGS_PATHS.configs] : [];
  return paths.map((path) => {
    const text = subject.tree.text(path) ?? '';
    // The "n" of an escaped line break would join the path after it, and a comment needs nothing.
    const noise = path.endsWith('.json') ? /\\[nt"]/g : /(?<!\S)#.*/g;
    return { path, text: path.endsWith('.md') ? text : text.replace(noise, (found) => ' '.repeat(found.length)) };
  });
}

/** Each SKILL.md, and those of a skill's other guides that may name something omitted. */
export function skillDocuments(subject: Subject, omitted: readonly string[]): Document[] {
  const marks = pathMarks(omitted);
  const skills = discoverSkills(subject);
  const guides = (omitted.length > 0 ? filesBySkill(subject.tree, skills) : []).flatMap(({ skill, files }) =>
    files
      .filter(
        ({ path, bytes }) =>
          path !== skill.path && isGuidance(path, skill) && bytes.toString('latin1').search(marks) !== -1,
      )
      .map(({ path, bytes }) => ({ path, text: textOf(bytes), skill })),
  );
  return [...skills.map((skill) => ({ path: skill.path, text: skill.text, skill })), ...guides];
}

export function needsOf(document: Document, marks: RegExp): Need[] {
  const { path, text, skill } = document;
  const folders = [...new Set([folderOf(path), ...lineage(skill?.folder ?? ''), ''])];
  // A text that sets its own SKILL_ROOT may point it at a folder above.
  const own = skill && !/SKILL_\w{1,8}=/.test(text) ? [skill.folder] : folders;
  return [...groupBy(namedPaths(text, marks), ({ target }) => target)].flatMap(([target, mentions]) => {
    // A skill's links have a check of their own.
    if (skill && mentions.some(({ before }) => /\](?:\(|: )$/.test(before))) return [];
    const mention = mentions.find(({ anchor }) => anchor) ?? (mentions[0] as NamedPath);
    const starts = mention.anchor === 'profile' ? [''] : mention.anchor === 'skill' ? own : folders;
    return {
      document,
      mentions,
      mention,
      places: starts.map((folder) => posix.join(folder, target).replace(/\/$/, '')),
    };
  });
}
