import { type Changes, describeChanges } from '../../archive/changes.js';
import { compareSubjects } from '../../archive/compare.js';
import type { RawFinding } from '../../model/finding.js';
import type { ScrubContext } from '../../model/hygiene.js';
import { maskStrings } from '../../model/mask-strings.js';
import { conclude, type Outcome, type Strictness } from '../../model/outcome.js';
import { openTarget, type Target } from '../target.js';
import { diffTexts, type FileDiff } from './texts.js';

export interface DiffOptions extends Strictness {
  /** The optional vendored references to include, on each side that is a pack. */
  with?: string[];
  /** The private list, where it is not in a usual place. */
  privateFile?: string;
}

export interface DiffResult extends Outcome {
  /** Null when either side could not be read. */
  changes: (Omit<Changes, 'files'> & { files: FileDiff[] }) | null;
  /** The changes as the changeNote words them. */
  summary: string[];
}

/** What changed between two archives, packs or folders. A difference is not a finding; a damaged side is. */
export async function diff(oldPath: string, newPath: string, options: DiffOptions = {}): Promise<DiffResult> {
  const opening = { with: options.with, privateFile: options.privateFile };
  const [old, next] = [await openTarget(oldPath, opening), await openTarget(newPath, opening)];
  const { files: changed, ...rest } = compareSubjects(old, next);
  const comparable = old.readable && next.readable;
  const { files, mask } = diffTexts(comparable ? changed : [], old.tree, next.tree, jointContext(old, next));
  const changes = comparable ? { ...maskStrings(rest, mask), files } : null;
  const outcome = conclude([...faultsOf(old, 'old'), ...faultsOf(next, 'new')], { mask, strict: options.strict });
  return { ...outcome, changes, summary: changes ? describeChanges(changes) : [] };
}

function faultsOf({ findings }: Target, side: string): RawFinding[] {
  return findings
    .filter(({ severity }) => severity === 'error')
    .map((found) => ({ ...found, message: `in the ${side} version: ${found.message}` }));
}

/** What one side knows to be private is hidden on both. */
export function jointContext({ context: a }: Target, { context: b }: Target): ScrubContext {
  const both = (key: keyof ScrubContext['local']) => [...new Set([...a.local[key], ...b.local[key]])];
  return {
    local: {
      terms: both('terms'),
      projects: both('projects'),
      credentials: both('credentials'),
      identities: both('identities'),
    },
    authors: [...a.authors, ...b.authors],
    unmodifiedFolders: [...a.unmodifiedFolders, ...b.unmodifiedFolders],
  };
}
