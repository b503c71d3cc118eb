import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { textOf } from '../core/text.js';
import { environmentVariable } from './environment.js';
import { kindOf, readText } from './files.js';
import { runProgram } from './programs.js';

/**
 * Environment variables that keep git off the network. A partial clone fetches missing objects on demand, using
 * programs that the repository's own configuration can name. The first variable turns that off. Git before 2.45 does
 * not know it, so the second forbids every protocol. See git(1).
 */
export const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** Returns git's output, or "" if git is not installed, finds no repository or fails. */
async function askGit(folder: string | undefined, args: string[]): Promise<string> {
  // A repository's own configuration may name a file-system monitor, which git would execute.
  const running = runProgram('git', ['-c', 'core.fsmonitor=', ...args], { cwd: folder, env: OFFLINE, timeoutMs: 5000 });
  const result = await running.catch(() => undefined);
  return result?.status === 0 ? textOf(result.stdout) : '';
}

export function nearestGitEntry(folder: string): string | undefined {
  const entry = join(folder, '.git');
  if (kindOf(entry) !== 'missing') return entry;
  return dirname(folder) === folder ? undefined : nearestGitEntry(dirname(folder));
}

export async function isTrackedByGit(path: string): Promise<boolean> {
  if (nearestGitEntry(dirname(resolve(path))) === undefined) return false;
  return (await askGit(dirname(path), ['--literal-pathspecs', 'ls-files', '--', basename(path)])) !== '';
}

const IDENTITY_SECTION = /^[ \t]*\[(?:user|author|committer)\]([\s\S]*?)(?=^[ \t]*\[|(?![\s\S]))/gim;
const IDENTITY_SETTING = /^[ \t]*(?:name|email)[ \t]*=(.*)/gim;

/**
 * The names and e-mail addresses that git is configured with here. Starting git takes 8 ms, so simple config files are
 * parsed directly.
 */
export async function configuredGitIdentity(folder: string | undefined): Promise<string[]> {
  const repository = nearestGitEntry(resolve(folder ?? '.'));
  const text = configFiles(repository).map(readableText).join('\n');
  const sections = Array.from(text.matchAll(IDENTITY_SECTION), ([, body]) => body).join('\n');
  // Includes, quotes, escapes, comments and settings from the environment are left to git itself to interpret.
  const isPlain = !/\[include/i.test(text) && !/["\\#;]/.test(sections) && !environmentVariable('GIT_CONFIG_COUNT');
  if (isPlain && (repository === undefined || kindOf(repository) === 'folder'))
    return Array.from(sections.matchAll(IDENTITY_SETTING), ([, value = '']) => value);
  const settings = await askGit(folder, [
    'config',
    '--null',
    '--get-regexp',
    '^(user|author|committer)\\.(name|email)$',
  ]);
  return settings.split('\0').flatMap((setting) => setting.split('\n')[1] ?? []);
}

/** Returns "" for an unreadable file. In a container, the user may have no access to the folder that HOME names. */
function readableText(file: string): string {
  try {
    return readText(file);
  } catch {
    return '';
  }
}

const EXCLUDES_SETTING = /^[ \t]*excludesFile[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])/gim;

/** The ignore files that exist only on this machine. A later one overrides an earlier one. See gitignore(5). */
export function localIgnoreLists(top: string): string[] {
  const config = configFiles(join(top, '.git')).map(readableText).join('\n');
  const named = [...config.matchAll(EXCLUDES_SETTING)].at(-1)?.[1]?.replace(/^~(?=\/)/, homedir);
  const lists = [resolve(top, named ?? join(settingsFolder(), 'ignore')), join(top, '.git/info/exclude')];
  return lists.filter(readableText);
}

function settingsFolder(): string {
  return join(environmentVariable('XDG_CONFIG_HOME') ?? join(homedir(), '.config'), 'git');
}

function configFiles(repository: string | undefined): string[] {
  const named = environmentVariable('GIT_CONFIG_GLOBAL');
  const global = named === undefined ? [join(settingsFolder(), 'config'), join(homedir(), '.gitconfig')] : [named];
  return repository === undefined ? global : [...global, join(repository, 'config')];
}
