import { Staging } from '../../host/staging.js';
import { locatePack } from '../../source/locate.js';
import { openPack } from '../open-pack.js';
import { startScan } from '../scan-tree.js';
import { type Compression, startCompressing } from './compress.js';
import { type Draft, draftPack } from './draft.js';
import { publish, writeChangeNote } from './outputs.js';
import type { BuildOptions, BuildResult } from './result.js';
import { secondPass } from './second-pass.js';
import { resultOf, verdictOn } from './verdict.js';

/** Builds a pack, given by folder or name. Nothing reaches the output folder unless every step passes. */
export async function build(pack: string, options: BuildOptions = {}): Promise<BuildResult> {
  options.onStep?.('reading the source');
  const target = await openPack(locatePack(pack), { ...options, scrubbing: true });
  if (target.record === undefined) return resultOf(target, target.tree, target.findings, options);

  options.onStep?.('checking, and scrubbing the source');
  const finishScan = startScan(target.tree, target.context);
  // In memory only: nothing is written before the first pass is clean.
  const compression = options.dryRun ? undefined : startCompressing(target.record.name, target.tree);
  const staging = new Staging();
  try {
    const draft = await draftPack(target, target.record, finishScan, options);
    const checked = verdictOn(draft, [], options);
    return checked.ok && compression ? await release(draft, compression, staging, options) : checked;
  } finally {
    compression?.cancel();
    staging.discard();
  }
}

async function release(
  draft: Draft,
  compression: Compression,
  staging: Staging,
  options: BuildOptions,
): Promise<BuildResult> {
  options.onStep?.('writing the archive');
  // The pieces stay inside the callback, so that their memory is free again for the second pass.
  const { temporary, sha256 } = await compression
    .finish(draft.tree)
    .then(({ pieces, sha256 }) => ({ temporary: staging.write(draft.path, pieces), sha256 }));

  options.onStep?.('reading the archive back, and scrubbing it');
  const { bytes, contentDigest, scans, findings } = await secondPass(temporary, draft.target.context, {
    hashes: draft.hashes,
    sha256,
  });
  const archive = { path: draft.path, sha256, bytes, files: scans.length };
  const note = await writeChangeNote(draft, { ...archive, contentDigest }, scans);
  const result = verdictOn(draft, findings.concat(note.findings), options);
  if (!result.ok) return result;

  options.onStep?.('renaming it into place');
  const published = await publish(staging, archive, temporary, note.text, options.sign);
  return { ...result, archive, changeNote: note.text, ...published };
}
