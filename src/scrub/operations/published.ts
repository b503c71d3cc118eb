import type { RawFinding } from '../../core/finding.js';
import { FileTree, textFile } from '../../core/tree.js';
import { eachPastCommit, type PastCommit } from '../../pack/open/history.js';
import type { OpenOptions, Target } from '../../pack/open/target.js';
import { scanTree } from '../scan-tree.js';

/** How much of a git remote a scrub has read. */
export type HistoryRead =
  | { read: 'one-commit' }
  | {
      read: 'all-releases';
      commits: number;
      /** Oldest first. `ok` is false for a release with a finding that blocks. */
      releases: { name: string; version: string; ref: string; withdrawn: boolean; ok: boolean }[];
      /** Branches that hold no release, and so were not read. */
      otherBranches: string[];
    };

type ScrubCommit<Result> = (target: Target, inMessage: RawFinding[]) => Promise<Result>;

/** Scrubs every commit of a remote's releases, with its message. Each result is named by the commit's tag or id. */
export async function scrubHistory<Result extends { ok: boolean }>(
  remote: string,
  options: OpenOptions,
  scrubCommit: ScrubCommit<Result>,
): Promise<{ parts: [string, Result][]; history: HistoryRead }> {
  const parts: [string, Result][] = [];
  const releases: Extract<HistoryRead, { commits: number }>['releases'] = [];
  const { otherBranches } = await eachPastCommit(remote, options, async (commit) => {
    const result = await scrubCommit(commit.target, await scrubMessage(commit));
    parts.push([commit.ref, result]);
    if (commit.release) releases.push({ ...commit.release, ref: commit.ref, ok: result.ok });
  });
  return { parts, history: { read: 'all-releases', commits: parts.length, releases, otherBranches } };
}

/**
 * A release's commit message is its changeNote, which repeats parts of the release. A value that has a waiver in the
 * release is not reported again for the message.
 */
async function scrubMessage({ message, target }: PastCommit): Promise<RawFinding[]> {
  const waived = new Set(target.waivers.map(({ digest }) => digest));
  const scans = await scanTree(new FileTree([textFile('(commit message)', message)]), target.context);
  return scans.flatMap(({ findings }) => findings).filter(({ digest }) => !digest || !waived.has(digest));
}
