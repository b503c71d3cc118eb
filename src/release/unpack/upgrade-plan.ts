import { sha256 } from '../../core/bytes.js';
import { PackError } from '../../core/errors.js';
import { comparePaths, folderOf, foldPath, lineage } from '../../core/paths.js';
import { MANIFEST_PATH, type ManifestFile } from '../../core/record.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { isWritersOwn } from '../../core/unwanted.js';
import { readFolder } from '../../host/read-folder.js';
import type { FileChange } from '../../host/writer/writer.js';

/** What lies in the folder of an earlier version. */
export interface Present {
  /** The regular files that either version names. */
  files: FileTree;
  /** Everything else, unread: other files, links, and folders that neither version enters. */
  others: readonly string[];
  /** Those of the others that are links. */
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
  /** The user's entry that is in its way. */
  obstacle: string;
  /** False where both versions have the same file, so that the user misses nothing. */
  changed: boolean;
}

/** Reads only the files that are named, and follows no link. */
export function readPresent(root: string, named: ReadonlySet<string>): Present {
  const folders = new Set([...named].flatMap((path) => lineage(folderOf(path))));
  const others: string[] = [];
  const links: string[] = [];
  const { files, refusal } = readFolder(root, {
    modes: true,
    wanted({ path, kind }) {
      const isKnown = kind === 'file' ? named.has(path) : kind === 'folder' && folders.has(path);
      if (!isKnown && !isWritersOwn(path)) others.push(path);
      if (kind === 'link') links.push(path);
      return isKnown;
    },
  });
  if (refusal) throw new PackError('invalid-input', `${root} cannot be compared with the release: ${refusal.message}`);
  return { files: new FileTree(files), others, links };
}

export function newFile({ path, bytes, executable }: PackFile): FileChange {
  return { path, after: bytes, mode: executable ? 0o755 : 0o644, executable };
}

/** The plan as the writer takes it. */
export function fileChanges({ write, remove }: Pick<UpgradePlan, 'write' | 'remove'>, present: Present): FileChange[] {
  const changes = [...remove.map((path) => ({ path })), ...write.map(newFile)];
  return changes.map((change) => ({ ...change, before: present.files.get(change.path)?.bytes }));
}

/** A three-way comparison of the earlier version, the folder and the new version. Only untouched files give way. */
export function planUpgrade(earlier: readonly ManifestFile[], present: Present, next: FileTree): UpgradePlan {
  const shipped = new Map(earlier.map((file) => [file.path, file]));
  const isAsShipped = ({ path, bytes }: PackFile) =>
    path === MANIFEST_PATH || shipped.get(path)?.sha256 === sha256(bytes);
  const isAsNext = ({ path, bytes }: PackFile) => next.get(path)?.bytes.equals(bytes) === true;
  const edited = present.files.files.filter((file) => !isAsNext(file) && !isAsShipped(file)).map(({ path }) => path);
  const kept = new Set([...edited, ...present.others].sort(comparePaths));
  const obstacleTo = obstacles(kept);

  const write: PackFile[] = [];
  const blocked: Blocked[] = [];
  for (const file of next.files) {
    const obstacle = obstacleTo(file.path);
    if (obstacle !== undefined)
      blocked.push({ path: file.path, obstacle, changed: file.path === MANIFEST_PATH || !isAsShipped(file) });
    else if (!isInPlace(file, present.files.get(file.path), shipped.get(file.path))) write.push(file);
  }
  const remove = present.files.files.map(({ path }) => path).filter((path) => !next.get(path) && !kept.has(path));
  return { write: manifestLast(write), remove, kept: [...kept], blocked };
}

function isInPlace(file: PackFile, there: PackFile | undefined, shipped: ManifestFile | undefined): boolean {
  return there?.bytes.equals(file.bytes) === true && (shipped?.mode === '755') === file.executable;
}

function manifestLast(files: readonly PackFile[]): PackFile[] {
  return files.toSorted((a, b) => Number(a.path === MANIFEST_PATH) - Number(b.path === MANIFEST_PATH));
}

/** Finds the user's entry that lies at a path, above it or below it, on a disk that ignores letter case too. */
function obstacles(kept: ReadonlySet<string>): (path: string) => string | undefined {
  const at = new Map([...kept].map((path) => [foldPath(path), path]));
  const above = new Map([...kept].flatMap((path) => lineage(foldPath(path)).map((folder) => [folder, path] as const)));
  return (path) => {
    const folded = foldPath(path);
    return above.get(folded) ?? at.get(lineage(folded).find((part) => at.has(part)) ?? '');
  };
}
