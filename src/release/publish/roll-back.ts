import type { PackFile } from '../../core/tree.js';
import { compareVersions, isPrerelease } from '../../core/versions.js';
import { isSameRelease, type RemoteBranch, type RemoteReleases, readLabels } from '../../pack/remote/releases.js';
import type { Remote } from '../../pack/remote/remote.js';
import type { ReleaseId } from '../../pack/remote/tags.js';
import { type NewCommit, untouchedFiles, writeCommit } from './commits.js';

export interface Restored {
  branch: string;
  /** Null where the branch had no good release. It then holds only the notice of the withdrawal. */
  version: string | null;
  commit: string;
}

/**
 * For each branch that holds the release, writes a commit on top of it with the last good release's files. A branch
 * that was edited by hand since goes back too: Hermes would still install it, and the edits stay in its history.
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

/** Only what this branch has held counts. A release that went to another branch was not meant for its operators. */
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
