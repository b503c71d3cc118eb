import { posix } from 'node:path';
import { groupBy } from '../../core/groups.js';
import { Literals } from '../../core/literals.js';
import { folderOf, lineage } from '../../core/paths.js';
import { filesBySkill, type Skill, SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { type Position, textOf } from '../../core/text.js';
import { isProfile, SETTINGS_PATHS } from '../settings-paths.js';
import { installedSkills } from '../skill/layout.js';
import { isGuidance } from '../skill/links.js';
import { PLACE_MARKS } from './expectation.js';
import { marksInBytes, type NamedPath } from './named-paths.js';

export const README = 'README.md';

export interface Document {
  path: string;
  text: string;
  skill?: Skill;
  /** Its words, once they are needed. */
  vocabulary?: Set<string>;
  locate?: (offset: number) => Position;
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

/** Each SKILL.md that may name a file, and those of a skill's other guides that may name something omitted. */
export function* skillDocuments(subject: Subject, omitted: readonly string[]): Generator<Document> {
  const places = new Literals(PLACE_MARKS);
  const namesOmitted = marksInBytes(omitted);
  const skills = installedSkills(subject);
  for (const skill of skills)
    if (places.find(skill.bytes) || namesOmitted(skill.bytes)) yield { path: skill.path, text: skill.text, skill };
  for (const { skill, files } of omitted.length > 0 ? filesBySkill(subject.tree, skills) : [])
    for (const file of files)
      if (file.path !== skill.path && isGuidance(file.path, skill) && namesOmitted(file.bytes))
        yield { path: file.path, text: textOf(file.bytes), skill };
}

export function needsOf(document: Document, paths: readonly NamedPath[]): Need[] {
  const { path, text, skill } = document;
  const folders = [...new Set([folderOf(path), ...lineage(skill?.folder ?? ''), ''])];
  // A text that sets its own SKILL_ROOT may point it at a folder above.
  let own: string[] | undefined;
  const ownFolders = (): string[] => (own ??= skill && !/SKILL_\w{1,8}=/.test(text) ? [skill.folder] : folders);
  return Array.from(groupBy(paths, ({ target }) => target).values()).flatMap((mentions) => {
    // A skill's links have a check of their own.
    if (skill && mentions.some(({ before }) => /\](?:\(|: )$/.test(before))) return [];
    const mention = mentions.find(({ anchor }) => anchor) ?? (mentions[0] as NamedPath);
    const starts = mention.anchor === 'profile' ? [''] : mention.anchor === 'skill' ? ownFolders() : folders;
    return {
      document,
      mentions,
      mention,
      places: starts.map((folder) => placeOf(folder, mention.target)),
    };
  });
}

export function placeOf(folder: string, target: string): string {
  return posix.join(folder, target).replace(/\/$/, '');
}
