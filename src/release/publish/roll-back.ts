import type { PackFile } from '../../core/tree.js';
import { compareVersions, isPrerelease } from '../../core/versions.js';
import { isSameRelease, type RemoteBranch, type RemoteReleases, readLabels } from '../../pack/remote/releases.js';
import type { Remote } from '../../pack/remote/remote.js';
import type { ReleaseId } from '../../pack/remote/tags.js';
import { type NewCommit, untouchedFiles, writeCommit } from './commits.js';

export interface Restored {
  branch: string;
  /** The version that the branch went back to. Null if it had no good release, and holds only the withdrawal notice. */
  version: string | null;
  commit: string;
}

/**
 * Takes each branch that holds a withdrawn release back to its last good release, by a new commit. A branch that was
 * edited by hand goes back too, because Hermes would otherwise still install the withdrawn release from it. The edits
 * stay in the branch's history.
 */
export async function rollBack(
  remote: Remote,
  listing: RemoteReleases,
  release: ReleaseId,
  notice: NewCommit,
): Promise<Restored[]> {
  const restored: Restored[] = [];
  for (const tip of listing.branches.filter(({ holds }) => holds?.manifestBytes && isSameRelease(holds, release))) {
    const good = await lastGoodRelease(remote, listing, release, tip);
    const message = good ? `${notice.message}\nThis branch holds ${good.version} again.\n` : notice.message;
    const files = good?.files ?? notice.files;
    const commit = await writeCommit(remote.repository, { ...notice, files, message, parent: tip.commit });
    restored.push({ branch: tip.name, version: good?.version ?? null, commit });
  }
  return restored;
}

/** Looks only in this branch's history, because a release on another branch was not meant for this branch's users. */
async function lastGoodRelease(
  remote: Remote,
  { withdrawals, defaultBranch }: RemoteReleases,
  { name, version }: ReleaseId,
  tip: RemoteBranch,
): Promise<{ version: string; files: PackFile[] } | undefined> {
  const takesPrereleases = isPrerelease(version) && tip.name !== defaultBranch;
  for (const [commit, { label }] of await readLabels(remote, await remote.history([tip.commit]))) {
    if (!label?.manifestBytes || label.name !== name || compareVersions(label.version, version) === 0) continue;
    if (withdrawals.some((each) => isSameRelease(each, label))) continue;
    if (isPrerelease(label.version) && !takesPrereleases) continue;
    const files = await untouchedFiles(remote, commit);
    if (files) return { version: label.version, files };
  }
  return undefined;
}
