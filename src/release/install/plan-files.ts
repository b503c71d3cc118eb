import { folderOf, lineage } from '../../core/paths.js';
import { MANIFEST_PATH } from '../../core/record.js';
import type { FileTree } from '../../core/tree.js';
import { type Listing, listingOf, manifestEntry, type Present, readPresent } from '../unpack/upgrade-plan.js';
import { bundledSkillsAt, removeFromBundledRecord, seededFiles } from './hermes-files.js';
import { INSTALLER_FILES, mergeFiles } from './merge-files.js';
import { type FileOwner, recallFiles, recordFiles } from './operator-changes.js';
import type { InstallOptions, Merged } from './result.js';
import { checkSkills } from './skills.js';

export interface PlannedFiles extends Merged {
  recorded: FileOwner[];
}

/** The files of a first install. */
export function planNewFiles(shipped: FileTree): PlannedFiles {
  return { ...mergeFiles(new Map(), { files: new Map(), others: [], links: [] }, shipped, {}), recorded: [] };
}

/** Works out who owns each file (the pack, Hermes or the operator), and then merges the release's files. */
export function planFiles(
  root: string,
  earlier: Listing,
  shipped: FileTree,
  owners: readonly FileOwner[],
  options: InstallOptions,
): PlannedFiles {
  const theirs = listingOf(shipped.files.map(manifestEntry));
  const paths = [...new Set([...earlier.keys(), ...theirs.keys()])];
  const changing = paths.filter((path) => earlier.get(path)?.sha256 !== theirs.get(path)?.sha256);
  const bundled = bundledSkillsAt(root, changing);
  const bundledPaths = bundled.flatMap(({ files }) => files.map(({ path }) => path));
  const present = readPresent(root, new Set([...paths, ...bundledPaths]));
  const mine = present.files;

  const recalled = recallFiles({ base: earlier, mine, theirs }, owners);
  const seeded = listingOf(seededFiles(root, mine, recalled.base));
  const base = new Map([
    ...recalled.base,
    ...seeded,
    ...listingOf(bundledPaths.flatMap((path) => mine.get(path) ?? [])),
  ]);
  const merged = mergeFiles(base, onlyKnown(present, base, theirs), shipped, options);

  const written = new Set(merged.writes.map(({ path }) => path));
  const entered = new Set([...written].flatMap((path) => lineage(folderOf(path))));
  const carried = recalled.carried.filter(({ path }) => !written.has(path));
  const recorded = [...carried, ...recordFiles({ base, mine, theirs }, written)];
  const executable = new Set(owners.filter((owner) => owner.executable).map(({ path }) => path));
  return {
    writes: [
      ...removeFromBundledRecord(
        root,
        bundled.filter(({ folder }) => entered.has(folder)),
      ),
      ...merged.writes.map((change) => ({
        ...change,
        // A DESCRIPTION.md may have been taken for Hermes's by its path alone, so save a copy in case it was edited.
        ...(seeded.has(change.path) && { keepOriginal: true }),
        ...(executable.has(change.path) && { mode: 0o755, executable: true }),
      })),
    ],
    changes: merged.changes,
    findings: [...merged.findings, ...checkSkills(root, [...recalled.base.values()], shipped, merged.writes)],
    recorded: recorded.filter(({ path }) => !INSTALLER_FILES.includes(path)),
  };
}

/**
 * If the operator had a file before the pack did, and the release removes it, it becomes an ordinary file of theirs.
 */
function onlyKnown(present: Present, base: Listing, theirs: Listing): Present {
  const isKnown = (path: string): boolean => base.has(path) || theirs.has(path) || path === MANIFEST_PATH;
  const files = listingOf([...present.files.values()].filter(({ path }) => isKnown(path)));
  return {
    ...present,
    files,
    others: [...present.others, ...[...present.files.keys()].filter((path) => !isKnown(path))],
  };
}
