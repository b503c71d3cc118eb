import { pathToFileURL } from 'node:url';
import { type Command, type CommonFlags, flag, reply } from '../../core/command.js';
import { shellWord } from '../../core/text.js';
import { columns, type View } from '../../core/view.js';
import { VERIFY_FLAGS } from '../verify/command.js';
import { type PublishOptions, type PublishResult, publish } from './publish.js';

export const commands: Command[] = [
  {
    usage: 'publish <archive>',
    description: 'verify an archive, then push its files to a git branch that Hermes can install',
    examples: ['publish dist/helper-1.0.0.tgz --to git@example.org:you/helper.git'],
    flags: [
      flag('--to <remote>', 'a git URL, a bare repository or the name of a remote', { required: true }),
      flag('--branch <name>', "the branch (default: the remote's own default)"),
      flag('--dry-run', 'check everything, and push nothing'),
      ...VERIFY_FLAGS,
    ],
    takesReleases: true,
    run: async (flags: CommonFlags & PublishOptions, archive: string) =>
      reply(await publish(archive, flags), (result) => publishView(result)),
  },
];

function publishView({ published, name, version }: PublishResult): View {
  if (published === null) return { verdict: 'Not published; nothing was pushed' };
  const { status, remote, branch, tag, commit, signed, isDefaultBranch } = published;
  const verdicts = {
    published: `Published ${name} ${version}`,
    unchanged: `${name} ${version} is published already; nothing changed`,
    'dry-run': `Dry run: ${name} ${version} can be published, and nothing was pushed`,
  };
  const address = /^[/\\]|^[a-z]:[/\\]/i.test(remote) ? pathToFileURL(remote).href : remote;
  const url = branch !== null && isDefaultBranch ? address : `${address}#${branch ?? tag}`;
  return {
    verdict: verdicts[status],
    details: columns([
      ['remote', remote],
      branch === null ? ['tag', `${tag}; a prerelease moves no branch`] : ['branch', `${branch}, tag ${tag}`],
      ['commit', `${commit}${signed ? ', with the signature' : ''}`],
    ]),
    next:
      status === 'dry-run' ? 'run this again without --dry-run' : `operators run \`pack install ${shellWord(url)}\``,
  };
}
