import { type FrontMatter, readFrontMatter } from '../model/front-matter.js';
import { baseName, folderOf, joinPath } from '../model/paths.js';
import type { Subject } from '../model/subject.js';
import { textOf } from '../model/text.js';
import type { FileTree, PackFile } from '../model/tree.js';
import type { KeyPath } from '../model/yaml.js';

export const SKILL_FILE = 'SKILL.md';

export interface Skill {
  /** The path of its SKILL.md. */
  path: string;
  /** Empty when the whole subject is this skill. */
  folder: string;
  folderName: string;
  /** From the front matter, else the folder's. */
  name: string;
  /** Empty when there is none. */
  description: string;
  /** Undefined when it is absent or is not a valid mapping. */
  frontMatter: Record<string, unknown> | undefined;
  body: string;
  lineOf(keyPath: KeyPath): number | null;
  bytes: Buffer;
  text: string;
  parsed: FrontMatter;
}

const SKIPPED_ANYWHERE = new Set(
  '.git .github .hub .archive .venv venv node_modules site-packages __pycache__ .tox .nox .pytest_cache .mypy_cache .ruff_cache .curator_backups .locks'.split(
    ' ',
  ),
);
export const SUPPORT_FOLDERS: ReadonlySet<string> = new Set(['references', 'templates', 'assets', 'scripts']);

const discovered = new WeakMap<FileTree, Skill[]>();

/** The skills that Hermes would find, in path order. */
export function discoverSkills(subject: Subject): Skill[] {
  const { tree } = subject;
  const skills =
    discovered.get(tree) ??
    tree
      .under(isProfile(subject) ? 'skills' : '')
      .filter(({ path }) => path.endsWith(SKILL_FILE) && baseName(path) === SKILL_FILE && !hidingFolder(tree, path))
      .map((file) => readSkill(file, subject.name));
  discovered.set(tree, skills);
  return skills;
}

/** A profile keeps its skills under skills/; any other folder is taken to be a skill or a collection of them. */
export function isProfile({ record, tree }: Subject): boolean {
  if (record) return true;
  return !tree.get(SKILL_FILE) && ['SOUL.md', 'distribution.yaml'].some((path) => tree.get(path));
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

function readSkill({ path, bytes }: PackFile, rootName: string): Skill {
  const text = textOf(bytes);
  const parsed = readFrontMatter(text, { lastKeyWins: true });
  const folder = folderOf(path);
  const folderName = folder === '' ? rootName : baseName(folder);
  const { name, description } = parsed.data ?? {};
  return {
    path,
    folder,
    folderName,
    name: typeof name === 'string' && name !== '' ? name : folderName,
    description: typeof description === 'string' ? description.trim() : '',
    frontMatter: parsed.data,
    body: parsed.body,
    lineOf: (keyPath) => parsed.yaml?.lineOf(keyPath) ?? null,
    bytes,
    text,
    parsed,
  };
}
