import { isAsset, isForReaders, isTemplate, isTestOrExample } from '../../core/file-roles.js';
import { memoizedBriefly } from '../../core/memoized.js';
import { isToolState, type Skill, SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import type { PackFile } from '../../core/tree.js';
import { isScript } from '../behaviour/code.js';
import { isProfile, SETTINGS_PATHS } from '../settings-paths.js';
import { installedFiles } from '../skill/layout.js';
import { isGuidance } from '../skill/links.js';

/** A file whose commands or paths are used when an installed profile runs. */
export interface Source {
  file: PackFile;
  /**
   * "skill" is a SKILL.md, and "guide" is any other Markdown page of a skill. "prompt" is the SOUL or the scheduled
   * jobs. "extension" is the code of a hook or plugin, which runs inside Hermes itself.
   */
  kind: 'skill' | 'guide' | 'prompt' | 'config' | 'script' | 'extension';
  skill?: Skill;
}

/**
 * Lists the files that an installed agent runs or follows, so that their paths and variables can be checked. Tests,
 * examples, templates and pages for human readers are left out.
 */
export const sourcesOf: (subject: Subject) => readonly Source[] = memoizedBriefly((subject) => {
  const inSkills = installedFiles(subject).flatMap(({ skill, files }) =>
    files.flatMap((file): Source[] => {
      const kind = kindInSkill(file, skill);
      return kind ? [{ file, kind, skill }] : [];
    }),
  );
  return isProfile(subject) ? inSkills.concat(profileSources(subject)) : inSkills;
});

function kindInSkill(file: PackFile, skill: Skill): Source['kind'] | undefined {
  if (file.path === skill.path) return 'skill';
  const inSkill = file.path.slice(skill.folder.length);
  if (isGuidance(file.path, skill)) return isForReaders(inSkill) || !isInUse(inSkill) ? undefined : 'guide';
  return isScript(file) && isInUse(inSkill) ? 'script' : undefined;
}

function isInUse(path: string): boolean {
  // A hidden folder holds the author's own notes and tools.
  return !(/\/\.[^/]+\//.test(path) || isTestOrExample(path) || isTemplate(path) || isAsset(path) || isToolState(path));
}

function profileSources({ tree }: Subject): Source[] {
  const named = (paths: readonly string[], kind: Source['kind']): Source[] =>
    paths.flatMap((path) => tree.get(path) ?? []).map((file) => ({ file, kind }));
  const scriptsIn = (folder: string, kind: Source['kind']): Source[] =>
    tree.under(folder).flatMap((file) => (isScript(file) && isInUse(file.path) ? { file, kind } : []));
  return [
    ...named([SOUL_FILE, SETTINGS_PATHS.jobs], 'prompt'),
    ...named(SETTINGS_PATHS.configs, 'config'),
    ...scriptsIn('scripts', 'script'),
    ...scriptsIn('hooks', 'extension'),
    ...scriptsIn('plugins', 'extension'),
  ];
}
