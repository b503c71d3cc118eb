import { createHash } from 'node:crypto';
import { hermesNames } from '../core/hermes-facts.js';
import { comparePaths, folderOf, lineage } from '../core/paths.js';
import { discoverSkills, type Skill } from '../core/skills.js';
import { FileTree, type PackFile } from '../core/tree.js';
import { unwantedPart } from '../core/unwanted.js';
import { hubEntries, lockedOrigin } from '../license/origins.js';

export const BUNDLED_RECORD = 'skills/.bundled_manifest';

export interface SkillOrigin {
  from: 'hermes' | 'hub';
  /** Shipped with every profile, as opposed to installed on request. */
  bundled: boolean;
  /** Undefined where Hermes kept no hash. */
  changed: boolean | undefined;
  /** What the hub called it. */
  identifier?: string;
}

export interface ProfileSkill {
  name: string;
  folder: string;
  /** Without caches and credential stores. */
  files: PackFile[];
  /** Absent for the user's own. */
  origin: SkillOrigin | undefined;
}

/** The skills of a tree with Hermes's layout. One that lies inside another counts as part of it. */
export function profileSkills(tree: FileTree): ProfileSkill[] {
  const skills = discoverSkills({ kind: 'folder', name: '', tree: new FileTree(tree.under('skills')), leftOut: [] });
  const folders = new Set(skills.map(({ folder }) => folder).filter((folder) => folder !== 'skills'));
  const isInside = (folder: string): boolean => lineage(folder).some((above) => folders.has(above));
  const [bundled, installed] = [bundledHashes(tree), hubEntries(tree)];
  return skills
    .filter(({ folder }) => folders.has(folder) && !isInside(folderOf(folder)) && !unwantedPart(`${folder}/x`))
    .map((skill) => {
      const { name, folder } = skill;
      const all = tree.under(folder);
      const files = all.filter(({ path }) => !unwantedPart(path));
      // Running a skill leaves caches in it, which Hermes counts as a change and we do not.
      const hashes: Hashes = (recipe) => [files, all].flatMap((some) => folderHashes(folder, some, recipe));
      const origin =
        hubOrigin(installed.get(folder), hashes) ?? bundledOrigin(skill, bundled, hashes) ?? otherOrigin(skill, tree);
      return { name, folder, files, origin };
    });
}

interface HashRecipe {
  algorithm: string;
  afterName: string;
}

type Hashes = (recipe: HashRecipe) => string[];

/** Hermes hashes names and contents in Python's path order: by parts, and on Windows without regard to case. */
function folderHashes(folder: string, files: readonly PackFile[], { algorithm, afterName }: HashRecipe): string[] {
  const hashed = (separator: string, fold: (name: string) => string): string => {
    const key = ({ path }: PackFile): string => fold(path).replaceAll('/', '\0');
    const hash = createHash(algorithm);
    for (const { path, bytes } of files.toSorted((a, b) => comparePaths(key(a), key(b))))
      hash.update(path.slice(folder.length + 1).replaceAll('/', separator) + afterName).update(bytes);
    return hash.digest('hex');
  };
  const lower = (name: string): string => name.toLowerCase();
  return [hashed('/', String), hashed('/', lower), hashed('\\', lower)];
}

function bundledHashes(tree: FileTree): Map<string, string> {
  const lines = (tree.text(BUNDLED_RECORD) ?? '').split('\n').map((line) => line.split(':'));
  return new Map(lines.map(([name = '', hash = '']) => [name.trim(), hash.trim()]));
}

function bundledOrigin(skill: Skill, recorded: ReadonlyMap<string, string>, hashes: Hashes): SkillOrigin | undefined {
  const hash = recorded.get(skill.name) ?? recorded.get(skill.folderName);
  if (hash)
    return { from: 'hermes', bundled: true, changed: !hashes({ algorithm: 'md5', afterName: '' }).includes(hash) };
  if (hash === '') return { from: 'hermes', bundled: true, changed: undefined };
  // With no record, a familiar name is not enough: the user may have written their own "plan".
  const credited =
    hermesNames('bundledSkills').has(skill.name) && /hermes|nous/i.test(String(skill.frontMatter?.author));
  return credited ? { from: 'hermes', bundled: false, changed: undefined } : undefined;
}

/** Other installers' locks stay in the profile too, and their hashes are not Hermes's. */
function otherOrigin(skill: Skill, tree: FileTree): SkillOrigin | undefined {
  const origin = lockedOrigin(skill, tree);
  return origin && { from: 'hub', bundled: false, changed: undefined, identifier: origin.source };
}

function hubOrigin(entry: Record<string, unknown> | undefined, hashes: Hashes): SkillOrigin | undefined {
  if (!entry) return undefined;
  const recorded = /^sha256:([0-9a-f]{16,})$/.exec(String(entry.content_hash))?.[1];
  const matches = (hash: string): boolean =>
    hashes({ algorithm: 'sha256', afterName: '\0' }).some((full) => full.startsWith(hash));
  return {
    from: entry.source === 'official' ? 'hermes' : 'hub',
    bundled: false,
    changed: recorded === undefined ? undefined : !matches(recorded),
    ...(typeof entry.identifier === 'string' && { identifier: entry.identifier }),
  };
}
