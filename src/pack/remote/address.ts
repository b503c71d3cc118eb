import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PackError } from '../../core/errors.js';
import { textOf } from '../../core/text.js';
import { kindOf } from '../../host/files.js';
import { type RemoteSettings, runGit } from '../../vendor/fetch/git-repository.js';
import { publicAddress } from '../../vendor/sources.js';

// A mistyped "notes.md:12" must not be taken for a host, so the short form "host:path" needs a login or a final ".git".
const GIT_URL = /^(?:(?:https?|ssh|git|file):\/\/|[\w.-]+@[\w.-]+:|[\w.-]{2,}:[^#]*\.git(?:#|$))/i;

export function isGitUrl(typed: string): boolean {
  return GIT_URL.test(typed) && kindOf(typed) === 'missing';
}

export function isBareRepository(folder: string): boolean {
  const has = (name: string): boolean => kindOf(join(folder, name)) === 'folder';
  return kindOf(join(folder, 'HEAD')) === 'file' && has('objects') && has('refs');
}

/**
 * Turns the path of a bare repository into its file: URL, keeping any "#" part. Such a folder holds only git's
 * compressed objects, so it must be read through git. Any other input is returned as it is.
 */
export function urlIfBare(typed: string): string {
  if (isBareRepository(typed)) return pathToFileURL(typed).href;
  const { address, ref } = splitUrl(typed);
  return ref !== undefined && isBareRepository(address) ? `${pathToFileURL(address).href}#${ref}` : typed;
}

export function splitUrl(url: string): { address: string; ref: string | undefined } {
  const [address = '', ...ref] = url.split('#');
  return { address, ref: ref.join('#') || undefined };
}

/** Replaces `{name}` with the pack's name, so that one address can give each pack a repository of its own. */
export function addressOfPack(typed: string, name: string): string {
  return typed.replaceAll('{name}', name);
}

/** The address of a remote, such as "origin", of the repository in the working folder. Global settings are not read. */
export async function namedRemote(name: string): Promise<string | undefined> {
  for (const key of ['pushurl', 'url']) {
    const { stdout } = await runGit(['config', '--local', '--includes', '-z', '--get-all', `remote.${name}.${key}`]);
    const [address] = textOf(stdout).split('\0');
    // Git takes a colon before the first slash as the end of a scheme or a host, such as an alias in ~/.ssh/config.
    if (address) return /^[^/\\]{2,}:/.test(address) ? address : resolve(address);
  }
  return undefined;
}

/** The address to push to, from what the user typed: a URL, a repository on disk, or the name of a remote. */
export async function addressOf(typed: string): Promise<string> {
  if (isGitUrl(typed)) {
    if (splitUrl(typed).ref === undefined) return typed;
    throw new PackError('usage', `give ${publicAddress(typed)} without "#"`, 'Name the branch with --branch.');
  }
  if (isBareRepository(typed)) return resolve(typed);
  const named = await namedRemote(typed);
  if (named !== undefined || kindOf(join(typed, '.git')) !== 'missing') return named ?? resolve(typed);
  const hint = 'Give a git URL, the name of a remote, or a folder made by `git init --bare`.';
  throw new PackError('not-found', `no such repository or remote: ${typed}`, hint);
}

/**
 * Git settings that make both fetches and pushes go to this exact repository. The user's `insteadOf` and
 * `pushInsteadOf` rules are followed only if they keep the host and path, as when they change https to ssh or add a
 * token.
 */
export async function fixedRoute(address: string): Promise<RemoteSettings> {
  const rules = await rewriteRules();
  const fetchUrl = rewritten(address, rules, 'insteadof') ?? address;
  const pushUrl = rewritten(address, rules, 'pushinsteadof') ?? fetchUrl;
  return (remote) => [...fixedUrl(remote, 'url', fetchUrl), ...fixedUrl(remote, 'pushurl', pushUrl)];
}

/**
 * Git rewrites a URL once, by the longest rule that matches, and ignores `pushInsteadOf` if there is a `pushurl`
 * (git-config(1), url.<base>.insteadOf). So the remote gets a made-up address that only our own rule matches, and none
 * of the user's rules can apply.
 */
function fixedUrl(remote: string, key: string, url: string): string[] {
  // The key of a `-c key=value` setting cannot hold "=".
  const base = url.split('=')[0] as string;
  const alias = `${remote}-${key}:`;
  return [`url.${base}.insteadOf=${alias}`, `remote.${remote}.${key}=${alias}${url.slice(base.length)}`];
}

interface RewriteRule {
  kind: string;
  from: string;
  to: string;
}

async function rewriteRules(): Promise<RewriteRule[]> {
  const { stdout } = await runGit(['config', '-z', '--get-regexp', String.raw`^url\..*insteadof$`]);
  return Array.from(textOf(stdout).matchAll(/url\.([^\0\n]*)\.(\w+)\n([^\0]*)\0/g), (match) => {
    const [, to = '', kind = '', from = ''] = match;
    return { kind, from, to };
  });
}

function rewritten(address: string, rules: readonly RewriteRule[], kind: string): string | undefined {
  const [rule] = rules
    .filter((each) => each.kind === kind && address.startsWith(each.from))
    .sort((a, b) => b.from.length - a.from.length);
  const url = rule && rule.to + address.slice(rule.from.length);
  return url !== undefined && hostAndPath(url) === hostAndPath(address) ? url : undefined;
}

function hostAndPath(url: string): string {
  return url
    .replace(/^([^/:]+):(?!\/\/)\/?/, 'ssh://$1/')
    .replace(/^(?:https?|ssh|git):\/\/(?:[^/]*@)?/i, 'host:')
    .replace(/(?:\.git)?\/?$/, '');
}
