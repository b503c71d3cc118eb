import { dirname, join, relative, sep } from 'node:path';
import { PackError } from '../core/errors.js';
import { joinPath, lineage } from '../core/paths.js';
import { textOf } from '../core/text.js';
import { kindOf, realPath, withScratchFolder } from '../host/files.js';
import { nearestGitEntry } from '../host/git-queries.js';
import { runGit } from '../vendor/fetch/git-repository.js';

/** For the code host and the editor; Hermes's own file, which the build writes anew; what Hermes's installer skips. */
const PLUMBING =
  /^(?:\.(?:git[\w.-]*|circleci|forgejo|travis\.yml|pre-commit-config\.yaml|husky|editorconfig|vscode|devcontainer|pack\.schema\.json|pack\.sig)|distribution\.yaml|bin|local)(?:\/|$)|^cron\/(?:output|ticker_\w+|\.[^/]+)(?:\/|$)/;

const IGNORED = ['--others', '--ignored', '--directory'];

export function isPlumbing(path: string): boolean {
  return PLUMBING.test(path);
}

/** Gives the reason why a path is no part of the repository's release, if there is one. */
export type RepositoryRules = (folder: string, path: string) => string | undefined;

/** The rules for the paths of `root`, and of any folder inside it, such as a shared skill's. */
export async function repositoryRules(root: string): Promise<RepositoryRules> {
  const isIgnored = await ignoredByGit(root);
  return (folder, path) => {
    const within = pathFrom(root, folder);
    if (within === '' && isPlumbing(path)) return 'repository plumbing';
    return isIgnored(joinPath(within, path)) ? 'ignored by git' : undefined;
  };
}

export async function ignoredByGit(root: string): Promise<(path: string) => boolean> {
  const ignored = new Set(await ignoredPaths(realPath(root)));
  return (path) => lineage(path).some((part) => ignored.has(part));
}

/** A tracked file is never ignored, so every clone agrees. With no repository, only the .gitignore files count. */
async function ignoredPaths(root: string): Promise<string[]> {
  const entry = nearestGitEntry(root);
  const ignored = entry && (await ignoredInCheckout(root, dirname(entry)));
  if (ignored) return ignored;
  return withScratchFolder(async (folder) => {
    await runGit(['init', '--quiet', '--bare', '--template=', folder]);
    return listFiles(root, folder, [...IGNORED, '--exclude-per-directory=.gitignore']);
  });
}

function pathFrom(top: string, folder: string): string {
  return relative(top, folder).replaceAll(sep, '/').normalize('NFC');
}

/** Undefined where the checkout ignores the whole folder, which is then no part of it. */
async function ignoredInCheckout(folder: string, top: string): Promise<string[] | undefined> {
  const within = pathFrom(top, folder);
  const list = (...flags: string[]): Promise<string[]> =>
    listFiles(top, join(top, '.git'), [...flags, '--exclude-standard', '--', within || '.']);
  const [ignored, others] = await Promise.all([list(...IGNORED), list('--cached', '--others')]);
  if (within !== '' && others.length === 0) return undefined;
  // Git lists a submodule or a nested clone as one entry, and does not look inside.
  const isNested = (path: string): boolean => path !== within && kindOf(join(top, path, '.git')) !== 'missing';
  for (const path of others.filter(isNested)) {
    const inner = await ignoredPaths(join(top, path));
    for (const each of inner) ignored.push(`${path}/${each}`);
  }
  return ignored.map((path) => (within === '' ? path : path.slice(within.length + 1)));
}

async function listFiles(top: string, gitFolder: string, flags: readonly string[]): Promise<string[]> {
  const place = ['-C', top, '-c', 'core.fsmonitor=', `--git-dir=${gitFolder}`, '--work-tree=.', '--literal-pathspecs'];
  const { status, stdout, stderr } = await runGit([...place, 'ls-files', '-z', ...flags]);
  if (status !== 0) throw new PackError('program-failed', `git cannot say what ${top} ignores: ${stderr.trim()}`);
  return textOf(stdout).normalize('NFC').split(/\/?\0/).filter(Boolean);
}
