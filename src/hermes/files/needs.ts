import { posix } from 'node:path';
import { groupBy } from '../../core/groups.js';
import { folderOf, joinPath, lineage } from '../../core/paths.js';
import { type Skill, SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { type Position, textOf } from '../../core/text.js';
import { isProfile, SETTINGS_PATHS } from '../settings-paths.js';
import { installedFiles, installedSkills } from '../skill/layout.js';
import { isGuidance } from '../skill/links.js';
import { PLACE_MARKS } from './expectation.js';
import { Marks } from './marks.js';
import type { NamedPath } from './named-paths.js';

export const README = 'README.md';

/** A text that may refer to files. */
export interface Document {
  path: string;
  text: string;
  skill?: Skill;
  /** How often a word has been looked for in the text. */
  searches?: number;
  /** The words of the text. This and `locate` are filled in on first use. */
  vocabulary?: Set<string>;
  locate?: (offset: number) => Position;
}

/**
 * A file that a document seems to need, because it names its path. `mentions` are the occurrences of that path in the
 * text, and `places` are the paths in the pack that it could refer to.
 */
export interface Need {
  document: Document;
  mentions: NamedPath[];
  /** The most informative mention: the first with an anchor, or else the first. */
  mention: NamedPath;
  places: string[];
}

/** The documents at the top of a profile: the SOUL, the README, the jobs and the configs. */
export function rootDocuments(subject: Subject): Document[] {
  const paths = isProfile(subject) ? [SOUL_FILE, README, SETTINGS_PATHS.jobs, ...SETTINGS_PATHS.configs] : [];
  return paths.map((path) => {
    const text = subject.tree.text(path) ?? '';
    // JSON escapes are blanked, or the "n" of "\n" would join the path after it. YAML comments are blanked too.
    const noise = path.endsWith('.json') ? /\\[nt"]/g : /(?<!\S)#.*/g;
    return { path, text: path.endsWith('.md') ? text : text.replace(noise, (found) => ' '.repeat(found.length)) };
  });
}

/** Yields each SKILL.md that may name a file, and each other page of a skill that may name a left-out file. */
export function* skillDocuments(subject: Subject, omitted: readonly string[]): Generator<Document> {
  const places = new Marks(PLACE_MARKS);
  const omittedNames = new Marks(omitted);
  for (const skill of installedSkills(subject))
    if (places.areInBytes(skill.bytes) || omittedNames.areInBytes(skill.bytes))
      yield { path: skill.path, text: skill.text, skill };
  for (const { skill, files } of omitted.length > 0 ? installedFiles(subject) : [])
    for (const file of files)
      if (file.path !== skill.path && isGuidance(file.path, skill) && omittedNames.areInBytes(file.bytes))
        yield { path: file.path, text: textOf(file.bytes), skill };
}

/** Groups a document's mentions by path, and lists the places in the pack that each path could refer to. */
export function needsOf(document: Document, paths: readonly NamedPath[]): Need[] {
  const { path, text, skill } = document;
  const folders = [...new Set([folderOf(path), ...lineage(skill?.folder ?? ''), ''])];
  // A text that sets its own SKILL_ROOT may point it at a folder above.
  let own: string[] | undefined;
  const ownFolders = (): string[] => (own ??= skill && !/SKILL_\w{1,8}=/.test(text) ? [skill.folder] : folders);
  return Array.from(groupBy(paths, ({ target }) => target).values()).flatMap((mentions) => {
    // skill/links.ts checks the Markdown links of a skill.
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
  // Most targets need no normalising, and `posix.join` is slow.
  if (!/(?:^|\/)\.{0,2}(?:\/|$)/.test(target)) return joinPath(folder, target);
  return posix.join(folder, target).replace(/\/$/, '');
}
