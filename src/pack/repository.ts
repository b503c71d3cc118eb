import { join } from 'node:path';
import { PackError } from '../core/errors.js';
import { lineage } from '../core/paths.js';
import { textOf } from '../core/text.js';
import { kindOf, withScratchFolder } from '../host/files.js';
import { runGit } from '../vendor/fetch/git-repository.js';

/** For the code host and the editor; Hermes's own file, which the build writes anew; what Hermes's installer skips. */
const PLUMBING =
  /^(?:\.(?:git[\w.-]*|circleci|forgejo|travis\.yml|pre-commit-config\.yaml|husky|editorconfig|vscode|devcontainer|pack\.schema\.json|pack\.sig)|distribution\.yaml|bin|local)(?:\/|$)|^cron\/(?:output|ticker_\w+|\.[^/]+)(?:\/|$)/;

export function isPlumbing(path: string): boolean {
  return PLUMBING.test(path);
}

/** Gives the reason why a path of a repository is no part of its release, if there is one. */
export async function repositoryRules(root: string): Promise<(path: string) => string | undefined> {
  const ignored = await ignoredPaths(root);
  return (path) => {
    if (isPlumbing(path)) return 'repository plumbing';
    return lineage(path).some((part) => ignored.has(part)) ? 'ignored by git' : undefined;
  };
}

/** By the folder's own .gitignore files alone, so that every machine agrees. A tracked file is never ignored. */
async function ignoredPaths(root: string): Promise<Set<string>> {
  const list = async (gitFolder: string): Promise<Set<string>> => {
    const flags = ['-z', '--others', '--ignored', '--directory', '--exclude-per-directory=.gitignore'];
    const place = ['-C', root, '-c', 'core.fsmonitor=', `--git-dir=${gitFolder}`, '--work-tree=.'];
    const { status, stdout, stderr } = await runGit([...place, 'ls-files', ...flags]);
    if (status !== 0) throw new PackError('program-failed', `git cannot say what ${root} ignores: ${stderr.trim()}`);
    return new Set(textOf(stdout).normalize('NFC').split(/\/?\0/));
  };
  if (kindOf(join(root, '.git')) !== 'missing') return list('.git');
  return withScratchFolder(async (folder) => {
    await runGit(['init', '--quiet', '--bare', '--template=', folder]);
    return list(folder);
  });
}
