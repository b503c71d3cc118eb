import { join, resolve } from 'node:path';
import { readManifest } from '../archive/manifest-check.js';
import { type Present, planUpgrade } from '../archive/upgrade-plan.js';
import { kindOf, listFolder, readIfPresent } from '../host/files.js';
import { readFolder } from '../host/read-folder.js';
import { createFolder, isStagingName, updateFolder } from '../host/write-tree.js';
import { PackError } from '../model/errors.js';
import { hasErrors } from '../model/finding.js';
import { folderOf, lineage } from '../model/paths.js';
import { MANIFEST_PATH, type Manifest } from '../model/record.js';
import { shellWord } from '../model/text.js';
import { FileTree } from '../model/tree.js';
import type { ArchiveTarget } from './open-archive.js';
import { withFindings } from './outcomes.js';
import { type VerifyOptions, type VerifyResult, verifyArchive } from './verify/verify.js';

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
  if (!options.to) throw new PackError('name the folder to unpack into with --to');
  const root = resolve(options.to);
  const { result, archive } = await verifyArchive(path, options);
  if (!result.ok) return { ...result, unpacked: null };

  if (holdsFiles(root)) return upgrade(root, earlierManifest(root, archive, options), archive, result);
  (kindOf(root) === 'missing' ? createFolder : updateFolder)(root, archive.tree.files);
  const next = archive.tree.get('distribution.yaml')
    ? `install ${shellWord(root)}`
    : `import ${shellWord(resolve(path))}`;
  const written = archive.tree.files.length;
  return {
    ...result,
    unpacked: { path: root, replaced: null, written, removed: [], kept: [], next: `hermes profile ${next}` },
  };
}

function holdsFiles(root: string): boolean {
  if (!['folder', 'missing'].includes(kindOf(root))) throw new PackError(`${root} is not a folder`);
  return listFolder(root).some((name) => !isStagingName(name));
}

/** The earlier manifest is the only way to tell the user's files from the pack's. */
function earlierManifest(root: string, { manifest: next, mask }: ArchiveTarget, { replace }: UnpackOptions): Manifest {
  const bytes = readIfPresent(join(root, MANIFEST_PATH));
  const { manifest } = readManifest(new FileTree(bytes && [{ path: MANIFEST_PATH, bytes, executable: false }]));
  const elsewhere = 'Give --to a new or empty folder.';
  if (!manifest) throw new PackError(`${root} is not empty, and holds no earlier unpack with a manifest`, elsewhere);
  if (manifest.name !== next?.name)
    throw new PackError(`${root} holds another pack, ${mask(manifest.name)}`, elsewhere);
  if (!replace)
    throw new PackError(`${root} already holds this pack`, 'Pass --replace to upgrade it; your own changes stay.');
  return manifest;
}

function upgrade(root: string, earlier: Manifest, archive: ArchiveTarget, verified: VerifyResult): UnpackResult {
  const { tree, mask, name } = archive;
  const named = [...earlier.files, ...tree.files].map(({ path }) => path);
  const { write, remove, kept, findings } = planUpgrade(earlier.files, survey(root, new Set(named)), tree);
  const result = withFindings(verified, findings, { mask });
  if (hasErrors(findings)) return { ...result, unpacked: null };

  updateFolder(root, write, remove);
  const changes = { written: write.length, removed: remove.map(mask), kept: kept.map(mask) };
  const next = `hermes profile update ${shellWord(mask(name))}`;
  return { ...result, unpacked: { path: root, replaced: mask(earlier.version), ...changes, next } };
}

/** Reads only the files that a version names, and follows no link. */
function survey(root: string, named: ReadonlySet<string>): Present {
  const folders = new Set([...named].flatMap((path) => lineage(folderOf(path))));
  const others: string[] = [];
  const { files, refusal } = readFolder(root, {
    wanted({ path, kind }) {
      const isKnown = kind === 'file' ? named.has(path) : kind === 'folder' && folders.has(path);
      if (!isKnown && !isStagingName(path)) others.push(path);
      return isKnown;
    },
  });
  if (refusal) throw new PackError(`${root} cannot be compared with the new version: ${refusal.message}`);
  return { files: new FileTree(files), others };
}
