import { baseName, folderOf } from '../../core/paths.js';
import type { PackFile } from '../../core/tree.js';
import type { ComponentType } from './record.js';

/**
 * A file that is a component (a skill, agent, command, script, hook or workflow), or that may hold the record that
 * describes one for the catalog.
 */
export interface ComponentFile extends PackFile {
  /** The type that the file's location implies, such as "agent" under agents/. Undefined for a separate record file. */
  type: ComponentType | undefined;
  /** The file's name without its extension, or a skill's folder name. This is the id unless the file declares one. */
  stem: string;
}

const SCRIPT = 'py|sh|bash|[cm]?[jt]s|rb|ps1';
const FOLDERS = new Map<string, { type: ComponentType; names: RegExp }>([
  ['agents', { type: 'agent', names: /\.md$/i }],
  ['commands', { type: 'command', names: /\.md$/i }],
  ['scripts', { type: 'script', names: new RegExp(`\\.(?:${SCRIPT})$`, 'i') }],
  ['hooks', { type: 'hook', names: new RegExp(`\\.(?:md|${SCRIPT})$`, 'i') }],
  ['workflows', { type: 'workflow', names: /\.(?:md|ya?ml)$/i }],
]);
const NOT_A_COMPONENT = /^(?:_|readme\.|changelog\.|licen[cs]e\.)/i;
/** JavaScript and TypeScript under `src/` is application code. For example, `src/hooks/` holds React hooks. */
const PROGRAM_SOURCE = /(?:^|\/)src\/(?:[^/]+\/)*[^/]+\.[cm]?[jt]s$/;
export const RECORD_NAME = /(?:^|[./])component\.(?:ya?ml|json)$/i;
const DECLARATION = /\bcomponent["']?[ \t]{0,8}:/;

export function isYamlName(path: string): boolean {
  return /\.ya?ml$/i.test(path) || RECORD_NAME.test(path);
}

/**
 * Returns a file's type from the nearest enclosing folder that takes such files, such as agents/ for Markdown. For a
 * file directly in the root, the root's own name is used.
 */
export function typeByPlace(path: string, rootName: string): ComponentType | undefined {
  const name = baseName(path);
  if (NOT_A_COMPONENT.test(name) || RECORD_NAME.test(name) || PROGRAM_SOURCE.test(path)) return undefined;
  const places = (folderOf(path) || rootName).split('/').map((folder) => FOLDERS.get(folder.toLowerCase()));
  return places.findLast((place) => place?.names.test(name))?.type;
}

export function mentionsRecord({ bytes }: PackFile): boolean {
  return bytes.includes('component') && DECLARATION.test(bytes.toString());
}

/**
 * Picks out the components and record files. A skill's scripts and examples belong to that skill and are not components
 * themselves, so inside a skill's folder only SKILL.md and a record next to it count.
 */
export function componentFiles(
  files: readonly PackFile[],
  skillPaths: readonly string[],
  rootName: string,
): ComponentFile[] {
  const skills = new Set(skillPaths);
  const skillFolders = new Set(skillPaths.map(folderOf));
  return files.flatMap((file): ComponentFile[] => {
    const { path } = file;
    const folder = folderOf(path);
    if (skills.has(path)) return [{ ...file, type: 'skill', stem: baseName(folder) || rootName }];
    const isBesideSkill = skillFolders.has(folder);
    if (!isBesideSkill && isWithin(folder, skillFolders)) return [];
    const type = isBesideSkill ? undefined : typeByPlace(path, rootName);
    if (type === undefined && !(isYamlName(path) && mentionsRecord(file))) return [];
    return [{ ...file, type, stem: baseName(withoutExtension(path)) }];
  });
}

export function withoutExtension(path: string): string {
  return path.replace(/(?:\.component)?\.[^./]+$/i, '');
}

function isWithin(folder: string, folders: ReadonlySet<string>): boolean {
  return folders.has(folder) || (folder !== '' && isWithin(folderOf(folder), folders));
}
