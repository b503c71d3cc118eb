import { join } from 'node:path';
import { loadCompressor } from '../../archive/deflate.js';
import type { PackRecord } from '../../core/record.js';
import { archiveName, DEFAULT_OUTPUT } from '../../core/release-names.js';
import { remove, sizeOf } from '../../host/files.js';
import { noteGarbage } from '../../host/memory.js';
import { expectWork } from '../../host/pool.js';
import { step } from '../../host/run.js';
import { stageFile, undoInterrupted } from '../../host/writer/writer.js';
import { type Compression, startCompressing } from '../../pack/compress.js';
import { locateSource } from '../../pack/locate.js';
import { openPack } from '../../pack/open/source.js';
import type { Target } from '../../pack/open/target.js';
import { sealPack } from '../../pack/seal.js';
import { redactor } from '../../scrub/redactor.js';
import { type ScannedFile, startScan } from '../../scrub/scan-tree.js';
import type { Previous } from '../earlier-releases.js';
import { draftChangeNote, placeOutputs } from './outputs.js';
import type { Draft } from './result.js';
import { type BuildOptions, type BuildResult, resultOf, verdictOn } from './result.js';
import { secondPass } from './second-pass.js';

/**
 * Builds the archive of a pack, given by its folder or its name. The files are checked and scrubbed, compressed into a
 * temporary file, and then read back and scrubbed again. Nothing reaches the output folder unless every step passes.
 */
export function build(pack: string, options: BuildOptions = {}): Promise<BuildResult> {
  return withEarlierReleases(options, (previous) => buildWithPrevious(previous, pack, options));
}

/** Opens what `--previous` names while `work` runs. Most builds have none, and start sooner without the code for it. */
export async function withEarlierReleases<T>(
  { previous }: BuildOptions,
  work: (previous?: Previous) => Promise<T>,
): Promise<T> {
  return previous === undefined ? work() : (await import('../earlier-releases.js')).withPrevious(previous, work);
}

/** Like `build`, but takes earlier releases that are already open, so that `buildAll` fetches a remote only once. */
export async function buildWithPrevious(
  previous: Previous | undefined,
  pack: string,
  options: BuildOptions,
): Promise<BuildResult> {
  await step('reading the source');
  const location = locateSource(pack);
  await undoInterrupted(location.root);
  const meanwhile = options.dryRun ? undefined : loadCompressor;
  const target = await openPack(location, { ...options, scrubbing: true, meanwhile });
  if (target.record === undefined) return resultOf(target, target.tree, target.findings, options);

  await step('checking, and scrubbing the source');
  expectWork(target.tree.totalBytes, { heavy: !options.dryRun });
  const finishScan = startScan(target.tree, target.context, target.waivers);
  // Compression runs during the scrub to save time. It stays in memory, so nothing is written before the scrub passes.
  const compression = options.dryRun ? undefined : startCompressing(target.record.name, target.tree);
  try {
    const draft = await draftPack(target, target.record, finishScan, options, previous);
    const checked = verdictOn(draft, [], options);
    return checked.ok && compression ? await release(draft, compression, options) : checked;
  } finally {
    compression?.cancel();
  }
}

async function release(draft: Draft, compression: Compression, options: BuildOptions): Promise<BuildResult> {
  await step('writing the archive');
  // Only the callback refers to the compressed pieces, so their memory can be freed before the second pass.
  const { temporary, sha256 } = await compression
    .finish(draft.tree)
    .then(({ pieces, sha256 }) => ({ temporary: stageFile(draft.path, pieces), sha256 }));
  noteGarbage(sizeOf(temporary));
  return checkAndPlace(draft, temporary, sha256, options).finally(() => remove(temporary));
}

async function checkAndPlace(
  draft: Draft,
  temporary: string,
  sha256: string,
  options: BuildOptions,
): Promise<BuildResult> {
  await step('reading the archive back, and scrubbing it');
  const { bytes, contentDigest, scans, findings } = await secondPass(temporary, draft.target, {
    hashes: draft.hashes,
    sha256,
  });
  const archive = { path: draft.path, sha256, bytes, files: scans.length };
  const note = await draftChangeNote(draft, { ...archive, contentDigest }, scans);
  const result = verdictOn(draft, findings.concat(note.findings), options);
  if (!result.ok) return result;

  await step('renaming it into place');
  const current = redactor();
  const placed = await placeOutputs(archive, temporary, note.text, options.sign);
  return {
    ...result,
    archive: { ...archive, path: current.location(archive.path) },
    changeNote: current.allow(note.text),
    ...placed,
  };
}

async function draftPack(
  target: Target,
  record: PackRecord,
  finishScan: () => Promise<ScannedFile[]>,
  options: BuildOptions,
  earlier?: Previous,
): Promise<Draft> {
  const sealed = await sealPack(target, record, finishScan);
  const previous = await earlier?.(record.name, async (releases) =>
    (await import('./previous.js')).compareWithPrevious(releases, target, record),
  );
  const path = join(options.out ?? DEFAULT_OUTPUT, archiveName(record));
  return { ...sealed, findings: sealed.findings.concat(previous?.findings ?? []), target, record, path, previous };
}
