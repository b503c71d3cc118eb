import { createHash } from 'node:crypto';
import { hermesNames } from '../core/hermes-facts.js';
import { comparePaths, folderOf, lineage } from '../core/paths.js';
import { discoverSkills, type Skill } from '../core/skills.js';
import { FileTree, type PackFile } from '../core/tree.js';
import { unwantedPart } from '../core/unwanted.js';
import { hubEntries, lockedOrigin } from '../license/origins.js';

/** Hermes lists the bundled skills that it copied into a profile here, as `name:hash` lines (tools/skills_sync.py). */
export const BUNDLED_RECORD = 'skills/.bundled_manifest';

export interface SkillOrigin {
  from: 'hermes' | 'hub';
  /** Hermes copied the skill in by itself, and the user did not ask for it. */
  bundled: boolean;
  /** Whether the user has edited the skill. Undefined if Hermes kept no hash to compare with. */
  changed: boolean | undefined;
  /** The skill's identifier on the hub that it came from. */
  identifier?: string;
}

export interface ProfileSkill {
  name: string;
  folder: string;
  /** The skill's files, without caches and credential stores. */
  files: PackFile[];
  /** Undefined for a skill that the user wrote. */
  origin: SkillOrigin | undefined;
}

/**
 * Lists the skills of a Hermes profile, and says where each came from, so that a pack can leave out those that are not
 * the user's work. A skill inside another skill counts as part of the outer one.
 */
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
      // Running a skill leaves caches in its folder, which change Hermes's hash. They are not edits, so a match with or
      // without them counts.
      const hashes: Hashes = (method) => [files, all].flatMap((some) => folderHashes(folder, some, method));
      const origin =
        hubOrigin(installed.get(folder), hashes) ?? bundledOrigin(skill, bundled, hashes) ?? otherOrigin(skill, tree);
      return { name, folder, files, origin };
    });
}

interface HashMethod {
  algorithm: string;
  afterName: string;
}

type Hashes = (method: HashMethod) => string[];

/**
 * The hashes that Hermes could have recorded for a folder, on any system (tools/skills_sync.py for bundled skills,
 * tools/skills_guard.py for hub skills). It hashes each file's name and content in the order in which Python sorts
 * paths: part by part, and ignoring case on Windows.
 */
function folderHashes(folder: string, files: readonly PackFile[], { algorithm, afterName }: HashMethod): string[] {
  const hashed = (separator: string, normalise: (name: string) => string): string => {
    const key = ({ path }: PackFile): string => normalise(path).replaceAll('/', '\0');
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
  // If Hermes has no record of the skill, its name alone proves nothing: the user may have written their own "plan".
  const isByHermes =
    hermesNames('bundledSkills').has(skill.name) && /hermes|nous/i.test(String(skill.frontMatter?.author));
  return isByHermes ? { from: 'hermes', bundled: false, changed: undefined } : undefined;
}

/**
 * The origin according to another installer's lock file. Its hashes are computed differently, so edits cannot be
 * detected.
 */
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
