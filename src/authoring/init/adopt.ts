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
  /** The pack.yaml, and a SOUL where there is none. */
  files: PackFile[];
}

const HEADER = '# `repository` leaves out what only the repository needs, such as .github.\n';
const FROM_DISTRIBUTION =
  '# A build writes its distribution.yaml from this file, and no longer reads the one beside it.\n';

/** The files that make a pack of a Hermes distribution or a repository of skills. Undefined if it is neither. */
export async function adopt(root: string, given: Record<string, unknown>): Promise<Adoption | undefined> {
  const fromDistribution = isDistribution(root);
  const found = fromDistribution ? distributionKeys(root) : await collectionKeys(root);
  if (found === undefined) return undefined;
  const keys = { ...found, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
  const stated = Object.entries(keys).filter(([, value]) => [value ?? []].flat().length > 0);
  const recipe =
    (fromDistribution ? FROM_DISTRIBUTION : '') + HEADER + stringify(Object.fromEntries(stated), { lineWidth: 0 });
  const needsSoul = !fromDistribution && !listFolder(root).some((name) => /^soul\.md$/i.test(name));
  const soul = needsSoul ? [textFile(SOUL_FILE, render('starter/SOUL.md', {}))] : [];
  return { name: String(found.name), files: [textFile(RECIPE_FILE, recipe), ...soul] };
}

async function collectionKeys(root: string): Promise<Record<string, unknown> | undefined> {
  const folders = await skillFolders(root);
  if (folders.length === 0 && kindOf(join(root, SOUL_FILE)) !== 'file') return undefined;
  const elsewhere = folders.some((folder) => isUnder(folder, 'skills')) ? [] : oncePerName(folders);
  const name = profileNameFor(basename(resolve(root)));
  const { license = 'MIT', holders } = nearestTerms(root);
  return {
    name,
    version: '0.1.0',
    description: `The ${name} agent.`,
    license,
    authors: holders.length > 0 ? holders : [`The ${name} authors`],
    repository: true,
    shared: elsewhere.map((folder) => `./${folder}`),
    exclude: elsewhere.includes('') ? ofRootSkill(root) : ofOtherHosts(elsewhere),
  };
}

/** A plugin or a skill in a larger repository is under the licence at that repository's top. */
function nearestTerms(root: string): ReturnType<typeof rootTerms> {
  const stated = [root, ...foldersAbove({ root }, root)].map((folder) => rootTerms(folder));
  return stated.find(({ license }) => license !== undefined) ?? rootTerms(root);
}

/** Such a folder is another host's, and its skills would ship twice. */
function ofOtherHosts(folders: readonly string[]): string[] {
  return [...new Set(folders.filter(inLayout).map((folder) => `/${folder.split('/')[0]}`))];
}

/** Where the root is one skill, its scripts and settings are that skill's. Hermes would take them for the agent's. */
function ofRootSkill(root: string): string[] {
  const isAgents = (name: string): boolean =>
    inLayout(name) && !LEGAL_FILE.test(name) && !/\.md$|^(?:licenses|skills)$/i.test(name);
  return listFolder(root)
    .filter(isAgents)
    .map((name) => `/${name}`);
}

/** The outermost folders that hold a skill, less those that git ignores. */
async function skillFolders(root: string): Promise<string[]> {
  const { files } = readFolder(root, {
    wanted: ({ name, kind }) => (kind === 'folder' ? !unwantedEntry(name, true, false) : name === SKILL_FILE),
  });
  if (files.length === 0) return [];
  const [git = NOT_IN_GIT] = await gitStatusOf([root]);
  const tree = new FileTree(files.filter(({ path }) => !git.ignored({ path, kind: 'file' })));
  const folders = tree.files.filter(({ path }) => !hidingFolder(tree, path)).map(({ path }) => folderOf(path));
  if (isIndex(tree)) return folders.filter((folder) => isUnder(folder, 'skills'));
  return folders.filter((folder) => folder === '' || owningFolder(tree, folder) === undefined);
}

/** A SKILL.md at the root may only list the skills under skills/, or be a copy of one. Hermes would find them twice. */
function isIndex(tree: FileTree): boolean {
  const text = tree.text(SKILL_FILE) ?? '';
  const name = readFrontMatter(text, { lastKeyWins: true }).data?.name;
  const skills = tree.under('skills').map(({ path }) => folderOf(path));
  return (
    skills.some((folder) => baseName(folder) === name) ||
    (skills.length > 0 && skills.every((folder) => text.includes(folder)))
  );
}

/** Repositories mirror their skills for each host, in folders such as .claude/. */
function oncePerName(folders: readonly string[]): string[] {
  const rank = (folder: string): number => folder.split('/').length + (/(?:^|\/)\./.test(folder) ? 100 : 0);
  const copies = [...groupBy(folders, baseName).values()];
  return copies.map((same) => same.toSorted((a, b) => rank(a) - rank(b))[0] as string);
}

/** The nearest name that Hermes takes for a profile. */
export function profileNameFor(typed: string): string {
  const plain = typed
    .toLowerCase()
    .replace(/[^a-z\d_]+/g, '-')
    .replace(/^[-_]+|-$/g, '')
    .slice(0, 58);
  return isProfileName(plain) ? plain : `${plain || 'my'}-agent`;
}
