import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf, lineage } from '../../core/paths.js';
import { MANIFEST_PATH } from '../../core/record.js';
import { SKILL_FILE } from '../../core/skills.js';
import { FileTree } from '../../core/tree.js';
import { unwantedPart } from '../../core/unwanted.js';
import type { FileChange } from '../../host/writer/writer.js';
import { DISTRIBUTION_PATH } from '../../pack/assemble/distribution.js';
import {
  type Blocked,
  fileChanges,
  type Listing,
  listingOf,
  manifestEntry,
  type Present,
  planUpgrade,
} from '../unpack/upgrade-plan.js';
import type { InstallOptions, Merged, ProfileChange } from './result.js';
import { ENV_EXAMPLE_PATH } from './variables.js';

/**
 * Installers write these files, so they never count as the operator's edits. For example, Hermes adds a `source` to
 * distribution.yaml (hermes_cli/profile_distribution.py).
 */
export const INSTALLER_FILES: readonly string[] = [DISTRIBUTION_PATH, ENV_EXAMPLE_PATH, MANIFEST_PATH];

/** A folder with one of these files is an "entry": a skill, a hook or a plugin, which works only as a whole. */
const ENTRY_FILES = [SKILL_FILE, 'HOOK.yaml', 'plugin.yaml', 'plugin.yml'];

const LEFT_BEHIND = 'this file of yours stays, but the release removes or moves what it belongs to';

/**
 * Plans how to merge a new release's files (`shipped`) into a profile, by comparing them with the `earlier` release and
 * with what is `present` now. It adds one rule to the three-way plan of `unpack --replace`: a skill, hook or plugin is
 * never left half there, because Hermes would still load it.
 */
export function mergeFiles(
  earlier: Listing,
  present: Present,
  shipped: FileTree,
  { onConflict = 'stop', restore }: InstallOptions,
): Merged {
  const moved = movedEntries(earlier, shipped);
  const removed = restore ? new Set<string>() : removedByOperator(earlier, present, shipped, moved);
  const next = new FileTree(shipped.files.filter(({ path }) => !isWithin(path, removed)));
  const first = planUpgrade(earlier, present, next);
  const dropped = first.kept.filter((path) => present.files.has(path) && !shipped.get(path));
  const clashing = [...first.blocked.filter(({ changed }) => changed).map(({ obstacle }) => obstacle), ...dropped];
  const replaceable = new Set([...INSTALLER_FILES, ...(restore ? first.kept : onConflict === 'pack' ? clashing : [])]);

  // To replace an edited file, the plan is made again, as if the earlier release had shipped it.
  const replaced = listingOf(first.kept.flatMap((path) => (replaceable.has(path) && present.files.get(path)) || []));
  const assumed = new Map([...earlier, ...(restore ? present.files : replaced)]);
  const plan = restore || replaced.size > 0 ? planUpgrade(assumed, present, next) : first;
  const staying = dropped.filter((path) => !replaceable.has(path));
  const whole = removedEntries(earlier, shipped, staying);
  const remove = plan.remove.filter((path) => !isWithin(path, whole));
  // A skill, hook or plugin that stays in its old folder must not be written to its new folder as well.
  const duplicates = new Set([...moved].flatMap(([from, to]) => (whole.has(from) ? to : [])));
  const write = plan.write.filter(({ path }) => !isWithin(path, duplicates));
  const blocked = [...plan.blocked, ...removedBehindLinks(earlier, present, shipped)];
  // `others` does not tell files from folders, so each path is also tested as a folder, by adding a file name to it.
  const added = present.others.filter((path) => !unwantedPart(path) && !unwantedPart(`${path}/x`));
  const emptied = removedEntries(earlier, shipped, added.map(folderOf));
  const leftBehind = added.filter((path) => isWithin(path, emptied) && !isWithin(path, whole));
  const writes = fileChanges({ write, remove }, restore ? assumed : earlier, present);
  return {
    writes: writes.map((change) => ({ ...change, keepOriginal: replaced.has(change.path) })),
    changes: writes.map(changeOf),
    findings: [
      ...[...removed].map((path) => finding('install/kept', path, { message: 'you removed it, so it stays out' })),
      ...leftBehind.map((path) => finding('install/kept', path, { message: LEFT_BEHIND })),
      ...blocked.map((each) => blockedFinding(each, present, onConflict === 'mine')),
      ...staying.map((path) => clash(path, 'you changed it, and the release removes it', onConflict === 'mine')),
    ],
  };
}

function changeOf({ path: name, beforeSha256, after }: FileChange): ProfileChange {
  return { action: !after ? 'remove' : beforeSha256 ? 'update' : 'add', kind: 'file', name };
}

function isWithin(path: string, places: ReadonlySet<string>): boolean {
  return places.size > 0 && lineage(path).some((part) => places.has(part));
}

function entryFiles(files: Iterable<{ path: string }>): string[] {
  return Array.from(files, ({ path }) => path).filter(
    (path) => path.includes('/') && ENTRY_FILES.includes(baseName(path)),
  );
}

/** The old and new folder of each skill, hook and plugin that the release moves. */
function movedEntries(earlier: Listing, next: FileTree): Map<string, string> {
  const identity = (path: string): string => path.split('/').slice(-2).join('/');
  const old = new Set(entryFiles(earlier.values()));
  const arriving = new Map(entryFiles(next.files).flatMap((path) => (old.has(path) ? [] : [[identity(path), path]])));
  return new Map(
    [...old].flatMap((path) => {
      const moved = next.get(path) ? undefined : arriving.get(identity(path));
      return moved ? [[folderOf(path), folderOf(moved)]] : [];
    }),
  );
}

/**
 * Files that the release removes, but that are behind a link. Links are not followed, so Hermes would still load them.
 */
function removedBehindLinks(earlier: Listing, present: Present, next: FileTree): Blocked[] {
  const links = new Set(present.links);
  return [...earlier.keys()].flatMap((path) => {
    const obstacle = next.get(path) ? undefined : lineage(path).find((part) => links.has(part));
    return obstacle ? { path, obstacle, changed: true } : [];
  });
}

/**
 * What the operator removed, and so is not installed again: a whole skill, hook or plugin, or a single file for as long
 * as the pack does not change it.
 */
function removedByOperator(
  earlier: Listing,
  present: Present,
  next: FileTree,
  moved: ReadonlyMap<string, string>,
): Set<string> {
  const others = new Set(present.others);
  const isGone = (path: string): boolean => !present.files.get(path) && !isWithin(path, others);
  const occupied = new Set([...present.files.keys()].flatMap((path) => lineage(folderOf(path))));
  const folders = new Set(
    entryFiles(earlier.values()).flatMap((path) => {
      const folder = folderOf(path);
      if (!isGone(path) || occupied.has(folder)) return [];
      const now = next.get(path) ? folder : moved.get(folder);
      return now && !occupied.has(now) ? now : [];
    }),
  );
  const files = [...earlier.values()].filter(({ path, sha256 }) => {
    const file = next.get(path);
    if (!file || !isGone(path) || isWithin(path, folders) || INSTALLER_FILES.includes(path)) return false;
    return manifestEntry(file).sha256 === sha256;
  });
  return new Set([...folders, ...files.map(({ path }) => path)]);
}

/** The folders of the skills, hooks and plugins that the release removes, but in which one of these paths stays. */
function removedEntries(earlier: Listing, next: FileTree, staying: readonly string[]): Set<string> {
  const above = new Set(staying.flatMap(lineage));
  return new Set(
    entryFiles(earlier.values()).flatMap((path) =>
      !next.get(path) && above.has(folderOf(path)) ? folderOf(path) : [],
    ),
  );
}

function clash(path: string, message: string, keepsMine: boolean): RawFinding {
  return keepsMine
    ? finding('install/kept', path, { message: `${message}; yours stays` })
    : finding('install/conflict', path, { message });
}

function blockedFinding({ path, obstacle, changed }: Blocked, present: Present, keepsMine: boolean): RawFinding {
  if (!changed) return finding('install/kept', obstacle);
  if (present.files.get(obstacle))
    return clash(obstacle, 'you changed it, and the release has other content', keepsMine);
  const [message, remedy] = present.links.includes(obstacle)
    ? [
        'it is a link, which is not followed, and the release changes files there',
        'Replace the link with a copy of its target',
      ]
    : [
        `it is in the place where the release puts ${path === obstacle ? 'a file' : 'its files'}`,
        'Move it out of the way',
      ];
  const found = clash(obstacle, message, keepsMine);
  return keepsMine ? found : { ...found, hint: `${remedy}, then run this again.` };
}
