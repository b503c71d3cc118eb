import { dirname } from 'node:path';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { foldPath } from '../../core/paths.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { kindOf } from '../../host/files.js';
import { applyChanges, editing, type FileChange } from '../../host/writer/writer.js';
import { layoutPath } from '../../pack/layout.js';
import { findPack, refuseSample } from '../../pack/locate.js';
import type { Target } from '../../pack/open/open.js';
import { openForScrub, type ScrubOptions, type ScrubResult, scrubTarget } from '../../scrub/operations/scrub.js';
import { createScanner } from '../../scrub/scanner.js';
import { type ShownChange, showChanges } from '../changes-view.js';
import { readSyncState, type SyncState, shortDigest } from '../sync/state.js';
import { editableFiles } from './editable-files.js';
import { canBeRewritten, type FixTools, fixFile, fixRules } from './fix-file.js';
import { createRewriter } from './rewrites.js';

export interface FixOptions extends ScrubOptions {
  /** Shows the changes and writes nothing. */
  dryRun?: boolean;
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
  const scanner = createScanner(target.context);
  const tools = {
    scanner,
    rewriter: createRewriter(target.rewrite),
    waivers: target.waivers,
    strict: options.strict === true,
  };
  const { fixes, findings } = canBeRewritten(target) ? planFixes(target, tools) : { fixes: [], findings: [] };
  const written = fixes.length > 0 && !options.dryRun;
  const originals = written ? await writeFixes(target, fixes) : null;
  const remaining = await scrubTarget(written ? await openForScrub(path, options) : target, options, findings);
  const changes = showChanges(fixes);
  return { ...remaining, changes, written, originals };
}

function planFixes(target: Target, tools: FixTools): { fixes: Fix[]; findings: RawFinding[] } {
  const taken = new Set(target.tree.files.map(({ path }) => foldPath(path)));
  const fixes: Fix[] = [];
  const findings: RawFinding[] = [];
  for (const { path, bytes } of editableFiles(target)) {
    const {
      bytes: after,
      replaced,
      refused,
    } = fixFile(path, bytes, fixRules(target.source ? layoutPath(path) : path, tools));
    const renamedTo = target.partial ? undefined : freeName(path, tools.rewriter.path(path), taken);
    if (refused) findings.push(finding('source/not-fixed', path));
    if (after !== bytes || renamedTo)
      fixes.push({ path, before: bytes, after, renamedTo, hasPlaceholders: replaced.length > 0 });
  }
  return { fixes, findings };
}

function freeName(path: string, wanted: string, taken: Set<string>): string | undefined {
  if (wanted === path || path === RECIPE_FILE || taken.has(foldPath(wanted))) return undefined;
  taken.add(foldPath(wanted));
  return wanted;
}

function writeFixes({ root, source }: Target, fixes: readonly Fix[]): Promise<string | null> {
  const changes = fixes.map((fix) => ({ ...fix, keepOriginal: true, followLink: fix.path === RECIPE_FILE }));
  const state = source && readSyncState(root);
  if (!state) return applyChanges(root, changes);
  for (const fix of fixes) noteFix(state, fix);
  return applyChanges(root, [...changes, state.toChange()]);
}

/** `pack sync` can repeat a fix, so it must not take one for an edit by hand. */
function noteFix(state: SyncState, { path, before, after, renamedTo, hasPlaceholders }: Fix): void {
  const entry = state.get(path);
  if (!entry) return;
  const pack = entry.pack === shortDigest(before) ? shortDigest(after) : entry.pack;
  state.set(path, undefined);
  state.set(renamedTo ?? path, { ...entry, pack, ...(hasPlaceholders && { fixed: true }) });
}
