import { readArchive } from '../../archive/read.js';
import { finding, type RawFinding } from '../../core/finding.js';
import type { ManifestFile } from '../../core/record.js';
import { fileSource, sha256OfFile } from '../../host/files.js';
import { fileDifferences } from '../../pack/manifest.js';
import type { Target } from '../../pack/open/target.js';
import { scanAhead } from '../../scrub/scan-ahead.js';
import { hashList, type ScannedFile, startScan } from '../../scrub/scan-tree.js';

export interface SecondPass {
  bytes: number;
  contentDigest: string;
  scans: ScannedFile[];
  findings: RawFinding[];
}

const DIFFERENCE_WORDS = {
  missing: 'the file was scrubbed, but is not in the archive',
  extra: 'the file is in the archive, but was not scrubbed',
  content: 'the file in the archive is not the one that was scrubbed',
  mode: 'the file has other permissions in the archive than it had when it was scrubbed',
} as const;

/**
 * Reads the archive back from disk and scrubs it again, to prove that the bytes that ship are the bytes that were
 * scanned. The scan reuses nothing from the first pass. The hashes of the two passes are then compared.
 */
export async function secondPass(
  path: string,
  { context, waivers }: Pick<Target, 'context' | 'waivers'>,
  written: { hashes: readonly ManifestFile[]; sha256: string },
): Promise<SecondPass> {
  const bytes = fileSource(path);
  const { tree, readable, tarDigest, findings: damage } = await readArchive(bytes, scanAhead(context));
  const finishScan = startScan(tree, context, waivers);
  const onDisk = sha256OfFile(path);
  const scans = await finishScan();
  const differences = readable ? fileDifferences(written.hashes, hashList(tree, scans)) : [];
  const findings = [
    ...damage,
    ...scans.flatMap((scan) => scan.findings),
    ...differences.map(({ path, kind }) =>
      finding('manifest/passes-differ', path, { message: DIFFERENCE_WORDS[kind] }),
    ),
  ];
  if (differences.length === 0 && onDisk !== written.sha256) {
    findings.push(
      finding('manifest/passes-differ', '', { message: 'the archive on disk is not the one that was written' }),
    );
  }
  return { bytes: bytes.length, contentDigest: tarDigest(), scans, findings };
}
