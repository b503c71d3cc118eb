import { baseName, joinPath } from '../core/paths.js';
import type { VendoredRecord } from '../core/record.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { Annotations } from './annotations.js';
import type { Claim } from './claims.js';
import { annotatedFolder, isNoticeName, SIDECAR } from './file-names.js';
import { readHeader } from './headers.js';
import type { Parts } from './parts.js';

type Copied = Pick<VendoredRecord, 'path' | 'files'>;

/** What each file's header, its sidecar and the annotations over it say. Restrictions and faults go to `parts`. */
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
    const { from = file.path, annotations = own } = origins.get(file.path) ?? {};
    if (annotatedFolder(from) === undefined) continue;
    annotations.add(file, from);
    annotating.add(file);
  }
  const claims = tree.files.flatMap((file) => {
    const { path } = file;
    const isSidecar = path.endsWith(SIDECAR) && tree.get(path.slice(0, -SIDECAR.length)) !== undefined;
    if (licenses.has(file) || annotating.has(file) || isSidecar) return [];
    const sidecar = tree.get(path + SIDECAR);
    const headers = [sidecar, file].flatMap(
      (source) => (source && !isNoticeName(baseName(path)) && readHeader(source)) || [],
    );
    parts.headers.push(...headers.filter(({ restrictions }) => restrictions.length > 0));
    const stated = headers.find(({ claim }) => claim)?.claim;
    const { from = path, annotations = own } = origins.get(path) ?? {};
    return annotations.claimFor(path, from, stated && { ...stated, about: path }) ?? [];
  });
  const projects = new Set([own, ...[...origins.values()].map(({ annotations }) => annotations)]);
  parts.faults.push(...[...projects].flatMap(({ faults }) => faults));
  return claims;
}

/** Upstream's annotations name its files by the paths that they had there. */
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
