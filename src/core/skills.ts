import { type FrontMatter, intendedFrontMatter, readFrontMatter } from './front-matter.js';
import { addIfNew } from './groups.js';
import { memoizedBriefly } from './memoized.js';
import { baseName, folderOf, joinPath, lineage } from './paths.js';
import type { Subject } from './subject.js';
import { textOf, withPlainNewlines, words } from './text.js';
import type { FileTree, PackFile } from './tree.js';
import type { KeyPath } from './yaml.js';

export const SOUL_FILE = 'SOUL.md';

export const SKILL_FILE = 'SKILL.md';

export interface Skill {
  /** The path of its SKILL.md. */
  path: string;
  /** Empty if the folder being checked is itself this skill. */
  folder: string;
  folderName: string;
  /** The name in the front matter, or else the folder's name. */
  name: string;
  /** Empty when there is none. */
  description: string;
  /** Undefined when it is absent or is not a valid mapping. */
  frontMatter: Record<string, unknown> | undefined;
  /** Whether anything but white space follows the front matter. */
  hasBody: boolean;
  lineOf(keyPath: KeyPath): number | null;
  bytes: Buffer;
  /** The whole file, with LF line endings. It is decoded on each use. */
  readonly text: string;
  /** The start of `text`, through the line of the closing fence. Empty if there is no front matter. */
  head: string;
  parsed: Pick<FrontMatter, 'fence' | 'yaml'>;
}

/** Folders that Hermes does not search for skills. See agent/skill_utils.py in Hermes. */
const SKIPPED_ANYWHERE = new Set(
  words(`.git .github .hub .archive .venv venv node_modules site-packages __pycache__
  .tox .nox .pytest_cache .mypy_cache .ruff_cache .curator_backups .locks`),
);
const SUPPORT_FOLDERS = new Set(['references', 'templates', 'assets', 'scripts']);

/** The skills that Hermes would find, in path order. Parsed YAML takes a lot of memory, so they are not kept long. */
export const discoverSkills: (subject: Subject) => Skill[] = memoizedBriefly(
  (subject) => skillFiles(subject).map((file) => readSkill(file, subject.name)),
  ({ tree }) => tree,
);

/** The SKILL.md files of those skills, without parsing them. */
export function skillFiles(subject: Subject): PackFile[] {
  return subject.tree
    .under(skillsFolder(subject))
    .filter(
      ({ path }) => path.endsWith(SKILL_FILE) && baseName(path) === SKILL_FILE && !hidingFolder(subject.tree, path),
    );
}

/** A profile keeps its skills under skills/; any other folder is taken to be a skill or a collection of them. */
export function skillsFolder({ record, tree }: Subject): string {
  if (record || tree.get('distribution.yaml')) return 'skills';
  return tree.get('SOUL.md') && !tree.get(SKILL_FILE) && tree.under('skills').length > 0 ? 'skills' : '';
}

/**
 * Returns a function that gives the root of the skill collection that a path belongs to. A repository may hold several
 * collections, such as `skills/` and `.claude/skills/`, which are installed separately and often hold copies of the
 * same skills.
 */
export function skillsRoots(subject: Subject): (path: string) => string {
  const only = skillsFolder(subject);
  const isRoot = (folder: string): boolean =>
    /(?:^|[/_.-])skills$|^\.[^/]+$/i.test(folder) && !subject.tree.get(joinPath(folder, SKILL_FILE));
  return (path) => only || (lineage(folderOf(path)).find(isRoot) ?? '');
}

/** The nearest folder above a path that holds a SKILL.md. */
export function owningFolder(tree: FileTree, path: string): string | undefined {
  if (path === '') return undefined;
  const folder = folderOf(path);
  return tree.get(joinPath(folder, SKILL_FILE)) ? folder : owningFolder(tree, folder);
}

/** The folder above a path that Hermes does not search for skills, if there is one. */
export function hidingFolder(tree: FileTree, path: string): string | undefined {
  let parent = '';
  for (const name of path.split('/').slice(0, -1)) {
    const isSupport = SUPPORT_FOLDERS.has(name) && tree.get(joinPath(parent, SKILL_FILE));
    parent = joinPath(parent, name);
    if (isSupport || SKIPPED_ANYWHERE.has(name)) return parent;
  }
  return undefined;
}

/** Whether a path lies in installed packages, caches or the like, which are no part of any skill. */
export function isToolState(path: string): boolean {
  return path.split('/').some((name) => SKIPPED_ANYWHERE.has(name) && name !== '.github');
}

function plainText(bytes: Buffer): string {
  return withPlainNewlines(textOf(bytes));
}

const BODY_SAMPLE = 100;

/** Decodes only the front matter and the start of the body if that is enough, because few steps need the rest. */
function readStart(bytes: Buffer): [start: string, parsed: FrontMatter] {
  const read = (text: string): [string, FrontMatter] => [text, readFrontMatter(text, { lastKeyWins: true })];
  const end = bytes.indexOf('\n', intendedFrontMatter(bytes).length + BODY_SAMPLE) + 1 || bytes.length;
  const first = read(plainText(bytes.subarray(0, end)));
  const { fence, body } = first[1];
  return end === bytes.length || (fence === 'closed' && /\S/.test(body)) ? first : read(plainText(bytes));
}

function readSkill({ path, bytes }: PackFile, rootName: string): Skill {
  const [start, { fence, yaml, data, body, bodyOffset }] = readStart(bytes);
  const folder = folderOf(path);
  const folderName = folder === '' ? rootName : baseName(folder);
  const { name, description } = data ?? {};
  return {
    path,
    folder,
    folderName,
    name: typeof name === 'string' && name !== '' ? name : folderName,
    description: typeof description === 'string' ? description.trim() : '',
    frontMatter: data,
    hasBody: /\S/.test(body),
    lineOf: (keyPath) => yaml?.lineOf(keyPath) ?? null,
    bytes,
    head: start.slice(0, bodyOffset),
    parsed: { fence, yaml },
    get text() {
      return plainText(bytes);
    },
  };
}

export interface SkillFiles {
  skill: Skill;
  /** The skill's SKILL.md and supporting files, without the files of skills nested inside it. */
  files: PackFile[];
}

export function filesBySkill(tree: FileTree, skills: readonly Skill[]): SkillFiles[] {
  const claimed = new Set<PackFile>();
  return skills
    .toSorted((a, b) => b.folder.length - a.folder.length)
    .map((skill) => ({
      skill,
      files: tree.under(skill.folder).filter((file) => addIfNew(claimed, file)),
    }));
}
