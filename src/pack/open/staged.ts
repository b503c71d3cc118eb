import { relative } from 'node:path';
import { PackError } from '../../core/errors.js';
import type { Code } from '../../core/finding.js';
import { finding } from '../../core/finding.js';
import { LIMITS } from '../../core/limits.js';
import { textOf } from '../../core/text.js';
import { FileTree, hasShebang } from '../../core/tree.js';
import { runProgram } from '../../host/programs.js';
import type { FolderContents } from '../../host/read-folder.js';
import { splitBlobs } from '../../vendor/fetch/git.js';
import { checkUnwanted } from '../unwanted.js';
import { chosenFiles } from './folder.js';
import { loadHygiene, type OpenOptions, type Target } from './target.js';

// An entry of `git diff --raw`: old mode, new mode, old id, new id, status and path. Submodules (mode 160000) are
// skipped. See git-diff(1).
const STAGED_ENTRY = /:\d+ (?!160000)\d+ \w+ (\w+) \w+\0([^\0]+)\0/g;
const NEVER_COMMITTED: readonly Code[] = ['archive/credential-store', 'archive/private-list'];

/**
 * Opens the files that the next commit adds or changes under these paths. They are read from git's index, not from
 * disk.
 */
export async function openStaged(paths: readonly string[], options: OpenOptions): Promise<Target> {
  const root = relative('.', textOf(await git(['rev-parse', '--show-toplevel'])).trimEnd()) || '.';
  const hygiene = await loadHygiene({ root, privateFile: options.privateFile, builder: true });
  const contents = await readStaged(paths);
  // A scrub normally skips the private list, but committing it would publish it, so here it is an error.
  const published = checkUnwanted(new FileTree(contents.files))
    .filter(({ code }) => NEVER_COMMITTED.includes(code))
    .map((found) => ({ ...found, hint: 'Unstage it with `git rm --cached`, and add it to .gitignore.' }));
  return chosenFiles(root, contents, { ...hygiene, findings: hygiene.findings.concat(published) }, options);
}

async function readStaged(paths: readonly string[]): Promise<FolderContents> {
  const flags = ['--cached', '--raw', '-z', '--no-abbrev', '--no-renames', '--no-relative', '--diff-filter=AMT'];
  const entries = [...textOf(await git(['diff', ...flags, '--', ...paths])).matchAll(STAGED_ENTRY)];
  const ids = entries.map(([, id]) => `${id}\n`).join('');
  const sizes = textOf(await git(['cat-file', '--batch-check=%(objectsize)'], ids))
    .split('\n', entries.length)
    .map(Number);
  const isPastLimit =
    sizes.length > LIMITS.files ||
    sizes.some((size) => size > LIMITS.fileBytes) ||
    sizes.reduce((sum, size) => sum + size, 0) > LIMITS.totalBytes;
  if (isPastLimit) return { files: [], unread: [], refusal: finding('source/limit', '') };
  const files = splitBlobs(await git(['cat-file', '--batch'], ids), sizes).map((bytes, index) => ({
    path: (entries[index]?.[2] ?? '').normalize('NFC'),
    bytes,
    executable: hasShebang(bytes),
  }));
  return { files, unread: [] };
}

/**
 * Runs git with the caller's environment, because git tells a commit hook which index to use through GIT_INDEX_FILE.
 */
async function git(args: readonly string[], input?: string): Promise<Buffer> {
  const { status, stdout, stderr } = await runProgram('git', ['-c', 'core.fsmonitor=', ...args], { input });
  if (status === 0) return stdout;
  throw new PackError('program-failed', `cannot read what is staged: ${stderr.trim().split('\n')[0]}`);
}
