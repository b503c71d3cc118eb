import { PackError } from '../../core/errors.js';
import { finding } from '../../core/finding.js';
import { addIfNew } from '../../core/groups.js';
import { LIMITS } from '../../core/limits.js';
import { baseName } from '../../core/paths.js';
import { MANIFEST_PATH } from '../../core/record.js';
import { hasShebang, type PackFile, sharedAllocator } from '../../core/tree.js';
import type { FolderContents } from '../../host/read-folder.js';
import { step } from '../../host/run.js';
import { lookUpRef, resolveRef } from '../../vendor/fetch/git-repository.js';
import { FetchError, type Snapshot, type UpstreamEntry } from '../../vendor/fetch/upstream.js';
import { publicAddress } from '../../vendor/sources.js';
import { treeAnswers } from '../answers/load.js';
import { splitUrl } from '../remote/address.js';
import { Remote } from '../remote/remote.js';
import { namedTag, parseTags, plainTag } from '../remote/tags.js';
import { ARCHIVE_NAME, type ArchiveTarget, releaseTarget } from './archive.js';
import { folderTarget } from './folder.js';
import { type Hygiene, loadHygiene, type OpenOptions, type Target } from './target.js';

/** The URL without its login or token. */
export function publicUrl(url: string): string {
  const { address, ref } = splitUrl(url);
  return publicAddress(address) + (ref === undefined ? '' : `#${ref}`);
}

/** The folder that `git clone` would make. */
export function repositoryName(url: string): string {
  return /([^/\\:]+?)(?:\/?\.git)?\/?$/.exec(publicAddress(splitUrl(url).address))?.[1] ?? 'repository';
}

/** Fetches the commit that a git URL names, and opens its files in memory as a target for the checks. */
export async function openGitUrl(url: string, options: OpenOptions): Promise<Target> {
  const hygiene = await loadHygiene({ privateFile: options.privateFile });
  return commitTarget(url, await atUrl(url, readCommit), hygiene);
}

/**
 * Makes a target from a commit: a release if it has a manifest, otherwise a plain folder. Its own waivers are not
 * trusted in either case.
 */
export function commitTarget(url: string, contents: FolderContents, hygiene: Hygiene): Target {
  if (contents.files.some(({ path }) => path === MANIFEST_PATH)) return remoteRelease(url, contents, hygiene);
  const files = contents.files.map((file) => ({ ...file, executable: hasShebang(file.bytes) }));
  const target = folderTarget(publicUrl(url), { ...contents, files }, hygiene);
  const { waivers, findings } = treeAnswers(target.tree);
  const remote = { remote: true, name: repositoryName(url), waiversCount: false, locate: () => [] };
  return { ...target, ...remote, waivers, findings: target.findings.concat(findings) };
}

export function remoteRelease(url: string, contents: FolderContents, hygiene: Hygiene): ArchiveTarget {
  return { ...releaseTarget(publicUrl(url), repositoryName(url), contents, hygiene), remote: true, locate: () => [] };
}

/** Opens the remote that a URL names, and finds the commit that its "#" part names, or else the default branch. */
export async function atUrl<T>(url: string, work: (remote: Remote, commit: string) => Promise<T>): Promise<T> {
  const { address, ref = 'HEAD' } = splitUrl(url);
  if (ARCHIVE_NAME.test(address))
    throw new PackError('usage', `${publicUrl(url)} is not a git URL`, 'Download the archive, and give its path.');
  await step('fetching');
  return Remote.use(address, (remote) => work(remote, commitAt(remote, ref)));
}

/**
 * Resolves a ref. "v1.2.0" also matches the tag `pack/NAME/v1.2.0`. If a withdrawn release's tag was deleted, it
 * matches the withdrawal.
 */
function commitAt({ repository, refs }: Remote, ref: string): string {
  const tags = lookUpRef(refs, ref) === undefined ? parseTags(refs) : [];
  const meant = tags.filter(({ name = '', version }) =>
    [plainTag({ version }), namedTag({ name, version })].includes(ref),
  );
  const names = [...new Set(meant.map(({ name }) => name))];
  if (names.length > 1) {
    const hint = `Name one of these tags: ${names.map((name) => `pack/${name}/${ref}`).join(', ')}.`;
    throw new PackError('usage', `several packs in ${repository.name} have a ${ref}`, hint);
  }
  return (meant.find(({ isWithdrawal }) => !isWithdrawal) ?? meant[0])?.commit ?? resolveRef(repository, refs, ref);
}

/** The files of a commit, and its full id. */
export async function readCommit(remote: Remote, commit: string): Promise<FolderContents & { commit: string }> {
  try {
    const snapshot = await remote.snapshot(commit);
    return { ...contentsOf(snapshot), commit: snapshot.pin };
  } catch (error) {
    if (!(error instanceof FetchError) || error.findingCode !== 'source/limit') throw error;
    return { files: [], unread: [], refusal: finding('source/limit', '', { message: error.message }), commit };
  }
}

function contentsOf({ listing, files }: Snapshot): FolderContents {
  const refusal = refusalOf(listing);
  if (refusal) return { files: [], unread: [], refusal };
  const contents: FolderContents = { files: [], unread: [] };
  const allocate = sharedAllocator();
  for (const { path: spelled, kind, executable = false } of listing) {
    const path = spelled.normalize('NFC');
    const blob = files.get(spelled);
    if (blob === undefined) {
      contents.unread.push({ path, name: baseName(path), kind: kind === 'link' ? kind : 'special' });
      continue;
    }
    const file: PackFile = { path, bytes: allocate(blob.length), executable };
    contents.files.push(file);
    blob.copy(file.bytes);
  }
  return contents;
}

/** Git can store paths that are unsafe or impossible on disk, such as ".." or the same name twice. */
function refusalOf(listing: readonly UpstreamEntry[]): FolderContents['refusal'] {
  const seen = new Set<string>();
  for (const { path } of listing) {
    const names = path.split('/');
    if (names.length - 1 > LIMITS.depth)
      return finding('source/limit', '', { message: `folders nest more than ${LIMITS.depth} deep` });
    if (names.some((name) => /^\.{0,2}$/.test(name))) return finding('archive/parent-path', path);
    if (!addIfNew(seen, path.normalize('NFC'))) return finding('archive/duplicate', path);
  }
  return undefined;
}
