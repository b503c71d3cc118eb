import { dirname, join, posix } from 'node:path';
import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { comparePaths, folderOf, isUnderAny, placed } from '../../core/paths.js';
import { RECIPE_FILE, SYNC_FILE } from '../../core/recipe.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { kindOf } from '../../host/files.js';
import { applyChanges, editing, type FileChange } from '../../host/writer/writer.js';
import { layoutPath } from '../../pack/layout.js';
import { findPack, isPack, refuseSample } from '../../pack/locate.js';
import { checkSyncState } from '../../pack/old-sync-state.js';
import type { Target } from '../../pack/open/open.js';
import type { Scope } from '../../pack/open/target.js';
import {
  openForScrub,
  openRest,
  type ScrubOptions,
  type ScrubResult,
  scrubTarget,
} from '../../scrub/operations/scrub.js';
import { type ShownChange, showChanges } from '../changes-view.js';
import { editedUnits } from '../sync/entries.js';
import { readSyncState, type SyncState, shortDigest } from '../sync/state.js';
import { editableFiles, editableSharedSkills } from './editable-files.js';
import { canBeRewritten } from './fix-file.js';
import { planFixAcrossFiles } from './plan-fix.js';
import { renamedPath } from './renames.js';
import { createRewriter } from './rewrites.js';

export interface FixOptions extends ScrubOptions {
  /** Shows the changes and writes nothing. */
  dryRun?: boolean;
  /** @internal The digests of findings. If set, only those values and their repeats are replaced. */
  only?: ReadonlySet<string>;
}

/** The result of `scrub --fix`. Its findings are those that remain after the fix. */
export interface FixResult extends ScrubResult {
  changes: ShownChange[];
  written: boolean;
  /** The folder where copies of the original files were saved. */
  originals: string | null;
}

interface Fix extends FileChange {
  before: Buffer;
  after: Buffer;
  /** The pack or folder whose private list was applied. */
  folder: string;
  hasPlaceholders: boolean;
}

/**
 * `pack scrub --fix`: replaces private values in the source with placeholders, and applies the private list's rewrites.
 * It first saves a copy of each original file in a folder outside the source.
 */
export async function scrubFix(path: string, options: FixOptions = {}): Promise<FixResult> {
  const run = (): Promise<FixResult> => fixTarget(path, options);
  const pack = findPack(path);
  const root = pack?.root ?? (kindOf(path) === 'file' ? dirname(path) : path);
  return options.dryRun || pack?.sample || kindOf(root) !== 'folder' ? run() : editing(root, run);
}

async function fixTarget(path: string, options: FixOptions): Promise<FixResult> {
  const target = await openForScrub(path, options);
  if (target.remote) throw new PackError('usage', 'a git URL cannot be fixed', 'Clone it, then fix the clone.');
  if (target.kind === 'archive')
    throw new PackError('usage', 'an archive cannot be fixed', 'Fix its source, then build again.');
  if (!options.dryRun) refuseSample(target.source);
  const parts = [target, (await openRest(target, options)) ?? []].flat();
  const plans = parts.every(canBeRewritten) ? parts.map((part) => planFixes(part, options)) : [];
  // The plans for the pack and for the rest of its repository may both edit pack.yaml. The pack's plan wins.
  const fixes = [...new Map(plans.toReversed().flatMap((plan) => plan.fixes.map((fix) => [fix.path, fix]))).values()];
  const findings = plans.flatMap((plan) => plan.findings);
  const written = fixes.length > 0 && !options.dryRun;
  const states = options.dryRun ? [] : statesAfter(target, fixes);
  const originals = options.dryRun ? null : await writeFixes(target, fixes, states);
  const now = written || states.length > 0 ? await openForScrub(path, options) : target;
  const migrated = states.flatMap(([folder, state]) => state.notices(folder));
  const remaining = await scrubTarget(now, options, [...findings, ...migrated]);
  const changes = showChanges(fixes.sort((a, b) => comparePaths(a.path, b.path)));
  return { ...remaining, changes, written, originals };
}

/** A pack or a plain folder is a single scope. A workspace has one scope for each pack and each private list. */
function scopesOf(target: Target): Pick<Scope, 'folder' | 'tree' | 'context' | 'rewrite'>[] {
  return target.scopes ?? [{ ...target, folder: '' }];
}

function planFixes(target: Target, { strict = false, only }: FixOptions): { fixes: Fix[]; findings: RawFinding[] } {
  const shared = editableSharedSkills(target);
  const onDisk = new Map(
    editableFiles(target, shared).map((file) => [
      target.source ? { ...file, path: layoutPath(file.path) } : file,
      file.path,
    ]),
  );
  const scopes = scopesOf(target).map(({ folder, tree, context, rewrite }) => ({
    ...{ folder, context, rewriter: createRewriter(only ? {} : rewrite) },
    files: target.source ? sourceFiles(tree, [...onDisk.keys()]) : tree.files,
  }));
  const isEditable = (file: PackFile): boolean => onDisk.has(file);
  // A shared skill's folder cannot be renamed, because every pack.yaml that shares the skill refers to it by name.
  const fixedFolders = [...shared.keys()].filter((prefix) => scopes[0]?.rewriter.path(prefix) !== prefix);
  const canRename = (file: PackFile): boolean =>
    !target.partial && onDisk.has(file) && !isUnderAny(file.path, fixedFolders);
  const plan = planFixAcrossFiles(scopes, { waivers: target.waivers, strict, only, isEditable, canRename });
  const fixes = scopes.flatMap(({ files, folder, rewriter }) =>
    files.filter(isEditable).flatMap((file): Fix[] => {
      const [path, before] = [onDisk.get(file) as string, file.bytes];
      const { bytes: after = before, replaced = [] } = plan.fixed.get(file) ?? {};
      const wanted = renamedPath(path, folder, rewriter, plan.keptNames);
      const renamedTo = wanted === path ? undefined : wanted;
      const hasPlaceholders = replaced.length > 0;
      return after === before && !renamedTo ? [] : [{ path, before, after, renamedTo, folder, hasPlaceholders }];
    }),
  );
  return { fixes, findings: plan.findings };
}

/**
 * The author's files and the other files that ship. Files that a build generates at the root are skipped, because they
 * only repeat what pack.yaml says.
 */
function sourceFiles(shipped: FileTree, own: readonly PackFile[]): PackFile[] {
  const paths = new Set(own.map(({ path }) => path));
  return [...own, ...shipped.files.filter(({ path }) => !paths.has(path) && folderOf(path) !== '')];
}

/** The sync states to write: those of packs with a fixed file, and those that are still in the old format. */
function statesAfter(target: Target, fixes: readonly Fix[]): [folder: string, SyncState][] {
  const byFolder = groupBy(fixes, ({ folder }) => folder);
  return scopesOf(target).flatMap(({ folder }): [string, SyncState][] => {
    const [root, own = []] = [join(target.root, folder), byFolder.get(folder)];
    const isAffected = isPack(root) && (own.length > 0 || checkSyncState(root).length > 0);
    const state = isAffected ? readSyncState(root) : undefined;
    if (!state) return [];
    for (const fix of own) recordFix(state, fix);
    return [[folder, state]];
  });
}

function writeFixes(target: Target, fixes: readonly Fix[], states: [string, SyncState][]): Promise<string | null> {
  const changes = fixes.map((fix) => ({ ...fix, keepOriginal: true, followLink: fix.path === RECIPE_FILE }));
  const saved = states.map(([folder, state]) => ({ ...state.toChange(), path: placed(folder, SYNC_FILE) }));
  return applyChanges(target.root, [...changes, ...saved], editableSharedSkills(target));
}

/** Records a fix in the sync state, so that `pack sync` applies the fix again and does not see it as a manual edit. */
function recordFix(state: SyncState, { path, before, after, renamedTo = path, folder, hasPlaceholders }: Fix): void {
  const file = (at: string, bytes: Buffer): PackFile => ({
    path: posix.relative(folder, at),
    bytes,
    executable: false,
  });
  for (const [was, now] of editedUnits(file(path, before), file(renamedTo, after))) {
    const entry = state.get(was.path);
    if (!entry || (was.path === now.path && was.bytes.equals(now.bytes))) continue;
    const pack = entry.pack === shortDigest(was.bytes) ? shortDigest(now.bytes) : entry.pack;
    state.set(was.path, undefined);
    state.set(now.path, { ...entry, pack, ...(hasPlaceholders && { fixed: true }) });
  }
}
