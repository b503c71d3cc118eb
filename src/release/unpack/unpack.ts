import { join, resolve } from 'node:path';
import { PackError } from '../../core/errors.js';
import { hasErrors } from '../../core/finding.js';
import { withFindings } from '../../core/outcome.js';
import { folderOf, lineage } from '../../core/paths.js';
import { MANIFEST_PATH, type Manifest } from '../../core/record.js';
import { shellWord } from '../../core/text.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { isWritersOwn } from '../../core/unwanted.js';
import { kindOf, listFolder, readIfPresent } from '../../host/files.js';
import { readFolder } from '../../host/read-folder.js';
import { applyChanges, createFolder, editing, type FileChange } from '../../host/writer/writer.js';
import { readManifest } from '../../pack/manifest.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { redactor } from '../../scrub/redactor.js';
import { type VerifyOptions, type VerifyResult, verifyArchive } from '../verify/verify.js';
import { type Present, planUpgrade } from './upgrade-plan.js';

export interface UnpackOptions extends VerifyOptions {
  /** The folder that becomes the pack: it must be absent or empty, unless `replace` is set. */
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
  /** The Hermes command to run next. */
  next: string;
}

export interface UnpackResult extends VerifyResult {
  /** Null when nothing was written. */
  unpacked: Unpacked | null;
}

/** Verifies an archive, then writes the very files that were judged. */
export async function unpack(path: string, options: UnpackOptions): Promise<UnpackResult> {
  if (!options.to) throw new PackError('usage', 'name the folder to unpack into with --to');
  const root = resolve(options.to);
  const { result, archive } = await verifyArchive(path, options);
  if (!result.ok) return { ...result, unpacked: null };

  if (!['folder', 'missing'].includes(kindOf(root))) throw new PackError('usage', `${root} is not a folder`);
  const files = archive.tree.files.map(newFile);
  if (kindOf(root) === 'missing') {
    await createFolder(root, files);
    return firstUnpack(root, path, archive, result);
  }
  return editing(root, async () => {
    if (!listFolder(root).every(isWritersOwn))
      return upgrade(root, earlierManifest(root, archive, options), archive, result);
    await applyChanges(root, files);
    return firstUnpack(root, path, archive, result);
  });
}

function newFile({ path, bytes, executable }: PackFile): FileChange {
  return { path, after: bytes, mode: executable ? 0o755 : 0o644, executable };
}

function firstUnpack(root: string, path: string, archive: ArchiveTarget, result: VerifyResult): UnpackResult {
  const next = archive.tree.get('distribution.yaml')
    ? `install ${shellWord(redactor().location(root))}`
    : `import ${shellWord(redactor().location(resolve(path)))}`;
  const written = archive.tree.files.length;
  return {
    ...result,
    unpacked: {
      path: redactor().location(root),
      replaced: null,
      written,
      removed: [],
      kept: [],
      next: redactor().clear(`hermes profile ${next}`),
    },
  };
}

/** The earlier manifest is the only way to tell the user's files from the pack's. */
function earlierManifest(root: string, { manifest: next }: ArchiveTarget, { replace }: UnpackOptions): Manifest {
  const bytes = readIfPresent(join(root, MANIFEST_PATH));
  const { manifest } = readManifest(new FileTree(bytes && [{ path: MANIFEST_PATH, bytes, executable: false }]));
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
  const { tree, name } = archive;
  const named = [...earlier.files, ...tree.files].map(({ path }) => path);
  const present = readPresent(root, new Set(named));
  const { write, remove, kept, findings } = planUpgrade(earlier.files, present, tree);
  const result = withFindings(verified, findings);
  if (hasErrors(findings)) return { ...result, unpacked: null };

  const plan = [...remove.map((path) => ({ path })), ...write.map(newFile)];
  await applyChanges(
    root,
    plan.map((change) => ({ ...change, before: present.files.get(change.path)?.bytes })),
  );
  const changes = { written: write.length, removed: remove, kept };
  const next = `hermes profile update ${shellWord(name)}`;
  return { ...result, unpacked: { path: redactor().location(root), replaced: earlier.version, ...changes, next } };
}

/** Reads only the files that a version names, and follows no link. */
function readPresent(root: string, named: ReadonlySet<string>): Present {
  const folders = new Set([...named].flatMap((path) => lineage(folderOf(path))));
  const others: string[] = [];
  const { files, refusal } = readFolder(root, {
    wanted({ path, kind }) {
      const isKnown = kind === 'file' ? named.has(path) : kind === 'folder' && folders.has(path);
      if (!isKnown && !isWritersOwn(path)) others.push(path);
      return isKnown;
    },
  });
  if (refusal)
    throw new PackError('invalid-input', `${root} cannot be compared with the new version: ${refusal.message}`);
  return { files: new FileTree(files), others };
}
