import { isAbsolute, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readArchive } from '../../archive/read.js';
import { sha256 } from '../../core/bytes.js';
import { attempt } from '../../core/errors.js';
import { type EnvRequirement, MANIFEST_PATH, type Manifest, type ManifestFile } from '../../core/record.js';
import { isMapping, valueAt } from '../../core/shape.js';
import type { Subject } from '../../core/subject.js';
import { FileTree, type PackFile, textFile } from '../../core/tree.js';
import { unwantedPart } from '../../core/unwanted.js';
import { readYaml } from '../../core/yaml.js';
import { SKIPPED_ROOTS } from '../../hermes/config/distribution.js';
import { SETTINGS_PATHS } from '../../hermes/settings-paths.js';
import { fileSource, kindOf, readIfPresent, sha256OfFile } from '../../host/files.js';
import { DISTRIBUTION_PATH } from '../../pack/assemble/distribution.js';
import { readManifest } from '../../pack/manifest.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { describeBehaviourChanges } from '../diff/changes.js';
import { compareBehaviour } from '../diff/compare-behaviour.js';
import { manifestEntry } from '../unpack/upgrade-plan.js';
import { VERSION_KEY } from './hermes-edits.js';
import { readLikeHermes } from './read-config.js';
import { type InstallRecord, type KeptRelease, keptArchive } from './record.js';
import { envExample } from './variables.js';

export const CONFIG_PATH: string = SETTINGS_PATHS.configs[0];
export const JOBS_PATH: string = SETTINGS_PATHS.jobs;

/** Marks a file of the earlier release that Hermes or the operator has rewritten, and of which no copy is left. */
export const LOST = 'lost';
/** The earlier release's config or jobs file, from which a merge starts. Undefined if that release had none. */
export type Base = Buffer | typeof LOST | undefined;

/** What an earlier release put into a profile. */
export interface Earlier {
  name: string;
  version: string | null;
  /** The files that were copied into the profile as they are, as opposed to merged. */
  files: ManifestFile[];
  config: Base;
  jobs: Base;
  env: EnvRequirement[];
  /** What the new release does differently, in sentences. Null when no copy of the earlier one is kept. */
  behaviourChanges: string[] | null;
}

/**
 * Whether a file is copied into the profile. Settings and jobs are merged instead, and what Hermes's own installer
 * leaves out is left out here too.
 */
export function isCopied(path: string): boolean {
  const root = path.split('/', 1)[0] as string;
  return (
    path !== CONFIG_PATH && path !== JOBS_PATH && !SKIPPED_ROOTS.includes(root.toLowerCase()) && !unwantedPart(path)
  );
}

/** The files that a release puts into a profile whole. */
export function copiedFiles({ tree, manifest }: ArchiveTarget): FileTree {
  const copied = tree.files.filter(({ path }) => isCopied(path));
  const distribution = tree.text(DISTRIBUTION_PATH);
  // `hermes profile update` would replace whole folders, and so delete the operator's files. It refuses a profile with
  // no `source` (`update_distribution` in hermes_cli/profile_distribution.py), so that key is removed.
  const sourceless = distribution?.replace(/^["']?source["']?[ \t]*:.*\n?(?:[ \t]+.*\n?)*/m, '') ?? '';
  const edited = distribution && sourceless !== distribution ? [textFile(DISTRIBUTION_PATH, sourceless)] : [];
  return new FileTree([...copied, ...edited, ...envExample(tree, manifest?.env ?? [])]);
}

/** The file that config.yaml is made from. */
export function configOf(tree: FileTree): PackFile | undefined {
  return SETTINGS_PATHS.configs.map((path) => tree.get(path)).find(Boolean);
}

export function manifestIn(root: string): Manifest | undefined {
  const bytes = readIfPresent(join(root, MANIFEST_PATH));
  return readManifest(new FileTree(bytes && [{ path: MANIFEST_PATH, bytes, executable: false }])).manifest;
}

/** Reads the installed release from the profile's saved archive, or else from the manifest that Hermes copied there. */
export async function readEarlier(
  root: string,
  record: InstallRecord | undefined,
  next: ArchiveTarget,
  nextDigest: string,
): Promise<Earlier | undefined> {
  const isSame = record?.current.sha256 === nextDigest;
  const tree = isSame ? next.tree : record && (await readKept(root, record.current));
  if (!record || !tree) return fromManifest(root, next.tree);
  const { manifest } = readManifest(tree);
  const files = (manifest?.files ?? tree.files.map(manifestEntry)).filter(({ path }) => isCopied(path));
  const subject: Subject = { kind: 'archive', name: record.name, tree, record: manifest, leftOut: [] };
  // A slice of the tree's memory would keep all of it from being freed.
  const copyOf = (file: PackFile | undefined): Base => file && Buffer.from(file.bytes);
  return {
    name: record.name,
    version: record.current.version,
    files: [...files, ...envExample(tree, manifest?.env ?? []).map(manifestEntry)],
    config: copyOf(configOf(tree)),
    jobs: copyOf(tree.get(JOBS_PATH)),
    env: manifest?.env ?? [],
    behaviourChanges: isSame ? [] : describeBehaviourChanges(compareBehaviour(subject, next)),
  };
}

/** The archive is read piece by piece, since the new release is in memory too. */
async function readKept(root: string, release: KeptRelease): Promise<FileTree | undefined> {
  const path = join(root, keptArchive(release));
  if (kindOf(path) !== 'file' || sha256OfFile(path) !== release.sha256) return undefined;
  return (await readArchive(fileSource(path))).tree;
}

function fromManifest(root: string, next: FileTree): Earlier | undefined {
  const manifest = manifestIn(root);
  if (!manifest) return undefined;
  const { name, version, files, env } = manifest;
  const source = valueAt(readYaml(String(readIfPresent(join(root, DISTRIBUTION_PATH)) ?? '')).value, 'source');
  const folders = typeof source === 'string' && isAbsolute(source) ? [root, source] : [root];
  // The manifest has only hashes. Look for the bytes in the profile, in the folder that Hermes installed from, and in
  // the new release.
  const recover = (paths: readonly string[]): Base => {
    const entry = paths.map((wanted) => files.find(({ path }) => path === wanted)).find(Boolean);
    if (!entry) return undefined;
    const onDisk = folders.map((folder) => attempt(() => readIfPresent(join(folder, entry.path))));
    const copies = [...onDisk, next.get(entry.path)?.bytes];
    return copies.find((bytes) => bytes && sha256(bytes) === entry.sha256) ?? LOST;
  };
  const [shipped, jobs] = [recover(SETTINGS_PATHS.configs), recover([JOBS_PATH])];
  const config = files.some(({ path }) => path === CONFIG_PATH) ? shipped : templateBase(root, shipped);
  return {
    name,
    version,
    files: files.filter(({ path }) => isCopied(path)),
    config,
    jobs,
    env,
    behaviourChanges: null,
  };
}

/**
 * The base for a pack that has a config template, which Hermes never reads. Only if config.yaml was copied from the
 * template do the settings that it lacks count as removed by the operator.
 */
function templateBase(root: string, template: Base): Base {
  const own = readIfPresent(join(root, CONFIG_PATH));
  if (!own || !template || template === LOST) return template;
  const [mine, theirs] = [own, template].map((bytes) => readLikeHermes(String(bytes)).value);
  return shareValue(mine, theirs) ? template : LOST;
}

function shareValue(one: unknown, other: unknown): boolean {
  if (!isMapping(one) || !isMapping(other)) return isDeepStrictEqual(one, other);
  return Object.keys(one).some((key) => key !== VERSION_KEY && shareValue(one[key], other[key]));
}
