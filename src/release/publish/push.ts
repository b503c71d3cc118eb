import { PackError } from '../../core/errors.js';
import { textOf } from '../../core/text.js';
import { step } from '../../host/run.js';
import { addressOf, fixedRoute } from '../../pack/remote/address.js';
import { Remote } from '../../pack/remote/remote.js';
import { redactor } from '../../scrub/redactor.js';
import { runGit, type ScratchRepository } from '../../vendor/fetch/git-repository.js';
import { withoutPrivateParts } from '../../vendor/fetch/upstream.js';
import { publicAddress } from '../../vendor/sources.js';

export interface PushOptions {
  /** A git URL, a repository on disk, or the name of a remote. `{name}` is replaced by the pack's name. */
  to: string;
  /** Checks everything, and pushes nothing. */
  dryRun?: boolean;
}

export async function destinationOf(to: string | undefined): Promise<string> {
  if (!to) throw new PackError('usage', 'name the repository with --to');
  return addressOf(to);
}

/** The address as it may be printed, without any login or token. */
export function shownAddress(address: string): string {
  return redactor().location(publicAddress(address));
}

/** Opens a remote to push to. Reads and pushes go to the same repository, whatever the user's git settings say. */
export async function useDestination<T>(address: string, work: (remote: Remote) => Promise<T>): Promise<T> {
  await step('reading the remote');
  return Remote.use(address, work, await fixedRoute(address));
}

export async function refName(kind: 'heads' | 'tags', name: string): Promise<string> {
  const ref = `refs/${kind}/${name}`;
  if ((await runGit(['check-ref-format', ref])).status === 0) return ref;
  throw new PackError('usage', `git does not allow "${name}" as the name of a ${kind === 'tags' ? 'tag' : 'branch'}`);
}

/** Pushes atomically, so that either every ref moves or none does. It never forces a push. */
export async function push(repository: ScratchRepository, refspecs: readonly string[], dryRun = false): Promise<void> {
  await step('pushing');
  // A push option in the user's settings can make a server do more, such as open a merge request.
  const command = ['-c', 'push.pushOption=', '-c', 'color.remote=false', 'push', '--atomic', '--porcelain'];
  const flags = ['--no-follow-tags', '--recurse-submodules=no', ...(dryRun ? ['--dry-run'] : [])];
  const { status, stdout, stderr } = await repository.run([...command, ...flags, repository.remote, ...refspecs]);
  if (status !== 0) throw pushError(repository.name, textOf(stdout), stderr);
}

function pushError(name: string, report: string, stderr: string): PackError {
  const fromRemote = Array.from(stderr.matchAll(/^remote: ?(.*)/gm), ([, line = '']) => line.trimEnd());
  const output = `${report}\n${stderr}`;
  const isDeclined = /hook declined\)$/m.test(report);
  if (!isDeclined && /\.lock': File exists/.test(output))
    return new PackError(
      'locked',
      `a branch or tag of ${name} is locked, so nothing was pushed there`,
      "Run this again. If it stays locked, a push was killed: remove the *.lock files in the remote's own folder and its refs/.",
    );
  if (
    !isDeclined &&
    /\((?:fetch first|non-fast-forward|already exists)\)|cannot lock ref(?!.*cannot create)/.test(output)
  )
    return new PackError(
      'conflict',
      `${name} changed meanwhile (someone else pushed to it), so nothing was pushed there`,
      'Run this again.',
    );
  const cause = /^(?:fatal|ssh): (.*\S)/m.exec(stderr)?.[1] ?? /rejected\] \((?!atomic)(.*)\)/.exec(report)?.[1];
  const message = `could not push to ${name}: ${withoutPrivateParts(cause ?? 'git was interrupted')}`;
  const quoted = fromRemote.filter(Boolean).map((line) => `remote: ${line}`);
  return new PackError('program-failed', [message, ...quoted].join('\n'), 'Fix the cause, then run this again.');
}
