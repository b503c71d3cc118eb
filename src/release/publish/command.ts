import { pathToFileURL } from 'node:url';
import { type Command, type CommonFlags, flag, PRIVATE_FLAG, reply } from '../../core/command.js';
import { PackError } from '../../core/errors.js';
import { plural, shellWord } from '../../core/text.js';
import { columns, type View } from '../../core/view.js';
import { VERIFY_FLAGS } from '../verify/command.js';
import { type PublishAllOptions, type PublishAllResult, publishAll } from './all.js';
import { type Published, type PublishOptions, type PublishResult, publish } from './publish.js';
import { type WithdrawOptions, type WithdrawResult, withdraw } from './withdraw.js';

const TO_FLAG = flag(
  '--to <remote>',
  "a git URL, a bare repository or a remote's name; {name} becomes the pack's name",
  {
    required: true,
  },
);
const DRY_RUN_FLAG = flag('--dry-run', 'check everything, and push nothing');
const AFTER_DRY_RUN = 'run this again without --dry-run';

export const commands: Command[] = [
  {
    usage: 'publish [archive]',
    description: 'verify an archive, then push its files to a git branch that Hermes can install',
    examples: [
      'publish dist/helper-1.0.0.tgz --to git@example.org:you/helper.git',
      "publish --all --to 'git@example.org:you/{name}.git'",
    ],
    flags: [
      TO_FLAG,
      flag('--all', 'publish every built pack under packs/, and skip those that did not change', {
        conflicts: ['sha256', 'changeNote', 'source'],
      }),
      flag('--from <dir>', 'with --all: the folder that holds the archives (default: dist)'),
      flag('--branch <name>', "the branch (default: the one that holds the pack, or else the remote's default)"),
      DRY_RUN_FLAG,
      ...VERIFY_FLAGS,
    ],
    takesReleases: true,
    async run(flags: CommonFlags & PublishOptions & PublishAllOptions & { all?: boolean }, archive?: string) {
      if ((archive === undefined) !== (flags.all === true))
        throw new PackError('usage', 'give either an archive or --all');
      if (archive === undefined) return reply(await publishAll(flags), publishAllView);
      return reply(await publish(archive, flags), publishView);
    },
  },
  {
    usage: 'withdraw <version>',
    description: 'mark a published release as withdrawn, so that it no longer installs; its files are not erased',
    examples: ['withdraw 1.1.0 --to git@example.org:you/helper.git --reason "The backup job deletes files"'],
    flags: [
      TO_FLAG,
      flag('--reason <text>', 'why the release is withdrawn; everyone who can read the remote sees this', {
        required: true,
      }),
      flag('--pack <name>', 'the pack to withdraw, if several packs on the remote have this version'),
      flag('--branch <name>', 'withdraw the pack that is on this branch, in place of --pack', { conflicts: ['pack'] }),
      flag('--sign <key>', "sign with this SSH key; needed if the pack's releases are signed"),
      flag('--signers <file>', 'a signers file that lists the --sign key; needed if that key has signed no release'),
      PRIVATE_FLAG,
      DRY_RUN_FLAG,
    ],
    run: async (flags: CommonFlags & WithdrawOptions, version: string) =>
      reply(await withdraw(version, flags), withdrawView),
  },
];

const NOT_PUBLISHED = 'Not published; nothing was pushed';

function urlOf(remote: string): string {
  return /^[/\\]|^[a-z]:[/\\]/i.test(remote) ? pathToFileURL(remote).href : remote;
}

function installUrl({ remote, branch, tag, isDefaultBranch }: Published): string {
  return branch !== null && isDefaultBranch ? urlOf(remote) : `${urlOf(remote)}#${branch ?? tag}`;
}

function publishView({ published, name, version }: PublishResult): View {
  if (published === null) return { verdict: NOT_PUBLISHED };
  const { status, remote, branch, tag, commit, signed } = published;
  const verdicts = {
    published: `Published ${name} ${version}`,
    unchanged: `${name} ${version} is published already; nothing changed`,
    'dry-run': `Dry run: ${name} ${version} can be published, and nothing was pushed`,
  };
  return {
    verdict: verdicts[status],
    details: columns([
      ['remote', remote],
      branch === null ? ['tag', `${tag}; a prerelease moves no branch`] : ['branch', `${branch}, tag ${tag}`],
      ['commit', `${commit}${signed ? ', with the signature' : ''}`],
    ]),
    next: status === 'dry-run' ? AFTER_DRY_RUN : `operators run \`pack install ${shellWord(installUrl(published))}\``,
  };
}

function publishAllView({ ok, packs }: PublishAllResult): View {
  if (!ok && packs.every(({ published }) => published === null)) return { verdict: NOT_PUBLISHED };
  const count = (status: Published['status']): number =>
    packs.filter((pack) => pack.published?.status === status).length;
  const total = plural(packs.length, 'pack');
  const rows = packs.map(({ name, version, published }) => [
    name ?? '',
    version ?? '',
    ...(published
      ? [published.status === 'dry-run' ? 'ready' : published.status, installUrl(published)]
      : ['withdrawn']),
  ]);
  if (count('dry-run') > 0) {
    const verdict = `Dry run: ${count('dry-run')} of ${total} can be published, and nothing was pushed`;
    return { verdict, details: columns(rows), next: AFTER_DRY_RUN };
  }
  const next = 'operators run `pack upgrade`, or `pack install` with the address of a pack';
  return {
    verdict: `Published ${count('published')} of ${total}`,
    details: columns(rows),
    next: count('published') > 0 ? next : undefined,
  };
}

function withdrawView({ withdrawn, name, version }: WithdrawResult): View {
  if (withdrawn === null) return { verdict: 'Not withdrawn; nothing was pushed' };
  const { status, remote, tag, reason, signed, branches } = withdrawn;
  const verdicts = {
    withdrawn: `Withdrew ${name} ${version}`,
    unchanged: `${name} ${version} is withdrawn already; nothing changed`,
    'dry-run': `Dry run: ${name} ${version} can be withdrawn, and nothing was pushed`,
  };
  const moves = branches.map((moved) => [
    'branch',
    moved.version === null
      ? `${moved.branch} has no good release left, so nothing installs from it`
      : `${moved.branch} goes back to ${moved.version}`,
  ]);
  return {
    verdict: verdicts[status],
    details: [
      ...columns([
        ['remote', remote],
        ['reason', reason],
        ['tag', `${tag}${signed ? ', with the signature' : ''}`],
        ...(moves.length > 0 ? moves : [['branch', 'no branch holds this version, so no branch changes']]),
      ]),
      "Withdrawing erases nothing: the release's files stay in the remote's history and in every copy.",
    ],
    next:
      status === 'dry-run'
        ? AFTER_DRY_RUN
        : 'if a secret leaked, revoke it now, because copies may exist; then publish a fix under a new version',
  };
}
