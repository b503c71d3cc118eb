import { basename, join, resolve } from 'node:path';
import { readFrontMatter } from '../../core/front-matter.js';
import { groupBy } from '../../core/groups.js';
import { baseName, folderOf, isUnder } from '../../core/paths.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { hidingFolder, owningFolder, SKILL_FILE, SOUL_FILE } from '../../core/skills.js';
import { FileTree, type PackFile, textFile } from '../../core/tree.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { stringify } from '../../core/yaml-edit.js';
import { isProfileName } from '../../hermes/identity.check.js';
import { kindOf, listFolder } from '../../host/files.js';
import { readFolder } from '../../host/read-folder.js';
import { render } from '../../pack/assemble/render.js';
import { gitStatusOf, NOT_IN_GIT } from '../../pack/git/status.js';
import { inLayout, LEGAL_FILE } from '../../pack/layout.js';
import { isDistribution } from '../../pack/locate.js';
import { distributionKeys, rootTerms } from '../../pack/recipe/distribution.js';
import { foldersAbove } from '../../pack/terms/inherited.js';

export interface Adoption {
  name: string;
  /** The new pack.yaml, and a starter SOUL.md if a repository of skills has none. */
  files: PackFile[];
}

const HEADER = '# `repository: true` leaves out the files that only the repository needs, such as .github.\n';
const FROM_DISTRIBUTION =
  '# A build generates distribution.yaml from this file. It does not read the distribution.yaml in this folder.\n';

/**
 * Prepares the files that turn an existing Hermes distribution or repository of skills into a pack, or returns
 * undefined if the folder is neither. `given` holds the keys of pack.yaml that the user set.
 */
export async function adopt(root: string, given: Record<string, unknown>): Promise<Adoption | undefined> {
  const fromDistribution = isDistribution(root);
  const found = fromDistribution ? distributionKeys(root) : await skillRepositoryKeys(root);
  if (found === undefined) return undefined;
  const keys = { ...found, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
  const nonEmpty = Object.entries(keys).filter(([, value]) => [value ?? []].flat().length > 0);
  const recipe =
    (fromDistribution ? FROM_DISTRIBUTION : '') + HEADER + stringify(Object.fromEntries(nonEmpty), { lineWidth: 0 });
  const needsSoul = !fromDistribution && !listFolder(root).some((name) => /^soul\.md$/i.test(name));
  const soul = needsSoul ? [textFile(SOUL_FILE, render('starter/SOUL.md', {}))] : [];
  return { name: String(found.name), files: [textFile(RECIPE_FILE, recipe), ...soul] };
}

/** The keys of pack.yaml for a repository of skills. Undefined if it has neither a skill nor a SOUL. */
async function skillRepositoryKeys(root: string): Promise<Record<string, unknown> | undefined> {
  const folders = await skillFolders(root);
  if (folders.length === 0 && kindOf(join(root, SOUL_FILE)) !== 'file') return undefined;
  // If there are no skills under skills/, those in other folders are listed under `shared`, so that they ship.
  const sharedFolders = folders.some((folder) => isUnder(folder, 'skills')) ? [] : oncePerName(folders);
  const name = profileNameFor(basename(resolve(root)));
  const { license = 'MIT', holders } = nearestTerms(root);
  return {
    name,
    version: '0.1.0',
    description: `The ${name} agent.`,
    license,
    authors: holders.length > 0 ? holders : [`The ${name} authors`],
    repository: true,
    shared: sharedFolders.map((folder) => `./${folder}`),
    exclude: sharedFolders.includes('') ? rootSkillExcludes(root) : foldersThatWouldShipTwice(sharedFolders),
  };
}

/**
 * Finds the nearest licence and its copyright holders, which together are the "terms". A plugin or a skill inside a
 * larger repository may only have those at the top.
 */
function nearestTerms(root: string): ReturnType<typeof rootTerms> {
  const termsByFolder = [root, ...foldersAbove({ root }, root)].map((folder) => rootTerms(folder));
  return termsByFolder.find(({ license }) => license !== undefined) ?? rootTerms(root);
}

/** The top-level folders, such as `plugins/`, whose skills are listed under `shared` and would otherwise ship twice. */
function foldersThatWouldShipTwice(folders: readonly string[]): string[] {
  return [...new Set(folders.filter(inLayout).map((folder) => `/${folder.split('/')[0]}`))];
}

/**
 * If the repository is one skill, its scripts and settings belong to that skill. They are excluded from the top of the
 * pack, where Hermes would treat them as the agent's own.
 */
function rootSkillExcludes(root: string): string[] {
  const shipsAtTop = (name: string): boolean =>
    inLayout(name) && !LEGAL_FILE.test(name) && !/\.md$|^(?:licenses|skills)$/i.test(name);
  return listFolder(root)
    .filter(shipsAtTop)
    .map((name) => `/${name}`);
}

/** The outermost folders that hold a skill, except those that git ignores. */
async function skillFolders(root: string): Promise<string[]> {
  const { files } = readFolder(root, {
    wanted: ({ name, kind }) => (kind === 'folder' ? !unwantedEntry(name, true, false) : name === SKILL_FILE),
  });
  if (files.length === 0) return [];
  const [git = NOT_IN_GIT] = await gitStatusOf([root]);
  const tree = new FileTree(files.filter(({ path }) => !git.ignored({ path, kind: 'file' })));
  // A skill is left out if it lies in a folder that hides it from Hermes, such as one of installed packages.
  const folders = tree.files.filter(({ path }) => !hidingFolder(tree, path)).map(({ path }) => folderOf(path));
  if (isIndex(tree)) return folders.filter((folder) => isUnder(folder, 'skills'));
  return folders.filter((folder) => folder === '' || owningFolder(tree, folder) === undefined);
}

/**
 * Whether the SKILL.md at the root only lists the skills under skills/, or is a copy of one of them. If it were shipped
 * as a skill too, Hermes would find those skills twice.
 */
function isIndex(tree: FileTree): boolean {
  const text = tree.text(SKILL_FILE) ?? '';
  const name = readFrontMatter(text, { lastKeyWins: true }).data?.name;
  const skills = tree.under('skills').map(({ path }) => folderOf(path));
  return (
    skills.some((folder) => baseName(folder) === name) ||
    (skills.length > 0 && skills.every((folder) => text.includes(folder)))
  );
}

/**
 * Picks one folder for each skill name. Repositories often hold a copy of a skill for each agent, in folders such as
 * .claude/, so the shallowest folder that is not hidden is preferred.
 */
function oncePerName(folders: readonly string[]): string[] {
  const rank = (folder: string): number => folder.split('/').length + (/(?:^|\/)\./.test(folder) ? 100 : 0);
  const copies = [...groupBy(folders, baseName).values()];
  return copies.map((same) => same.toSorted((a, b) => rank(a) - rank(b))[0] as string);
}

/**
 * Turns a name into the closest one that Hermes accepts for a profile. If Hermes would refuse the plain form, "-agent"
 * is added. The name is cut to 58 characters, so that it fits the limit of 64 even with that suffix.
 */
export function profileNameFor(typed: string): string {
  const plain = typed
    .toLowerCase()
    .replace(/[^a-z\d_]+/g, '-')
    .replace(/^[-_]+|-$/g, '')
    .slice(0, 58);
  return isProfileName(plain) ? plain : `${plain || 'my'}-agent`;
}
