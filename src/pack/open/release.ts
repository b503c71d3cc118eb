import { basename, join, resolve } from 'node:path';
import { END_OF_TAR, tarEntries } from '../../archive/write-tar.js';
import { sha256OfPieces } from '../../core/bytes.js';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { MANIFEST_PATH } from '../../core/record.js';
import { shellWord } from '../../core/text.js';
import { FileTree } from '../../core/tree.js';
import { kindOf } from '../../host/files.js';
import { type FolderContents, KEEPS_MODES, type ReadOptions, readFolder } from '../../host/read-folder.js';
import { compressTree } from '../compress.js';
import { isDistribution, isPack } from '../locate.js';
import { readManifest } from '../manifest.js';
import { isGitUrl, urlIfBare } from '../remote/address.js';
import { isSameRelease, readLabels, readReleases, withdrawalsOf } from '../remote/releases.js';
import type { Remote } from '../remote/remote.js';
import { namedTag, parseTags, plainTag, type ReleaseId } from '../remote/tags.js';
import { parseWithdrawal, WITHDRAWAL_PATH, type Withdrawal, withdrawnFinding } from '../remote/withdrawal.js';
import { ARCHIVE_NAME, type ArchiveTarget, openArchive, releaseTarget } from './archive.js';
import { atUrl, readCommit, remoteRelease, repositoryName } from './git.js';
import { type Hygiene, loadHygiene, type OpenOptions, scanAheadFor } from './target.js';

export interface ReleaseOptions extends OpenOptions {
  /** Accept a folder that has no manifest. */
  foreign?: boolean | undefined;
}

export interface OpenedRelease extends ArchiveTarget {
  /** For a git URL: the commit that was read. */
  commit?: string;
  /** For a git URL: set if the remote has withdrawn this version. The findings then include `release/withdrawn`. */
  withdrawal?: Withdrawal;
  /** For a git URL: every version of this pack that the remote has withdrawn. */
  withdrawals?: Withdrawal[];
  /** For a git URL: the message of the release's commit. No signature covers it. */
  changeNote?: string;
}

/**
 * Opens a release from an archive, an unpacked folder or a git URL. The last two are packed again in memory. Packing is
 * reproducible, so they get the same sha256 as the original archive.
 */
export async function openRelease(typed: string, options: ReleaseOptions = {}): Promise<OpenedRelease> {
  const path = urlIfBare(typed);
  const remote = isGitUrl(path);
  if (!remote && kindOf(path) !== 'folder') return openArchive(path, options);
  if (!remote && !options.foreign && kindOf(join(path, MANIFEST_PATH)) !== 'file') throw notARelease(path);
  const hygiene = await loadHygiene({ privateFile: options.privateFile });
  if (remote) return repacked(await openPublished(path, hygiene, options));
  return repacked(
    releaseTarget(path, basename(resolve(path)), readUnpacked(path, scanAheadFor(options, hygiene.context)), hygiene),
  );
}

/**
 * Opens a release at a git URL. Withdrawals are looked up by the pack's name and version, so they apply whichever
 * branch, tag or commit was named.
 */
function openPublished(url: string, hygiene: Hygiene, { foreign }: ReleaseOptions): Promise<OpenedRelease> {
  return atUrl(url, async (remote, wanted) => {
    const { commit, ...contents } = await readCommit(remote, wanted);
    const target = { ...remoteRelease(url, contents, hygiene), commit };
    const { manifest, tree, signature } = target;
    if (manifest === undefined) {
      const notice = parseWithdrawal(tree.get(WITHDRAWAL_PATH)?.bytes, signature);
      if (notice) return { ...withdrawn(target, notice), readable: false };
      const missed = foreign || tree.get(MANIFEST_PATH) ? undefined : await releasesElsewhere(remote);
      return missed ? { ...target, findings: [missed], readable: false } : target;
    }
    const withdrawals = await withdrawalsOf(remote, manifest.name);
    const withdrawal = withdrawals.find(({ version }) => version === manifest.version);
    const opened = { ...target, withdrawals, changeNote: await changeNoteOf(remote, manifest, commit) };
    return withdrawal ? withdrawn(opened, withdrawal) : opened;
  });
}

/**
 * Explains where the releases are, if the remote also holds source code. Its default branch and plain tags then belong
 * to that code.
 */
async function releasesElsewhere(remote: Remote): Promise<RawFinding | undefined> {
  if (parseTags(remote.refs).every(({ name }) => name === undefined)) return undefined;
  const branches = (await readReleases(remote)).branches.filter(({ holds }) => holds?.manifestBytes);
  const choices = branches.length > 0 ? `a pack's branch (${branches.map(({ name }) => name).join(', ')}) or ` : '';
  return finding('manifest/missing', '', {
    message: 'this commit is not a release, but the remote has releases elsewhere',
    hint: `After "#" in the URL, name ${choices}a release's tag, which has the form pack/NAME/vVERSION.`,
  });
}

function withdrawn(target: OpenedRelease, withdrawal: Withdrawal): OpenedRelease {
  return { ...target, withdrawal, findings: [withdrawnFinding(withdrawal), ...target.findings] };
}

/**
 * Prefers the tagged commit's message. After a withdrawal, the branch's commit has the release's files but not its
 * changeNote.
 */
async function changeNoteOf(remote: Remote, release: ReleaseId, commit: string): Promise<string> {
  const tagged = [namedTag(release), plainTag(release)].map((tag) => remote.refs.get(`refs/tags/${tag}`)).find(Boolean);
  const label = tagged && tagged !== commit ? (await readLabels(remote, [tagged])).get(tagged)?.label : undefined;
  return (await remote.describeCommit(tagged && isSameRelease(label, release) ? tagged : commit)).message;
}

function notARelease(folder: string): PackError {
  if (isPack(folder) || isDistribution(folder)) {
    const hint = `Run \`pack build ${shellWord(folder)}\`, then give the .tgz file that it writes.`;
    return new PackError('usage', `${folder} is a pack's source, not a release`, hint);
  }
  const hint = `Give the .tgz file that \`pack build\` wrote, or a folder with its ${MANIFEST_PATH}. To make a pack of a folder of skills, run \`pack init ${shellWord(folder)}\`.`;
  return new PackError('usage', `${folder} is a folder, not an archive`, hint);
}

/** Packs a release that was read as files, to get the bytes of its archive. */
export async function repacked(target: OpenedRelease): Promise<OpenedRelease> {
  // A name that is too long may not fit in a tar header, so packing is not attempted.
  if (!target.readable || target.findings.some(({ code }) => code === 'archive/long-name'))
    return { ...target, readable: false };
  const { name, tree } = target;
  return {
    ...target,
    bytes: Buffer.concat((await compressTree(name, tree)).pieces),
    contentDigest: () => sha256OfPieces([...tarEntries(name, tree.files), END_OF_TAR]),
  };
}

function readUnpacked(root: string, onFile: ReadOptions['onFile']): FolderContents {
  const contents = readFolder(root, { wanted: ({ path }) => path !== '.git', modes: true, onFile });
  if (KEEPS_MODES) return contents;
  const listed = readManifest(new FileTree(contents.files)).manifest?.files ?? [];
  const executable = new Set(listed.filter(({ mode }) => mode === '755').map(({ path }) => path));
  return { ...contents, files: contents.files.map((file) => ({ ...file, executable: executable.has(file.path) })) };
}

/**
 * The base name for an output about a release, such as its review page. The output goes beside the release, never
 * inside it.
 */
export function releaseStem(typed: string): string {
  const path = urlIfBare(typed);
  if (isGitUrl(path)) return repositoryName(path);
  return kindOf(path) === 'folder' ? resolve(path) : path.replace(ARCHIVE_NAME, '');
}
