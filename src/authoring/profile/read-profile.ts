import { join } from 'node:path';
import { readArchive, refuseOversize } from '../../archive/read.js';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf, isUnder, lineage } from '../../core/paths.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { FileTree } from '../../core/tree.js';
import { isInStore, isStorePath, unwantedEntry, unwantedPart } from '../../core/unwanted.js';
import { BUNDLED_RECORD, type ProfileSkill, profileSkills } from '../../hermes/profile-skills.js';
import { SETTINGS_PATHS } from '../../hermes/settings-paths.js';
import { hermesRoot } from '../../host/environment.js';
import { kindOf, readBytes, sizeOf } from '../../host/files.js';
import { type FolderEntry, readFolder } from '../../host/read-folder.js';
import { HUB_LOCK, INSTALLER_LOCKS } from '../../license/origins.js';
import { licensedFolder } from '../../license/parts.js';
import { isLegalPath } from '../../license/provenance-files.js';
import { LEGAL_FILE } from '../../pack/layout.js';
import { isPack } from '../../pack/locate.js';
import { isSettingsFile, type SettingsFile, settingsFilesIn } from '../../scrub/local/settings-files.js';
import { credentialStoresIn, isPublicByDesign, storeText, storeTexts } from '../../scrub/local/stores.js';

export interface Profile {
  /** The files that were read: those that may be copied, and those that are only read for information. */
  tree: FileTree;
  skills: ProfileSkill[];
  /** The paths of the files and folders that were not read. A folder's path ends with "/". */
  unopened: string[];
  /** The text of each credential store. */
  stores: string[];
  settings: SettingsFile[];
  /** The profile's folder. Absent if the profile was read from an export. */
  folder?: string;
  findings: RawFinding[];
}

type Contents = Omit<Profile, 'skills'>;

export const SOUL = 'SOUL.md';
export const CONFIG = 'config.yaml';
export const JOBS = SETTINGS_PATHS.jobs;
/** The folders whose files can be copied. */
const CONTENT_FOLDERS = ['skills', 'hooks', 'scripts'];
export const DISTRIBUTION = 'distribution.yaml';
export const ABOUT = 'profile.yaml';
export const MEMORIES = ['memories/USER.md', 'memories/MEMORY.md', 'USER.md', 'MEMORY.md'];
const FILES_READ = [SOUL, CONFIG, JOBS, ABOUT, DISTRIBUTION, BUNDLED_RECORD, ...INSTALLER_LOCKS, ...MEMORIES];
const WHAT_TO_GIVE =
  "Give a profile's name, its folder (~/.hermes/profiles/NAME), or what `hermes profile export` wrote.";

/** Reads a Hermes profile, given its folder, its export or its name. It never writes to the profile. */
export async function readProfile(from: string): Promise<Profile> {
  const place = locateProfile(from);
  const contents = kindOf(place) === 'folder' ? fromFolder(place) : await fromExport(place);
  const { tree, unopened } = contents;
  if (unopened.includes(RECIPE_FILE))
    throw new PackError('usage', '--from names a pack, not a Hermes profile', WHAT_TO_GIVE);
  if (!tree.get(SOUL) && !tree.get(CONFIG) && tree.under('skills').length === 0)
    throw new PackError(
      'not-found',
      `--from names no Hermes profile: there is no ${SOUL}, ${CONFIG} or skills folder`,
      WHAT_TO_GIVE,
    );
  const skills = profileSkills(tree);
  // Settings files in an unchanged third-party skill hold that skill's sample values, and not the owner's credentials.
  const untouched = new Set(skills.filter(({ origin }) => origin?.changed === false).map(({ folder }) => folder));
  const settings = contents.settings.filter(({ path }) => !lineage(path).some((folder) => untouched.has(folder)));
  return { ...contents, skills, settings };
}

/** Turns `--from` into a path. An existing path wins over a profile's name, unless that path is a pack. */
export function locateProfile(from: string): string {
  if (kindOf(from) !== 'missing' && !isPack(from)) return from;
  const named = from === 'default' ? hermesRoot() : join(hermesRoot(), 'profiles', from);
  if (/^[\w-]+$/.test(from) && kindOf(named) === 'folder') return named;
  if (isPack(from)) return from;
  throw new PackError('not-found', `no such profile: ${from}`, WHAT_TO_GIVE);
}

/** A licence or notice, or one of the texts in a LICENSES folder. */
export function isLegalFile(path: string): boolean {
  return isLegalPath(path) || LEGAL_FILE.test(path) || baseName(folderOf(path)) === 'LICENSES';
}

export function isContent(path: string): boolean {
  return CONTENT_FOLDERS.includes(path.split('/', 1)[0] ?? '');
}

function isWanted({ path, name, kind }: FolderEntry): boolean {
  if (CONTENT_FOLDERS.includes(path) || path === 'LICENSES' || FILES_READ.includes(path)) return true;
  if (kind !== 'folder' && licensedFolder(path) === '' && isLegalFile(path)) return true;
  if (kind === 'folder' && FILES_READ.some((file) => isUnder(file, path))) return true;
  if (!isContent(path) || isUnder(path, folderOf(HUB_LOCK))) return false;
  // Bytecode is read because Hermes's hash of a skill includes it (`_dir_hash` in tools/skills_sync.py). Other caches
  // are skipped, since they can be huge.
  return kind === 'file' || name === '__pycache__' || !unwantedEntry(name, kind === 'folder', false);
}

function fromFolder(root: string): Contents {
  const unopened: string[] = [];
  const stores = new Set(credentialStoresIn(root));
  const { files, unread, refusal } = readFolder(root, {
    wanted(entry) {
      const { path, name, kind } = entry;
      if (unwantedEntry(name, kind === 'folder', path === name) === 'credential-store' || isStorePath(path))
        stores.add(join(root, path));
      if (!isWanted(entry)) unopened.push(kind === 'folder' ? `${path}/` : path);
      return isWanted(entry);
    },
  });
  if (refusal)
    throw new PackError('limit', `the profile's skills, hooks and scripts are past a limit: ${refusal.message}`);
  const findings = unread.map(({ path }) => finding('source/profile-not-read', path));
  const texts = [...stores].flatMap((store) => storeTexts(store));
  return {
    tree: new FileTree(files),
    unopened,
    stores: texts,
    settings: settingsFilesIn(root),
    folder: root,
    findings,
  };
}

/** Reads what `hermes profile export` wrote. Symbolic links, which are errors in a pack's archive, are only skipped. */
async function fromExport(file: string): Promise<Contents> {
  const { tree, readable, findings } = refuseOversize(sizeOf(file)) ?? (await readArchive(readBytes(file)));
  if (!readable)
    throw new PackError(
      'invalid-input',
      `the export cannot be read: ${findings[0]?.message}`,
      "Give the profile's folder instead.",
    );
  const isStore = (path: string): boolean => isInStore(path) && !isPublicByDesign(path);
  const isCopied = (path: string): boolean => [SOUL, CONFIG, JOBS].includes(path) || isContent(path);
  const unread = findings
    .filter(({ path }) => isCopied(path) && !tree.get(path) && !unwantedPart(`${path}/x`))
    .map(({ path }) => finding('source/profile-not-read', path));
  return {
    tree,
    unopened: [],
    stores: tree.files.filter(({ path }) => isStore(path)).map(({ bytes }) => storeText(bytes)),
    settings: tree.files
      .filter(({ path }) => isSettingsFile(path))
      .map(({ path, bytes }) => ({ path, text: storeText(bytes) })),
    findings: tree.get('.env') ? unread : [...unread, finding('source/export-without-credentials', '')],
  };
}
