import { CATALOGUE, finding, type RawFinding } from '../../core/finding.js';
import { isUnderAny } from '../../core/paths.js';
import { waiverLookup } from '../../core/waivers.js';
import type { FileChange } from '../../host/writer/writer.js';
import { pathTest } from '../../pack/typed-path.js';
import { isRepeat } from '../../scrub/rule.js';
import { isOthersNotice } from '../fix/editable-files.js';
import { type FixTools, fixFile, fixRules } from '../fix/fix-file.js';
import { rewritesOnly, withoutCredentials } from '../profile/copy-files.js';
import { fileOf } from './entries.js';
import type { FilePair } from './pair-files.js';
import { type SyncState, shortDigest } from './state.js';
import type { SyncEntry } from './state-file.js';

export interface SyncRules extends FixTools {
  /** Planning updates this state, and the caller saves it. */
  state: SyncState;
  /** Third-party folders, whose files are copied byte for byte. */
  unmodified: readonly string[];
  /**
   * The folders of the skills that this sync adds. Their files are copied even if they were once deleted from the pack.
   */
  added: readonly string[];
  credentials: readonly string[];
  keep: readonly string[];
  take: readonly string[];
  fix: boolean;
}

export interface SyncPlan {
  changes: FileChange[];
  /** For each file that was edited on both sides, the change that taking the profile's version would make. */
  conflicts: FileChange[];
  /** The files that were edited in the pack and stay as they are. */
  kept: string[];
  /** Findings that stop the whole sync. */
  blockers: RawFinding[];
}

const HINTS = {
  credential: 'Change the file to read the value from the environment, or pass --fix to copy it with a placeholder.',
  repeat: 'Remove it in the profile, or pass --fix.',
  notReplaced:
    "The value cannot be replaced safely with a placeholder. Remove it in the profile, or keep the pack's file with --keep.",
};

/**
 * Plans `pack sync`. Each pair is one file as the pack has it (`ours`) and as the Hermes profile has it (`theirs`). For
 * each, this decides whether to take the profile's version, keep the pack's, or report a conflict. Each scheduled job
 * and MCP server is paired as if it were a file, under a path such as `config.yaml#NAME`.
 */
export function planSync(pairs: readonly FilePair[], rules: SyncRules): SyncPlan {
  const plan: SyncPlan = { changes: [], conflicts: [], kept: [], blockers: [] };
  const blockingLeaks = leakFinder(rules);
  for (const pair of pairs) {
    const { path, ours, theirs } = pair;
    const { action, bytes, entry } = decide(pair, contextOf(pair, rules));
    const change = { path, before: ours?.bytes, after: bytes, mode: theirs?.executable ? 0o755 : undefined };
    if (action === 'conflict') plan.blockers.push(conflict(change, rules.state.get(path) !== undefined));
    rules.state.set(path, entry);
    if (action === 'keep') plan.kept.push(path);
    if (action === 'conflict') plan.conflicts.push(change);
    if (action !== 'take') continue;
    plan.changes.push(change);
    if (bytes) plan.blockers.push(...blockingLeaks(pair, bytes, rules.fix || entry?.fixed === true));
  }
  return plan;
}

/**
 * Makes a function that finds the values that must not be copied into the pack. These are the profile's credentials, and
 * copies of a secret or identity that was recognised somewhere else. A later scrub of the pack alone could not recognise
 * either. In a file that is meant to get placeholders, a new token or key that could not be replaced stops the sync too.
 */
function leakFinder({
  scanner,
  waivers,
}: SyncRules): (file: FilePair, bytes: Buffer, getsPlaceholders: boolean) => RawFinding[] {
  const waiverOf = waiverLookup(waivers);
  return (file, bytes, getsPlaceholders) => {
    const path = fileOf(file.path);
    const scan = (content: Buffer): RawFinding[] =>
      scanner.scanFile({ path, bytes: content, executable: false }).findings;
    const known = new Set(getsPlaceholders && file.ours ? scan(file.ours.bytes).map(({ digest }) => digest) : []);
    const isNewSecret = (found: RawFinding): boolean =>
      CATALOGUE[found.code].leak === 'secret' && !found.topic && !known.has(found.digest) && !waiverOf(found);
    return scan(bytes).flatMap((found) => {
      const { code } = found;
      // The line numbers within a job or server entry do not match those of its file, so none is given.
      const { line, column } = path === file.path ? found : { line: null, column: null };
      const isCredential = code === 'secret/known-credential';
      if (!(isCredential || isRepeat(found) || (getsPlaceholders && isNewSecret(found)))) return [];
      const message = isCredential ? "the profile's version holds one of its credentials" : found.message;
      const hint = HINTS[getsPlaceholders ? 'notReplaced' : isCredential ? 'credential' : 'repeat'];
      return finding(code, file.path, { line, column, message, hint });
    });
  };
}

/** Whether a --keep or --take path covers this path. Naming a file also covers each job or server in it. */
export function isNamedIn(typed: readonly string[], path: string): boolean {
  return typed.some((name) => name === path || pathTest(name)(fileOf(path)));
}

/**
 * Stands in for a file's record of the last sync when those records cannot be decrypted. It matches neither side, so
 * every difference becomes a conflict. Otherwise a file that was deleted from the pack would look new, and would be
 * copied again.
 */
const UNKNOWN: SyncEntry = { profile: 'unknown', pack: 'unknown' };

function contextOf({ path, ours, theirs, fallback }: FilePair, rules: SyncRules): FileContext {
  const recorded = rules.state.isLocked && theirs ? UNKNOWN : rules.state.get(path);
  const last = isUnderAny(path, rules.added) && !ours ? undefined : recorded;
  const choice = isNamedIn(rules.keep, path) ? 'keep' : isNamedIn(rules.take, path) ? 'take' : fallback;
  const isVerbatim = isUnderAny(path, rules.unmodified) || isOthersNotice(path);
  const prepare: FileContext['prepare'] = (bytes) =>
    isVerbatim ? { bytes, fixed: false } : prepared(fileOf(path), bytes, last?.fixed === true, rules);
  return { last, choice, prepare };
}

function prepared(
  path: string,
  bytes: Buffer,
  hadPlaceholders: boolean,
  rules: SyncRules,
): { bytes: Buffer; fixed: boolean } {
  const rewriting = rewritesOnly(path, rules.scanner, rules.rewriter);
  if (!rules.fix && !hadPlaceholders) return { bytes: fixFile(path, bytes, rewriting).bytes, fixed: false };
  const fixing = fixRules(path, rules);
  const { bytes: edited, replaced } = fixFile(path, bytes, fixing);
  // A waiver keeps a value from being replaced. A real credential is replaced even if it was waived as a sample.
  const safe = withoutCredentials(
    { path, bytes: edited, executable: false },
    { ...fixing, ...rewriting },
    rules.credentials,
  );
  return { bytes: safe.bytes, fixed: hadPlaceholders || replaced.length > 0 };
}

function conflict({ path, before, after }: FileChange, wasSynced: boolean): RawFinding {
  const conflictWith = (message: string): RawFinding => finding('source/sync-conflict', path, { message });
  if (!wasSynced)
    return conflictWith('the two sides differ, and there is no record of an earlier sync to show which is newer');
  if (!before) return conflictWith('the file was deleted in the pack, and edited in the profile');
  return after
    ? finding('source/sync-conflict', path)
    : conflictWith('the file was deleted in the profile, and edited in the pack');
}

export interface Decision {
  /** "take" writes `bytes` to the pack's file. "keep" leaves an edit that was made in the pack. */
  action: 'same' | 'take' | 'keep' | 'conflict';
  /** The profile's file as it would be written to the pack. Absent if the profile has no such file. */
  bytes: Buffer | undefined;
  /** What the sync state should record for this file. */
  entry: SyncEntry | undefined;
}

export interface FileContext {
  last: SyncEntry | undefined;
  /** The side that the user chose with --keep or --take. */
  choice: 'keep' | 'take' | undefined;
  /** Applies the rewrites and any placeholders. If `fixed` is true, later versions of the file get placeholders too. */
  prepare(bytes: Buffer): { bytes: Buffer; fixed: boolean };
}

/** A three-way comparison. The digests recorded at the last sync take the place of the common ancestor. */
export function decide({ ours, theirs, digest }: FilePair, { last, choice, prepare }: FileContext): Decision {
  const [oursNow, theirsNow] = [shortDigest(ours?.bytes), digest ?? shortDigest(theirs?.bytes)];
  const weEdited = oursNow !== (last?.pack ?? '');
  const theyEdited = theirsNow !== (last?.profile ?? '');
  const profileIsUnchanged = !theyEdited && choice !== 'take';
  if (profileIsUnchanged && (weEdited || !ours))
    return { action: weEdited && theirs ? 'keep' : 'same', bytes: ours?.bytes, entry: last };
  // If neither side has changed, the pack's own copy is prepared again, because a new rewrite may apply to it.
  const source = profileIsUnchanged ? ours : theirs;
  const { bytes, fixed = false } = source ? prepare(source.bytes) : {};
  const entry = bytes && { profile: theirsNow, pack: shortDigest(bytes), ...(fixed && { fixed }) };
  if (shortDigest(bytes) === oursNow) return { action: 'same', bytes, entry };
  const canTake = !weEdited || oursNow === theirsNow;
  return { action: choice ?? (canTake ? 'take' : 'conflict'), bytes, entry };
}
