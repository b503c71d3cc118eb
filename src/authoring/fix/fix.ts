import { dirname, join, posix } from 'node:path';
import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { comparePaths, folderOf, isUnder, placed } from '../../core/paths.js';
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
import { toolsForEverywhere } from './everywhere.js';
import { canBeRewritten } from './fix-file.js';
import { renamedPath } from './renames.js';
import { createRewriter } from './rewrites.js';

export interface FixOptions extends ScrubOptions {
  /** Shows the changes and writes nothing. */
  dryRun?: boolean;
  /** @internal The digests of findings. Only their values and the repeats of those are replaced. */
  only?: ReadonlySet<string>;
}

/** The findings are those that remain. */
export interface FixResult extends ScrubResult {
  changes: ShownChange[];
  written: boolean;
  /** The folder that holds the files as they were. */
  originals: string | null;
}

interface Fix extends FileChange {
  before: Buffer;
  after: Buffer;
  /** The pack or folder whose rules applied. */
  folder: string;
  hasPlaceholders: boolean;
}

/** `pack scrub --fix`: edits the source, after copying each original to a folder outside it. */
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
  // Both may have pack.yaml, and the pack's own plan for it comes last.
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

/** A pack or a plain folder is one; a workspace has one for each pack and list. */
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
  // Each pack.yaml that shares a skill names its folder, so that cannot be renamed.
  const fixedFolders = [...shared.keys()].filter((prefix) => scopes[0]?.rewriter.path(prefix) !== prefix);
  const canRename = (file: PackFile): boolean =>
    !target.partial && onDisk.has(file) && !fixedFolders.some((prefix) => isUnder(file.path, prefix));
  const plan = toolsForEverywhere(scopes, { waivers: target.waivers, strict, only, isEditable, canRename });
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

/** The author's files, and what else ships. The files that a build writes at the root only repeat the recipe. */
function sourceFiles(shipped: FileTree, own: readonly PackFile[]): PackFile[] {
  const paths = new Set(own.map(({ path }) => path));
  return [...own, ...shipped.files.filter(({ path }) => !paths.has(path) && folderOf(path) !== '')];
}

/** The sync state of each pack in which something is fixed, or whose state is in the old format. */
function statesAfter(target: Target, fixes: readonly Fix[]): [folder: string, SyncState][] {
  const byFolder = groupBy(fixes, ({ folder }) => folder);
  return scopesOf(target).flatMap(({ folder }): [string, SyncState][] => {
    const [root, own = []] = [join(target.root, folder), byFolder.get(folder)];
    const isAffected = isPack(root) && (own.length > 0 || checkSyncState(root).length > 0);
    const state = isAffected ? readSyncState(root) : undefined;
    if (!state) return [];
    for (const fix of own) noteFix(state, fix);
    return [[folder, state]];
  });
}

function writeFixes(target: Target, fixes: readonly Fix[], states: [string, SyncState][]): Promise<string | null> {
  const changes = fixes.map((fix) => ({ ...fix, keepOriginal: true, followLink: fix.path === RECIPE_FILE }));
  const saved = states.map(([folder, state]) => ({ ...state.toChange(), path: placed(folder, SYNC_FILE) }));
  return applyChanges(target.root, [...changes, ...saved], editableSharedSkills(target));
}

/** `pack sync` can repeat a fix, so it must not take one for an edit by hand. */
function noteFix(state: SyncState, { path, before, after, renamedTo = path, folder, hasPlaceholders }: Fix): void {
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
