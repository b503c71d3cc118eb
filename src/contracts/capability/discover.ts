import { baseName, folderOf, isUnder, joinPath } from '../../core/paths.js';
import type { Subject } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { CONTRACT_FILE } from './contract.js';

const TOOL_FOLDER = /(?:^|\/)(?:\.[^/]*|node_modules|__pycache__)(?:\/|$)/;
const GROUP_HEADING = /^(?:TRIGGERS|ARTIFACTS|VALIDATION|EXIT_CONDITIONS):/m;

/**
 * Finds the folders that are meant as capabilities, whether or not they are valid. A capability is a folder with
 * instructions.md and YAML files under schemas/, which describe one task. "" means the folder that is being checked.
 */
export function capabilityFolders(subject: Subject): string[] {
  const { tree } = subject;
  const folders = [...collections(tree)].flatMap(([folder, members]) => capabilitiesAmong(tree, folder, members));
  if (folders.length > 0 || subject.kind !== 'folder') return folders;
  if (declaresGroups(tree, '') || isBareInstructions(tree)) return [''];
  const topFolders = subfolders(tree);
  if (subject.name.toLowerCase() === 'capabilities') return capabilitiesAmong(tree, '', topFolders);
  return topFolders.some((folder) => declaresGroups(tree, folder))
    ? topFolders.filter((folder) => hasCapabilityFiles(tree, folder))
    : [];
}

/** Whether the folder holds only instructions.md and perhaps schemas/, as a capability with broken schemas would. */
function isBareInstructions(tree: FileTree): boolean {
  const isLeftOver = ({ path }: PackFile): boolean => path === 'instructions.md' || isUnder(path, 'schemas');
  return tree.get('instructions.md') !== undefined && tree.files.every(isLeftOver);
}

/**
 * Maps each folder named "capabilities" to its subfolders. Of `capabilities/capabilities`, only the inner one counts.
 */
function collections(tree: FileTree): Map<string, Set<string>> {
  const found = new Map<string, Set<string>>();
  for (const { path } of tree.files) {
    if (!/capabilities\//i.test(path)) continue;
    for (const { index, 1: tail = '' } of path.matchAll(/(?<=^|\/)(?=(capabilities\/[^/]+)\/)/gi)) {
      const member = path.slice(0, index) + tail;
      if (!TOOL_FOLDER.test(member))
        found.set(folderOf(member), (found.get(folderOf(member)) ?? new Set<string>()).add(member));
    }
  }
  return new Map([...found].filter(([folder]) => !found.has(`${folder}/capabilities`)));
}

function subfolders(tree: FileTree): string[] {
  const names = tree.files.flatMap(({ path }) => (path.includes('/') ? path.split('/', 1) : []));
  return [...new Set(names)].filter((name) => !TOOL_FOLDER.test(name));
}

/**
 * Returns the members of a folder named "capabilities" that really are capabilities. The name alone is not enough,
 * because a skill or a category of skills may use that word too. The folder must be at the top of the pack, or be next
 * to a contract file, or have a member with a capability's files.
 */
function capabilitiesAmong(tree: FileTree, collection: string, members: Iterable<string>): string[] {
  const candidates = [...members].filter((folder) => hasCapabilityFiles(tree, folder) || !holdsSkill(tree, folder));
  const parent = folderOf(collection);
  const atTop = parent === '' && !tree.get('SKILL.md') && !tree.get(joinPath(collection, 'SKILL.md'));
  const meant =
    atTop || tree.get(joinPath(parent, CONTRACT_FILE)) || candidates.some((folder) => hasCapabilityFiles(tree, folder));
  return meant ? candidates : [];
}

function holdsSkill(tree: FileTree, folder: string): boolean {
  return tree.under(folder).some(({ path }) => baseName(path) === 'SKILL.md');
}

function hasCapabilityFiles(tree: FileTree, folder: string): boolean {
  if (declaresGroups(tree, folder)) return true;
  return tree.get(joinPath(folder, 'instructions.md')) !== undefined && !tree.get(joinPath(folder, 'SKILL.md'));
}

function declaresGroups(tree: FileTree, folder: string): boolean {
  const files = tree.under(joinPath(folder, 'schemas'));
  return files.some(({ path, bytes }) => /\.ya?ml$/i.test(path) && GROUP_HEADING.test(textOf(bytes)));
}
