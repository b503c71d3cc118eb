import { join } from 'node:path';
import { LOCATOR, type RawFinding } from '../../core/finding.js';
import { type CommonOptions, conclude, type Outcome } from '../../core/outcome.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { MANIFEST_PATH } from '../../core/record.js';
import type { FileTree } from '../../core/tree.js';
import { unwantedPart } from '../../core/unwanted.js';
import { kindOf } from '../../host/files.js';
import { type OpenOptions, openTarget, type Target } from '../../pack/open/open.js';
import { openRelease } from '../../pack/open/release.js';
import type { NoPatch } from '../../scrub/masked-diff.js';
import { hunkText, maskedDiffs } from '../../scrub/masked-diff.js';
import { redactor } from '../../scrub/redactor.js';
import { type Changes, describeChanges, type FileChange } from './changes.js';
import { compareSubjects } from './compare.js';

export interface DiffOptions extends CommonOptions {
  /** The optional vendored references to include, on each side that is a pack. */
  with?: string[];
  /** The path of the private list, if it is not in one of the usual places. */
  privateFile?: string;
}

export interface FileDiff extends FileChange {
  /** The hunks of a unified diff, with secrets and identities masked. */
  patch?: string;
  /** Why changed content has no patch. */
  noPatch?: NoPatch;
}

export interface DiffResult extends Outcome {
  /** Null when either side could not be read. */
  changes: (Omit<Changes, 'files'> & { files: FileDiff[] }) | null;
  /** The changes as the changeNote words them. */
  summary: string[];
}

/**
 * What changed between two archives, packs or folders. Differences are not findings. Only errors in reading a side are.
 */
export async function diff(oldPath: string, newPath: string, options: DiffOptions = {}): Promise<DiffResult> {
  const opening = { with: options.with, privateFile: options.privateFile };
  const [old, next] = [await openSide(oldPath, opening), await openSide(newPath, opening)];
  const { files: changed, ...rest } = compareSubjects(old, next);
  const changes = old.readable && next.readable ? { ...rest, files: diffTexts(changed, old.tree, next.tree) } : null;
  const outcome = conclude([...faultsOf(old, 'old'), ...faultsOf(next, 'new')], options);
  return { ...outcome, changes, summary: changes ? describeChanges(redactor().redact(changes)) : [] };
}

/** A clone of a release, or an unpacked one, is read as its archive would be. */
function openSide(path: string, options: OpenOptions): Promise<Target> {
  const holds = (name: string): boolean => kindOf(path) === 'folder' && kindOf(join(path, name)) === 'file';
  return holds(MANIFEST_PATH) && !holds(RECIPE_FILE) ? openRelease(path, options) : openTarget(path, options);
}

function faultsOf({ findings, locate }: Target, side: string): RawFinding[] {
  return findings
    .filter(({ severity }) => severity === 'error')
    .map((found) => ({ ...found, [LOCATOR]: locate, message: `in the ${side} version: ${found.message}` }));
}

/** Adds to each changed file its masked patch, or the reason that no patch can be shown. */
export function diffTexts(changes: readonly FileChange[], old: FileTree, next: FileTree): FileDiff[] {
  const sides = changes.map(({ path }) => ({ path, before: old.get(path)?.bytes, after: next.get(path)?.bytes }));
  return maskedDiffs(sides, 3).map((hunks, index) => {
    const change = changes[index] as FileChange;
    if (hunks.length === 0) return change;
    if (unwantedPart(change.path)) return { ...change, noPatch: 'private' };
    if (typeof hunks === 'string') return { ...change, noPatch: hunks };
    return { ...change, patch: redactor().clear(hunks.map(hunkText).join('')) };
  });
}
