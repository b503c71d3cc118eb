import type { FilePair } from './pair-files.js';
import { type SyncEntry, shortDigest } from './state.js';

export interface Decision {
  /** "take" makes the pack's file what `bytes` is; "keep" leaves an edit made in the pack alone. */
  action: 'same' | 'take' | 'keep' | 'conflict';
  /** The profile's file as the pack would have it; absent if the profile has none. */
  bytes: Buffer | undefined;
  /** What to remember of it. */
  entry: SyncEntry | undefined;
}

export interface Circumstances {
  last: SyncEntry | undefined;
  /** The side that the user has chosen, should both have changed. */
  choice: 'keep' | 'take' | undefined;
  /** Applies the rewrites, and any placeholders; `fixed` asks for them in each later version too. */
  prepare(bytes: Buffer): { bytes: Buffer; fixed: boolean };
}

/** A three-way comparison in which digests stand in for the common ancestor. */
export function decide({ ours, theirs }: FilePair, { last, choice, prepare }: Circumstances): Decision {
  const [oursNow, theirsNow] = [shortDigest(ours?.bytes), shortDigest(theirs?.bytes)];
  const weEdited = oursNow !== (last?.pack ?? '');
  const theyEdited = theirsNow !== (last?.profile ?? '');
  const isSettled = !theyEdited && choice !== 'take';
  if (isSettled && (weEdited || !ours))
    return { action: weEdited && theirs ? 'keep' : 'same', bytes: ours?.bytes, entry: last };
  // Where neither side has moved, only a new rewrite can change the pack's copy.
  const source = isSettled ? ours : theirs;
  const { bytes, fixed = false } = source ? prepare(source.bytes) : {};
  const entry = bytes && { profile: theirsNow, pack: shortDigest(bytes), ...(fixed && { fixed }) };
  if (shortDigest(bytes) === oursNow) return { action: 'same', bytes, entry };
  const canTake = !weEdited || oursNow === theirsNow;
  return { action: choice ?? (canTake ? 'take' : 'conflict'), bytes, entry };
}
