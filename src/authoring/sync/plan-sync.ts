import { CATALOGUE, finding, type RawFinding } from '../../core/finding.js';
import { isUnder } from '../../core/paths.js';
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
  /** Updated as the plan is made; the caller saves it. */
  state: SyncState;
  /** Third-party folders, whose files are copied byte for byte. */
  unmodified: readonly string[];
  /** Skills that the pack gains now, so that an earlier deletion no longer counts. */
  added: readonly string[];
  credentials: readonly string[];
  keep: readonly string[];
  take: readonly string[];
  fix: boolean;
}

export interface SyncPlan {
  changes: FileChange[];
  /** For each file edited on both sides, what taking the profile's would do. */
  conflicts: FileChange[];
  /** Edited in the pack, and left so. */
  kept: string[];
  /** Any of these stops the whole sync. */
  blockers: RawFinding[];
}

const HINTS = {
  credential: 'Have it read the value from the environment, or pass --fix to copy it with a placeholder.',
  repeat: 'Remove it in the profile, or pass --fix.',
  notReplaced:
    "No placeholder can take its place safely. Remove it in the profile, or keep the pack's file with --keep.",
};

export function planSync(pairs: readonly FilePair[], rules: SyncRules): SyncPlan {
  const plan: SyncPlan = { changes: [], conflicts: [], kept: [], blockers: [] };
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
    if (bytes) plan.blockers.push(...heldBack(pair, bytes, rules.fix || entry?.fixed === true, rules));
  }
  return plan;
}

/**
 * Nothing in the pack would give credentials and repeats away, so no later scrub could find them. Where the author expects
 * placeholders, a new token or key that got none is held back too.
 */
function heldBack(file: FilePair, bytes: Buffer, isFixed: boolean, { scanner, waivers }: SyncRules): RawFinding[] {
  const path = fileOf(file.path);
  const scan = (content: Buffer): RawFinding[] =>
    scanner.scanFile({ path, bytes: content, executable: false }).findings;
  const known = new Set(isFixed && file.ours ? scan(file.ours.bytes).map(({ digest }) => digest) : []);
  const waiverOf = waiverLookup(waivers);
  const isNewSecret = (found: RawFinding): boolean =>
    CATALOGUE[found.code].leak === 'secret' && !found.topic && !known.has(found.digest) && !waiverOf(found);
  return scan(bytes).flatMap((found) => {
    const { code } = found;
    // An entry's lines are not those of its file.
    const { line, column } = path === file.path ? found : { line: null, column: null };
    const isCredential = code === 'secret/known-credential';
    if (!(isCredential || isRepeat(found) || (isFixed && isNewSecret(found)))) return [];
    const message = isCredential ? "the profile's version holds one of its credentials" : found.message;
    const hint = HINTS[isFixed ? 'notReplaced' : isCredential ? 'credential' : 'repeat'];
    return finding(code, file.path, { line, column, message, hint });
  });
}

/** Naming a file names each of its entries. */
export function isNamedIn(typed: readonly string[], path: string): boolean {
  return typed.some((name) => name === path || pathTest(name)(fileOf(path)));
}

/** Matches neither side. Without it, a locked state would bring back a file that was deleted in the pack. */
const UNKNOWN: SyncEntry = { profile: 'unknown', pack: 'unknown' };

function contextOf({ path, ours, theirs, fallback }: FilePair, rules: SyncRules): FileContext {
  const isIn = (folders: readonly string[]): boolean => folders.some((folder) => isUnder(path, folder));
  const recorded = rules.state.isLocked && theirs ? UNKNOWN : rules.state.get(path);
  const last = isIn(rules.added) && !ours ? undefined : recorded;
  const choice = isNamedIn(rules.keep, path) ? 'keep' : isNamedIn(rules.take, path) ? 'take' : fallback;
  const isVerbatim = isIn(rules.unmodified) || isOthersNotice(path);
  const prepare: FileContext['prepare'] = (bytes) =>
    isVerbatim ? { bytes, fixed: false } : prepared(fileOf(path), bytes, last?.fixed === true, rules);
  return { last, choice, prepare };
}

function prepared(path: string, bytes: Buffer, wasFixed: boolean, rules: SyncRules): { bytes: Buffer; fixed: boolean } {
  const plain = rewritesOnly(path, rules.scanner, rules.rewriter);
  if (!rules.fix && !wasFixed) return { bytes: fixFile(path, bytes, plain).bytes, fixed: false };
  const fixing = fixRules(path, rules);
  const { bytes: edited, replaced } = fixFile(path, bytes, fixing);
  // A waiver may have spared a sample that is in fact a credential.
  const safe = withoutCredentials(
    { path, bytes: edited, executable: false },
    { ...fixing, ...plain },
    rules.credentials,
  );
  return { bytes: safe.bytes, fixed: wasFixed || replaced.length > 0 };
}

function conflict({ path, before, after }: FileChange, wasSynced: boolean): RawFinding {
  const told = (message: string): RawFinding => finding('source/sync-conflict', path, { message });
  if (!wasSynced) return told('the two sides differ, and no earlier sync tells which is newer');
  if (!before) return told('the file was deleted in the pack, and edited in the profile');
  return after
    ? finding('source/sync-conflict', path)
    : told('the file was deleted in the profile, and edited in the pack');
}

export interface Decision {
  /** "take" makes the pack's file what `bytes` is; "keep" leaves an edit made in the pack alone. */
  action: 'same' | 'take' | 'keep' | 'conflict';
  /** The profile's file as the pack would have it; absent if the profile has none. */
  bytes: Buffer | undefined;
  /** What to remember of it. */
  entry: SyncEntry | undefined;
}

export interface FileContext {
  last: SyncEntry | undefined;
  /** The side that the user has chosen, should both have changed. */
  choice: 'keep' | 'take' | undefined;
  /** Applies the rewrites, and any placeholders; `fixed` asks for them in each later version too. */
  prepare(bytes: Buffer): { bytes: Buffer; fixed: boolean };
}

/** A three-way comparison in which digests stand in for the common ancestor. */
export function decide({ ours, theirs, digest }: FilePair, { last, choice, prepare }: FileContext): Decision {
  const [oursNow, theirsNow] = [shortDigest(ours?.bytes), digest ?? shortDigest(theirs?.bytes)];
  const weEdited = oursNow !== (last?.pack ?? '');
  const theyEdited = theirsNow !== (last?.profile ?? '');
  const profileIsUnchanged = !theyEdited && choice !== 'take';
  if (profileIsUnchanged && (weEdited || !ours))
    return { action: weEdited && theirs ? 'keep' : 'same', bytes: ours?.bytes, entry: last };
  // Where neither side has moved, only a new rewrite can change the pack's copy.
  const source = profileIsUnchanged ? ours : theirs;
  const { bytes, fixed = false } = source ? prepare(source.bytes) : {};
  const entry = bytes && { profile: theirsNow, pack: shortDigest(bytes), ...(fixed && { fixed }) };
  if (shortDigest(bytes) === oursNow) return { action: 'same', bytes, entry };
  const canTake = !weEdited || oursNow === theirsNow;
  return { action: choice ?? (canTake ? 'take' : 'conflict'), bytes, entry };
}
