import { type Command, type CommonFlags, flag, type Reply, reply } from '../../core/command.js';
import { PackError } from '../../core/errors.js';
import { installFrom } from '../installed/install-from.js';
import { type ListOptions, list } from '../installed/list.js';
import { type UpgradeOptions, upgrade } from '../installed/upgrade.js';
import { installFromView, listView, upgradeView } from '../installed/view.js';
import { VERIFY_FLAGS } from '../verify/command.js';
import { install } from './install.js';
import { CONFLICT_CHOICES } from './result.js';
import { askingAtTerminal, installView, type ViewFlags } from './view.js';

const SHARED_FLAGS = [
  flag('--yes', 'go ahead without asking'),
  flag('--dry-run', 'show what would change, and write nothing'),
  flag('--on-conflict <side>', 'which change to keep if you and the pack both changed the same thing', {
    choices: CONFLICT_CHOICES,
  }),
  flag('--any-hermes', 'install even if the pack asks for another version of Hermes'),
  flag('--accept-key <fingerprint>', 'require this signing key, and remember it in place of the earlier one'),
  flag('--accept-unsigned', 'let an unsigned release replace a signed one, and forget the signing key'),
];
const FOR_ONE_RELEASE = /^--(?:sha256|change-note|source) /;

export const commands: Command[] = [
  {
    usage: 'install [target]',
    description: 'verify an archive, a folder or a git URL, then install or upgrade its Hermes profile',
    examples: [
      'install dist/sitebase-1.0.0.tgz',
      'install https://example.org/sitebase.git#v1.1.0 --dry-run',
      'install --from packs.lock',
    ],
    flags: [
      flag('--from <file>', 'install exactly the releases in a lock file from `pack list --save`'),
      flag('--name <name>', "the profile's name, if not the pack's"),
      flag('--restore', "put back the pack's files that were edited or removed"),
      ...SHARED_FLAGS,
      ...VERIFY_FLAGS,
    ],
    takesReleases: true,
    run(flags: ViewFlags & { from?: string }, target: string | undefined) {
      if (flags.from === undefined && target !== undefined) return installOne(target, flags);
      if (flags.from !== undefined && target === undefined) return installAll(flags.from, flags);
      throw new PackError(
        'usage',
        'give either a release (an archive, a folder or a git URL) or --from with a lock file',
      );
    },
  },
  {
    usage: 'list',
    description: 'show the installed packs, each with its version, source and signer',
    examples: ['list', 'list --save packs.lock'],
    flags: [flag('--save <file>', 'write a lock file of the installed packs, for `pack install --from`')],
    run: async (flags: CommonFlags & ListOptions) => reply(await list(flags), (result) => listView(result, flags)),
  },
  {
    usage: 'upgrade [name...]',
    description: 'upgrade installed packs, using the source and the signing key that each profile remembers',
    examples: ['upgrade --dry-run', 'upgrade sitebase'],
    flags: [
      flag('--prerelease', 'also upgrade to a prerelease, if that is the highest version'),
      ...SHARED_FLAGS,
      ...VERIFY_FLAGS.filter((each) => !FOR_ONE_RELEASE.test(each.flag)),
    ],
    takesReleases: true,
    async run(flags: CommonFlags & UpgradeOptions, names: string[]) {
      const { confirm, wasShown } = askingAtTerminal(flags);
      return reply(await upgrade(names, { ...flags, confirm }), (result) => upgradeView(result, flags, wasShown));
    },
  },
];

async function installOne(target: string, flags: ViewFlags): Promise<Reply> {
  const { confirm, wasShown } = askingAtTerminal(flags);
  return reply(await install(target, { ...flags, confirm }), (result) => {
    const view = installView(result, flags);
    const next = flags.dryRun && result.ok && !result.installed ? 'run this again without --dry-run' : view.next;
    return { ...view, next, body: wasShown.size > 0 ? [] : view.body };
  });
}

async function installAll(file: string, flags: ViewFlags): Promise<Reply> {
  const { confirm, wasShown } = askingAtTerminal(flags);
  return reply(await installFrom(file, { ...flags, confirm }), (result) => installFromView(result, flags, wasShown));
}
