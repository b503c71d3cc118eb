import { sha256 } from '../../core/bytes.js';
import { PackError } from '../../core/errors.js';
import { memoizedFor } from '../../core/memoized.js';
import { comparePaths, folderOf, foldPath, lineage } from '../../core/paths.js';
import { MANIFEST_PATH, type ManifestFile } from '../../core/record.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { isLockOrTemporary } from '../../core/unwanted.js';
import { fingerprint } from '../../host/fingerprint.js';
import { readFolder } from '../../host/read-folder.js';
import type { FileChange } from '../../host/writer/writer.js';

/** Files by path. Only their hashes are held, so that a large pack is not in memory twice. */
export type Listing = ReadonlyMap<string, ManifestFile>;

/** What is in the folder that is being upgraded. */
export interface Present {
  /** The regular files that are in the earlier or the new version. */
  files: Listing;
  /** Everything else, which is not read: other files, links, and folders in which neither version has a file. */
  others: readonly string[];
  /** The paths in `others` that are links. */
  links: readonly string[];
}

export interface UpgradePlan {
  /** The manifest comes last, so that an interrupted upgrade can be run again. */
  write: PackFile[];
  remove: string[];
  /** What the user changed or added. */
  kept: string[];
  blocked: Blocked[];
}

/** A file of the new version that cannot be written. */
export interface Blocked {
  path: string;
  /** The user's file, folder or link that is in the way. */
  obstacle: string;
  /** False if the file is the same in both versions, so that the user misses no change. */
  changed: boolean;
}

/** Each file is hashed once, however often it is compared. */
export const manifestEntry: (file: PackFile) => ManifestFile = memoizedFor(({ path, bytes, executable }) => ({
  path,
  size: bytes.length,
  mode: executable ? '755' : '644',
  sha256: sha256(bytes),
}));

export function listingOf(files: Iterable<ManifestFile>): Listing {
  return new Map(Array.from(files, (file) => [file.path, file]));
}

/** Hashes only the files that are named, and follows no link. */
export function readPresent(root: string, named: ReadonlySet<string>): Present {
  const folders = new Set([...named].flatMap((path) => lineage(folderOf(path))));
  const [found, others, links]: [string[], string[], string[]] = [[], [], []];
  const { refusal } = readFolder(root, {
    wanted({ path, kind }) {
      if (kind === 'folder' && folders.has(path)) return true;
      if (kind === 'file' && named.has(path)) found.push(path);
      else if (!isLockOrTemporary(path)) others.push(path);
      if (kind === 'link') links.push(path);
      return false;
    },
  });
  if (refusal) throw new PackError('invalid-input', `${root} cannot be compared with the release: ${refusal.message}`);
  return { files: listingOf(found.sort(comparePaths).map((path) => fingerprint(root, path))), others, links };
}

export function newFile({ path, bytes, executable }: PackFile): FileChange {
  return { path, after: bytes, mode: executable ? 0o755 : 0o644, executable };
}

/** Turns the plan into writes. A file keeps the user's execute bit, unless the new version changes that bit. */
export function fileChanges(
  { write, remove }: Pick<UpgradePlan, 'write' | 'remove'>,
  earlier: Listing,
  present: Present,
): FileChange[] {
  const written = write.map((file) => ({
    ...newFile(file),
    executable: changesMode(file, earlier) ? file.executable : undefined,
  }));
  const changes = [...remove.map((path) => ({ path })), ...written];
  return changes.map((change) => ({ ...change, beforeSha256: present.files.get(change.path)?.sha256 }));
}

function changesMode({ path, executable }: PackFile, earlier: Listing): boolean {
  return (earlier.get(path)?.mode === '755') !== executable;
}

/** A three-way comparison of the earlier version, the folder and the new version. Only untouched files are replaced. */
export function planUpgrade(earlier: Listing, present: Present, next: FileTree): UpgradePlan {
  const kept = new Set(usersPaths(earlier, present, next));
  const obstacleTo = obstacles(kept);

  const write: PackFile[] = [];
  const blocked: Blocked[] = [];
  for (const file of next.files) {
    const { path, executable } = file;
    const obstacle = obstacleTo(path);
    const needsMode = changesMode(file, earlier) && (present.files.get(path)?.mode === '755') !== executable;
    if (obstacle !== undefined)
      blocked.push({ path, obstacle, changed: path === MANIFEST_PATH || !isIn(earlier, file) });
    else if (needsMode || !isIn(present.files, file)) write.push(file);
  }
  const remove = [...present.files.keys()].filter((path) => !next.get(path) && !kept.has(path));
  return { write: manifestLast(write), remove, kept: [...kept], blocked };
}

/** What the user changed or added, in order. A file that matches either version is not theirs. */
function usersPaths(earlier: Listing, present: Present, next: FileTree): string[] {
  const isEdited = ({ path, sha256 }: ManifestFile): boolean =>
    path !== MANIFEST_PATH && earlier.get(path)?.sha256 !== sha256 && !isIn(present.files, next.get(path));
  const edited = [...present.files.values()].filter(isEdited).map(({ path }) => path);
  return [...edited, ...present.others].sort(comparePaths);
}

/** Whether the listing has this file, with the same content. A file that it lacks is not hashed. */
function isIn(listing: Listing, file: PackFile | undefined): boolean {
  return file !== undefined && listing.has(file.path) && listing.get(file.path)?.sha256 === manifestEntry(file).sha256;
}

function manifestLast(files: readonly PackFile[]): PackFile[] {
  return files.toSorted((a, b) => Number(a.path === MANIFEST_PATH) - Number(b.path === MANIFEST_PATH));
}

/**
 * Returns a function that finds the user's file at, above or below a path. Letter case is ignored, as some disks do.
 */
function obstacles(kept: ReadonlySet<string>): (path: string) => string | undefined {
  const at = new Map([...kept].map((path) => [foldPath(path), path]));
  const above = new Map([...kept].flatMap((path) => lineage(foldPath(path)).map((folder) => [folder, path] as const)));
  return (path) => {
    if (kept.size === 0) return undefined;
    const folded = foldPath(path);
    return above.get(folded) ?? at.get(lineage(folded).find((part) => at.has(part)) ?? '');
  };
}
