import { sha256 } from '../../core/bytes.js';
import { textOf } from '../../core/text.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { currentTime } from '../../host/environment.js';
import { withoutBranchFiles } from '../../pack/branch-files.js';
import { checkAgainstManifest, readManifest } from '../../pack/manifest.js';
import type { Remote } from '../../pack/remote/remote.js';
import { WITHDRAWAL_PATH } from '../../pack/remote/withdrawal.js';
import { hashList } from '../../scrub/scan-tree.js';
import type { ScratchRepository } from '../../vendor/fetch/git-repository.js';

/**
 * The files of a commit, if they are exactly what this tool writes: one whole release, or the notice of a withdrawal.
 * Undefined if anyone has added or changed a file, since a new commit on top would discard their work.
 */
export async function untouchedFiles(remote: Remote, commit: string): Promise<PackFile[] | undefined> {
  const { listing, files: blobs } = await remote.snapshot(commit);
  if (listing.some(({ kind }) => kind !== 'file')) return undefined;
  const all = listing.map(({ path, executable = false }) => ({ path, bytes: blobs.get(path) as Buffer, executable }));
  const { files } = withoutBranchFiles(all);
  if (files.length === 1 && files[0]?.path === WITHDRAWAL_PATH) return all;
  const tree = new FileTree(files);
  const { manifest } = readManifest(tree);
  const hashes = hashList(
    tree,
    files.map(({ path, bytes }) => ({ path, sha256: sha256(bytes) })),
  );
  return manifest && checkAgainstManifest(manifest, manifest.name, hashes).length === 0 ? all : undefined;
}

export interface NewCommit {
  files: readonly PackFile[];
  message: string;
  authors: readonly string[];
  parent: string | undefined;
}

/**
 * Writes the commit with `git fast-import`, so that none of the user's filters, hooks or settings can change the bytes.
 */
export async function writeCommit(repository: ScratchRepository, commit: NewCommit): Promise<string> {
  const { files, message, authors, parent } = commit;
  const seconds = Math.floor(currentTime().getTime() / 1000);
  const data = (bytes: Buffer): Buffer[] => [Buffer.from(`data ${bytes.length}\n`), bytes];
  const stream = [
    Buffer.from(`commit refs/release\ncommitter ${identityOf(authors)} ${seconds} +0000\n`),
    ...data(Buffer.from(message)),
    Buffer.from(`${parent ? `from ${parent}\n` : ''}deleteall\n`),
    ...files.flatMap(({ path, bytes, executable }) => [
      Buffer.from(`M ${executable ? 755 : 644} inline "${path.replace(/["\\]/g, '\\$&')}"\n`),
      ...data(bytes),
    ]),
  ];
  // fast-import can store a file only as a delta of the one before it. Trying that takes 40% of its time and saves
  // nothing.
  await repository.read(['fast-import', '--quiet', '--force', '--depth=0'], Buffer.concat(stream));
  return textOf(await repository.read(['rev-parse', 'refs/release'])).trim();
}

/**
 * The committer of a release. A commit has one name and one address, so the names are joined and the first address is
 * used.
 */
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

/**
 * The files that git would change at checkout on some system, for example to CRLF, because of a .gitattributes in the
 * pack. A clone with changed files would no longer match its manifest.
 */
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
