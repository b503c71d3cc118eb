import { basename, dirname } from 'node:path';
import type { RawFinding } from '../../core/finding.js';
import { archiveName, companionsOf } from '../../core/release-names.js';
import { FileTree, textFile } from '../../core/tree.js';
import { waiverLookup } from '../../core/waivers.js';
import { kindOf, readBytes, sha256OfFile } from '../../host/files.js';
import { applyChanges, editing } from '../../host/writer/writer.js';
import { manifestWaivers } from '../../pack/manifest.js';
import { outputChange, refuseToReplace } from '../../pack/outputs.js';
import { overLimit } from '../../pack/seal.js';
import { redactor } from '../../scrub/redactor.js';
import { scanTree } from '../../scrub/scan-tree.js';
import { signArchive } from '../signature.js';
import { changeNote, type NoteFacts } from './change-note.js';
import type { ArchiveSummary, BuildResult, Draft } from './result.js';

/**
 * Words the changeNote and returns its text, which `placeOutputs` saves later. The note is published too, so it is
 * scrubbed like any file. The findings also say if the note or the archive exceeds the pack's size limits. `record` is
 * what the pack declares about itself in its manifest. `pins` holds the archive's digests, size and number of files.
 */
export async function draftChangeNote(
  { target, record, waivers, findings: packFindings, previous }: Draft,
  pins: NoteFacts['pins'],
  coverage: NoteFacts['coverage'],
): Promise<{ text: string; findings: RawFinding[] }> {
  const waiverOf = waiverLookup(target.waivers);
  const waived = packFindings.filter(waiverOf);
  const text = changeNote({
    pins,
    coverage,
    manifest: { ...record, ...manifestWaivers(waivers) },
    comparison: previous?.comparison,
    changelog: target.tree.text('CHANGELOG.md'),
    privateListUsed: target.privateListUsed,
    // `target.waivers` holds all waivers, and `waivers` only those that ship. The others in use are local: they cover
    // matches of the private list or of the builder's own details, so the note only counts them.
    localWaivers: new Set(waived.map(waiverOf)).size - waivers.length,
  });
  const name = companionsOf(archiveName(record)).changeNote;
  const scans = await scanTree(new FileTree([textFile(name, text)]), target.context);
  // The note only repeats text from the pack's files, so a value that is waived in a file is also waived in the note.
  const waivedValues = new Set(waived.map(({ digest }) => digest));
  const { limits } = record;
  const findings = [
    ...scans.flatMap((scan) => scan.findings).filter(({ digest }) => !waivedValues.has(digest)),
    ...overLimit('', 'the archive', pins.bytes, limits?.archiveBytes, 'byte'),
    ...overLimit(
      '',
      'the changeNote, shortened as far as it can be,',
      text.length,
      limits?.changeNoteChars,
      'character',
    ),
  ];
  return { text, findings };
}

/** Moves the temporary archive to its final path, and writes its checksum, changeNote and signature beside it. */
export async function placeOutputs(
  archive: ArchiveSummary,
  temporary: string,
  note: string,
  signingKey: string | undefined,
): Promise<Pick<BuildResult, 'signature' | 'replaced'>> {
  const { checksum, changeNote, signature } = companionsOf(archive.path);
  const companions = new Map<string, string | Buffer>([
    [checksum, `${archive.sha256}  ${basename(archive.path)}\n`],
    [changeNote, note],
  ]);
  if (signingKey !== undefined) companions.set(signature, await signArchive(readBytes(temporary), signingKey));
  const folder = dirname(archive.path);
  // `editing` locks the folder, so that no other run changes it between the checks and the writes.
  return editing(folder, async () => {
    // Each call throws only if the path holds something other than an empty file or an earlier output of that kind.
    refuseToReplace(archive.path, 'archive');
    refuseToReplace(checksum, 'checksum');
    refuseToReplace(changeNote, 'change note');
    const older = kindOf(archive.path) === 'file' ? sha256OfFile(archive.path) : undefined;
    const isSame = older === archive.sha256;
    // The old checksum, note and signature are removed before the archive is replaced, so that another process never
    // finds the new archive beside the files of an older build.
    await applyChanges(folder, [
      ...(isSame ? [] : [signature, checksum, changeNote].map((path) => outputChange(path))),
      outputChange(archive.path, { staged: temporary }),
      ...[...companions].map(([path, text]) => outputChange(path, { after: Buffer.from(text) })),
    ]);
    return { signature: signingKey && redactor().location(signature), replaced: isSame ? undefined : older };
  });
}
