import { resolve } from 'node:path';
import { PackError } from '../../core/errors.js';
import { finding, hasErrors } from '../../core/finding.js';
import { withFindings } from '../../core/outcome.js';
import type { Manifest } from '../../core/record.js';
import { shellWord } from '../../core/text.js';
import { isLockOrTemporary } from '../../core/unwanted.js';
import { kindOf, listFolder } from '../../host/files.js';
import { applyChanges, createFolder, editing } from '../../host/writer/writer.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { redactor } from '../../scrub/redactor.js';
import { manifestIn } from '../install/payload.js';
import { type VerifyOptions, type VerifyResult, verifyRelease } from '../verify/verify.js';
import { fileChanges, listingOf, newFile, planUpgrade, readPresent } from './upgrade-plan.js';

export interface UnpackOptions extends VerifyOptions {
  /** The folder to extract the files into. It must be empty or not exist, unless `replace` is set. */
  to: string;
  /** Upgrades an earlier unpack of the same pack, keeping every file that the user changed or added. */
  replace?: boolean;
}

export interface Unpacked {
  path: string;
  /** The version that was there before; null for a first unpack. */
  replaced: string | null;
  written: number;
  removed: string[];
  /** What the user changed or added. */
  kept: string[];
  /** The command that installs this release into Hermes. */
  next: string;
}

export interface UnpackResult extends VerifyResult {
  /** Null when nothing was written. */
  unpacked: Unpacked | null;
}

/** Verifies an archive, then writes the same bytes that were verified into a folder. */
export async function unpack(path: string, options: UnpackOptions): Promise<UnpackResult> {
  if (!options.to) throw new PackError('usage', 'name the folder to unpack into with --to');
  const root = resolve(options.to);
  const { result, archive } = await verifyRelease(path, options);
  if (!result.ok) return { ...result, unpacked: null };

  if (!['folder', 'missing'].includes(kindOf(root))) throw new PackError('usage', `${root} is not a folder`);
  const files = archive.tree.files.map(newFile);
  if (kindOf(root) === 'missing') {
    await createFolder(root, files);
    return firstUnpack(root, archive, result);
  }
  return editing(root, async () => {
    if (!listFolder(root).every(isLockOrTemporary))
      return upgrade(root, earlierManifest(root, archive, options), archive, result);
    await applyChanges(root, files);
    return firstUnpack(root, archive, result);
  });
}

function firstUnpack(root: string, archive: ArchiveTarget, result: VerifyResult): UnpackResult {
  const written = archive.tree.files.length;
  return {
    ...result,
    unpacked: {
      path: redactor().location(root),
      replaced: null,
      written,
      removed: [],
      kept: [],
      next: installCommand(archive),
    },
  };
}

function installCommand({ root, remote }: ArchiveTarget): string {
  return redactor().clear(`pack install ${shellWord(redactor().location(remote ? root : resolve(root)))}`);
}

/** The earlier manifest is the only way to tell the user's files from the pack's. */
function earlierManifest(root: string, { manifest: next }: ArchiveTarget, { replace }: UnpackOptions): Manifest {
  const manifest = manifestIn(root);
  const elsewhere = 'Give --to a new or empty folder.';
  if (!manifest)
    throw new PackError('conflict', `${root} is not empty, and holds no earlier unpack with a manifest`, elsewhere);
  if (manifest.name !== next?.name)
    throw new PackError('conflict', `${root} holds another pack, ${manifest.name}`, elsewhere);
  if (!replace)
    throw new PackError(
      'conflict',
      `${root} already holds this pack`,
      'Pass --replace to upgrade it; your own changes stay.',
    );
  return manifest;
}

async function upgrade(
  root: string,
  earlier: Manifest,
  archive: ArchiveTarget,
  verified: VerifyResult,
): Promise<UnpackResult> {
  const { tree } = archive;
  const named = [...earlier.files, ...tree.files].map(({ path }) => path);
  const present = readPresent(root, new Set(named));
  const shipped = listingOf(earlier.files);
  const { write, remove, kept, blocked } = planUpgrade(shipped, present, tree);
  const findings = blocked.map(({ obstacle, changed }) =>
    finding(changed ? 'archive/local-change' : 'archive/local-change-kept', obstacle),
  );
  const result = withFindings(verified, findings);
  if (hasErrors(findings)) return { ...result, unpacked: null };

  await applyChanges(root, fileChanges({ write, remove }, shipped, present));
  const changes = { written: write.length, removed: remove, kept };
  const next = installCommand(archive);
  return { ...result, unpacked: { path: redactor().location(root), replaced: earlier.version, ...changes, next } };
}
