import { resolve } from 'node:path';
import { sha256 } from '../../core/bytes.js';
import { PackError } from '../../core/errors.js';
import { MANIFEST_PATH, type Manifest } from '../../core/record.js';
import { textOf } from '../../core/text.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { kindOf } from '../../host/files.js';
import { withoutBranchFiles } from '../../pack/branch-files.js';
import { checkAgainstManifest, readManifest } from '../../pack/manifest.js';
import { isGitUrl } from '../../pack/open/git.js';
import { hashList } from '../../scrub/scan-tree.js';
import { fetchCommit, listTree, readBlobs } from '../../vendor/fetch/git.js';
import { runGit, type ScratchRepository } from '../../vendor/fetch/git-repository.js';
import { withoutPrivateParts } from '../../vendor/fetch/upstream.js';

/** A URL, a repository on disk, or the name of a remote of the working folder's repository. */
export async function addressOf(typed: string): Promise<string> {
  if (isGitUrl(typed)) return typed;
  if (kindOf(typed) === 'folder') return resolve(typed);
  const named = textOf((await runGit(['remote', 'get-url', '--push', '--', typed])).stdout).trim();
  if (named !== '') return isGitUrl(named) ? named : resolve(named);
  const hint = 'Give a git URL, the name of a remote, or a folder made by `git init --bare`.';
  throw new PackError('not-found', `no such repository or remote: ${typed}`, hint);
}

export interface PublishedRelease {
  manifest: Manifest;
  /** It lists every other file's hash, so equal manifests mean equal releases. */
  manifestBytes: Buffer;
  signed: boolean;
}

/** Undefined unless the commit holds one whole release and nothing else. */
export async function releaseAt(repository: ScratchRepository, commit: string): Promise<PublishedRelease | undefined> {
  await fetchCommit(repository, commit);
  const listing = await listTree(repository, commit);
  if (!listing.some(({ path }) => path === MANIFEST_PATH) || listing.some(({ kind }) => kind !== 'file'))
    return undefined;
  const blobs = await readBlobs(repository, listing);
  const { files, signature } = withoutBranchFiles(
    listing.map(({ path, executable = false }) => ({ path, bytes: blobs.get(path) as Buffer, executable })),
  );
  const tree = new FileTree(files);
  const { manifest } = readManifest(tree);
  const hashes = hashList(
    tree,
    files.map(({ path, bytes }) => ({ path, sha256: sha256(bytes) })),
  );
  if (!manifest || checkAgainstManifest(manifest, manifest.name, hashes).length > 0) return undefined;
  return { manifest, manifestBytes: blobs.get(MANIFEST_PATH) as Buffer, signed: signature !== undefined };
}

export interface NewCommit {
  files: readonly PackFile[];
  message: string;
  authors: readonly string[];
  time: Date;
  parent: string | undefined;
}

/** Straight into git's store, so that no filter, hook or setting of the user's has a say in the bytes. */
export async function writeCommit(repository: ScratchRepository, commit: NewCommit): Promise<string> {
  const { files, message, authors, time, parent } = commit;
  const data = (bytes: Buffer): Buffer[] => [Buffer.from(`data ${bytes.length}\n`), bytes];
  const stream = [
    Buffer.from(`commit refs/release\ncommitter ${identityOf(authors)} ${Math.floor(time.getTime() / 1000)} +0000\n`),
    ...data(Buffer.from(message)),
    Buffer.from(`${parent ? `from ${parent}\n` : ''}deleteall\n`),
    ...files.flatMap(({ path, bytes, executable }) => [
      Buffer.from(`M ${executable ? 755 : 644} inline "${path.replace(/["\\]/g, '\\$&')}"\n`),
      ...data(bytes),
    ]),
  ];
  await repository.read(['fast-import', '--quiet'], Buffer.concat(stream));
  return textOf(await repository.read(['rev-parse', 'refs/release'])).trim();
}

/** Git has room for one name and one address. */
function identityOf(authors: readonly string[]): string {
  const names = authors.map((author) =>
    author
      .replace(/<[^<>]*>|[<>]/g, '')
      .replace(/\s+/g, ' ')
      .trim(),
  );
  const address = authors.map((author) => /<([^<>\s]+@[^<>\s]+)>/.exec(author)?.[1]).find(Boolean);
  return `${names.filter(Boolean).join(', ') || 'The authors'} <${address ?? ''}>`;
}

const CONVERSIONS = ['text', 'eol', 'filter', 'ident', 'working-tree-encoding'];

/** The files that a .gitattributes in the pack would have git change at checkout, on some system. */
export async function convertedFiles(
  repository: ScratchRepository,
  commit: string,
  paths: readonly string[],
): Promise<string[]> {
  await repository.read(['read-tree', commit]);
  const ask = ['-c', 'core.attributesFile=', 'check-attr', '--cached', '--stdin', '-z', ...CONVERSIONS];
  const answers = textOf(await repository.read(ask, paths.join('\0'))).split('\0');
  return paths.filter((_, index) => {
    const [text, eol, ...others] = CONVERSIONS.map((__, at) => answers[3 * (index * CONVERSIONS.length + at) + 2]);
    return (text !== 'unset' && eol !== 'lf') || others.some((value) => value !== 'unset' && value !== 'unspecified');
  });
}

/** Moves every ref or none, and never by force. */
export async function push(repository: ScratchRepository, refspecs: readonly string[], dryRun: boolean): Promise<void> {
  const flags = ['--atomic', '--porcelain', '--no-follow-tags', ...(dryRun ? ['--dry-run'] : [])];
  const { status, stdout, stderr } = await repository.run(['push', ...flags, repository.remote, ...refspecs]);
  if (status === 0) return;
  const said = `${textOf(stdout)}\n${stderr}`;
  if (/\.lock': File exists/.test(said))
    throw new PackError(
      'locked',
      `a branch or tag of ${repository.name} is locked, so nothing was published`,
      "Run this again. If it stays locked, a push was killed: remove the *.lock files in the remote's own folder and its refs/.",
    );
  if (/\((?:fetch first|non-fast-forward|already exists)\)|cannot lock ref/.test(said))
    throw new PackError(
      'conflict',
      `${repository.name} changed meanwhile, so nothing was published`,
      'Run this again.',
    );
  const cause = /^(?:remote|fatal|ssh): (.*\S)/m.exec(said)?.[1] ?? /rejected\] \((.*)\)/.exec(said)?.[1];
  const message = `could not push to ${repository.name}: ${withoutPrivateParts(cause ?? 'git was interrupted')}`;
  throw new PackError('program-failed', message, 'Put that right, then run this again.');
}
