import { baseName, folderOf } from '../../core/paths.js';
import type { PackFile } from '../../core/tree.js';
import type { ComponentType } from './record.js';

/** A file that is a component, or that may hold the record of one. */
export interface ComponentFile extends PackFile {
  /** What its place makes it; undefined for a record file. */
  type: ComponentType | undefined;
  /** Its id, unless it declares one. */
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
/** An application's `src/hooks/` holds React hooks and the like. */
const PROGRAM_SOURCE = /(?:^|\/)src\/(?:[^/]+\/)*[^/]+\.[cm]?[jt]s$/;
export const RECORD_NAME = /(?:^|[./])component\.(?:ya?ml|json)$/i;
const DECLARATION = /\bcomponent["']?[ \t]{0,8}:/;

export function isYamlName(path: string): boolean {
  return /\.ya?ml$/i.test(path) || RECORD_NAME.test(path);
}

/** The type of the nearest folder that takes such a file. The root counts for the files directly in it. */
export function typeByPlace(path: string, rootName: string): ComponentType | undefined {
  const name = baseName(path);
  if (NOT_A_COMPONENT.test(name) || RECORD_NAME.test(name) || PROGRAM_SOURCE.test(path)) return undefined;
  const places = (folderOf(path) || rootName).split('/').map((folder) => FOLDERS.get(folder.toLowerCase()));
  return places.findLast((place) => place?.names.test(name))?.type;
}

export function mentionsRecord({ bytes }: PackFile): boolean {
  return bytes.includes('component') && DECLARATION.test(bytes.toString());
}

/** A skill's scripts and examples are parts of that skill, so only a record beside its SKILL.md counts there. */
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
