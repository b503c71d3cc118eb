import { baseName, joinPath } from '../core/paths.js';
import type { VendoredRecord } from '../core/record.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { noteGarbage } from '../host/memory.js';
import { Annotations } from './annotations.js';
import type { Claim } from './claims.js';
import { annotatedFolder, isNoticeName, SIDECAR } from './file-names.js';
import { readHeader } from './headers.js';
import type { Parts } from './parts.js';

/** A vendored folder, with the upstream path of each of its files. */
type Copied = Pick<VendoredRecord, 'path' | 'files'>;

/**
 * Collects the licence that each file claims through its header, its `.license` sidecar or a REUSE annotation. Headers
 * that forbid something, and annotations that cannot be read, are added to `parts`.
 */
export function fileClaims(
  tree: FileTree,
  vendored: readonly Copied[],
  licenses: ReadonlySet<PackFile>,
  parts: Parts,
): Claim[] {
  const origins = originsOf(vendored);
  const own = new Annotations();
  const annotating = new Set<PackFile>();
  for (const file of tree.files) {
    const origin = origins.get(file.path);
    const from = origin?.from ?? file.path;
    if (annotatedFolder(from) === undefined) continue;
    (origin?.annotations ?? own).add(file, from);
    annotating.add(file);
  }
  const sidecars = new Map(
    tree.files
      .filter(({ path }) => path.endsWith(SIDECAR))
      .map((sidecar) => [tree.get(sidecar.path.slice(0, -SIDECAR.length)), sidecar] as const)
      .filter(([file]) => file !== undefined),
  );
  const skipped = new Set([...licenses, ...annotating, ...sidecars.values()]);
  const claimIn = (source: PackFile | undefined): Claim | undefined => {
    const header = source && readHeader(source);
    noteGarbage(source?.bytes.length ?? 0);
    if (header && header.restrictions.length > 0) parts.headers.push(header);
    return header?.claim;
  };
  const claims: Claim[] = [];
  for (const file of tree.files) {
    if (skipped.has(file)) continue;
    const { path } = file;
    const [beside, within] = isNoticeName(baseName(path)) ? [] : [claimIn(sidecars.get(file)), claimIn(file)];
    const headerClaim = beside ?? within;
    const origin = origins.get(path);
    const found = (origin?.annotations ?? own).claimFor(
      path,
      origin?.from ?? path,
      headerClaim && { ...headerClaim, about: path },
    );
    if (found) claims.push(found);
  }
  const projects = new Set([own, ...[...origins.values()].map(({ annotations }) => annotations)]);
  parts.faults.push(...[...projects].flatMap(({ faults }) => faults));
  return claims;
}

/** Maps each vendored file to its upstream path, because upstream's annotations refer to files by those paths. */
function originsOf(records: readonly Copied[]): Map<string, { from: string; annotations: Annotations }> {
  return new Map(
    records
      .filter(({ files }) => files.some(({ from }) => annotatedFolder(from) !== undefined))
      .flatMap(({ path: folder, files }) => {
        const annotations = new Annotations();
        return files.map(({ path, from }) => [joinPath(folder, path), { from, annotations }] as const);
      }),
  );
}
