import { sha256 } from '../../core/bytes.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { MANIFEST_PATH } from '../../core/record.js';
import { TOOL } from '../../core/tool.js';
import { compressTree } from '../../pack/compress.js';
import { locateSource } from '../../pack/locate.js';
import { fileDifferences } from '../../pack/manifest.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { openPack } from '../../pack/open/source.js';
import { sealPack } from '../../pack/seal.js';
import { hashList } from '../../scrub/scan-tree.js';

const DIFFERENCE_WORDS = {
  missing: 'a build of the source has this file, but the archive lacks it',
  extra: 'the archive has this file, but a build of the source does not',
  content: 'this file has other content in a build of the source',
  mode: 'this file has other permissions in a build of the source',
} as const;

/** Rebuilds the pack in memory, with the archive's own `--with` choices, and explains any difference. */
export async function compareWithSource(archive: ArchiveTarget, digest: string, pack: string): Promise<RawFinding[]> {
  const source = await openPack(locateSource(pack), { with: archive.manifest?.with, ignoreUnknownChoices: true });
  const differs = (path: string, message: string, hint?: string): RawFinding =>
    finding('manifest/rebuild-differs', path, { message, hint });
  const fault = source.findings.find(({ severity }) => severity === 'error');
  if (fault || source.record === undefined) {
    return [differs('', `the source cannot be assembled: ${fault?.path}: ${fault?.message}`, fault?.hint)];
  }
  const sealed = await sealPack(source, source.record);
  const shipped = hashList(
    archive.tree,
    archive.tree.files.map(({ path, bytes }) => ({ path, sha256: sha256(bytes) })),
  );
  const differences = fileDifferences(sealed.hashes, shipped);
  if (differences.length === 0) {
    if ((await compressTree(source.record.name, sealed.tree)).sha256 === digest) return [];
    const message = 'the source gives the same files, but the archive was packed or compressed again';
    return [finding('manifest/recompressed', '', { message })];
  }

  const builtWith = archive.manifest?.tool.version ?? TOOL.version;
  const toolMessage = `the archive was built by version ${builtWith} of the tool, and this is ${TOOL.version}`;
  // The manifest changes whenever another file does, so it is reported only if nothing else differs.
  const causes = differences.filter(
    ({ path }) => path !== MANIFEST_PATH || (differences.length === 1 && builtWith === TOOL.version),
  );
  return [
    ...(builtWith === TOOL.version
      ? []
      : [differs(MANIFEST_PATH, toolMessage, 'Rebuild with the version that made the archive.')]),
    ...causes.map(({ path, kind }) => differs(path, DIFFERENCE_WORDS[kind])),
  ];
}
