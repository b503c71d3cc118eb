import { join } from 'node:path';
import { discoverSkills } from '../../hermes/skills.js';
import { kindOf } from '../../host/files.js';
import { Staging } from '../../host/publish.js';
import type { RawFinding } from '../../model/finding.js';
import { conclude } from '../../model/outcome.js';
import { archiveName } from '../../model/release-names.js';
import type { FileTree } from '../../model/tree.js';
import { locatePack } from '../../source/locate.js';
import { openPack } from '../open-pack.js';
import type { Target } from '../target-context.js';
import { compressTree } from './compress.js';
import { publish, writeChangeNote } from './outputs.js';
import type { BuildOptions, BuildResult } from './result.js';
import { sealPack } from './seal.js';
import { secondPass } from './second-pass.js';

/** Builds a pack, given by folder or name. Nothing reaches the output folder unless every step passes. */
export async function build(pack: string, options: BuildOptions = {}): Promise<BuildResult> {
  const { onStep = () => {} } = options;

  onStep('reading the source');
  const target = await openPack(locatePack(pack), { ...options, scrubbing: true });
  const { record } = target;
  if (record === undefined) return resultOf(target, target.tree, target.findings, options);

  onStep('checking, and scrubbing the source');
  const sealed = await sealPack(target, record);
  const previous =
    options.previous === undefined
      ? undefined
      : await (await import('./previous.js')).compareWithPrevious(options.previous, target, record);
  const path = join(options.out ?? 'dist', archiveName(record));
  const verdict = (...later: RawFinding[][]): BuildResult => {
    const result = resultOf(target, sealed.tree, sealed.findings.concat(previous?.findings ?? [], ...later), options);
    return {
      ...result,
      status: previous?.status,
      olderArchive: !result.ok && kindOf(path) === 'file' ? path : undefined,
    };
  };
  const checked = verdict();
  if (!checked.ok || options.dryRun) return checked;

  const staging = new Staging();
  try {
    onStep('writing the archive');
    const { pieces, sha256, contentDigest } = await compressTree(record.name, sealed.tree);
    const temporary = staging.write(path, pieces);

    onStep('reading the archive back, and scrubbing it');
    const readBack = await secondPass(temporary, target.context, { hashes: sealed.hashes, sha256 });
    const archive = { path, sha256, bytes: readBack.bytes.length, files: readBack.scans.length };
    const note = await writeChangeNote(target, sealed, {
      pins: { ...archive, contentDigest },
      manifest: { ...record, waivers: sealed.waivers },
      comparison: previous?.comparison,
      coverage: readBack.scans,
    });
    const result = verdict(readBack.findings, note.findings);
    if (!result.ok) return result;

    const published = await publish(staging, archive, readBack.bytes, note.text, options.sign);
    return { ...result, archive, changeNote: note.text, ...published };
  } finally {
    staging.discard();
  }
}

function resultOf(target: Target, tree: FileTree, findings: RawFinding[], { strict }: BuildOptions): BuildResult {
  const { record, mask } = target;
  const outcome = conclude(findings, { ...target, strict });
  // Each name that ships was scrubbed, so after a clean scrub none needs the mask.
  const flagged = findings.some(({ code }) => /^(?:secret|identity)\//.test(code));
  return {
    ...outcome,
    name: mask(target.name),
    version: record ? mask(record.version) : null,
    sample: target.source?.sample ?? false,
    archive: null,
    changeNote: null,
    included: tree.files.map(({ path }) => (flagged ? mask(path) : path)),
    leftOut: target.leftOut.map(({ path, reason }) => ({ path: mask(path), reason })),
    skills: discoverSkills(target).length,
    thirdParty: record?.vendored.map(({ path, license }) => ({ path: mask(path), license: license ?? null })) ?? [],
    privateListUsed: target.privateListUsed,
  };
}
